// Calls the library from C++, in a program that has names like its internal ones.
#include <spvlto.h>

#include <cstdio>

#include "sky/pipeline.h"

extern "C" {
int warn = 1, ir_fail = 2, link_pipeline = 3;
}

int main()
{
    spvlto_stage stage{};
    stage.words = spv_sky_vert;
    stage.word_count = sizeof spv_sky_vert / sizeof *spv_sky_vert;
    spvlto_error error;
    spvlto_pipeline *pipeline = spvlto_optimize(&stage, 1, nullptr, &error);
    if (!pipeline)
        return 1;
    std::puts(spvlto_result_elimination(spvlto_pipeline_stage(pipeline, 0), 0)->name);
    spvlto_pipeline_free(pipeline);
}
