#include "support/print.h"

#include <errno.h>
#include <string.h>

#include "support/platform.h"

void print_text(FILE *stream, const struct text *text, struct diagnostics *diagnostics)
{
    if (text->out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (text->length > 0 &&
             (platform_print(text->bytes, stream) == EOF || fflush(stream) == EOF))
        diagnose_error(diagnostics, place_of_program(), "cannot print: %s", strerror(errno));
}
