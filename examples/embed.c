#include <stdio.h>

#include "sky/pipeline.h"

int main(void)
{
    return fwrite(spv_sky_frag, sizeof spv_sky_frag, 1, stdout) == 1 ? 0 : 1;
}
