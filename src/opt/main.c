/* spvlto-opt: optimize one module. */
#include <stdlib.h>
#include <string.h>

#include "manifest/module_file.h"
#include "spvlto.h"

const char program_name[] = "spvlto-opt";

static void optimize(const char *input, const char *output, struct diagnostics *diagnostics)
{
    struct file_contents contents;
    if (!module_file_read(input, place_of_program(), &contents, diagnostics))
        return;
    spvlto_stage module = {input, contents.bytes, .word_count = contents.size / sizeof(uint32_t)};
    spvlto_error error;
    spvlto_pipeline *pipeline =
        spvlto_optimize_module(&module, &(spvlto_options){.drop_unused = true}, &error);
    if (pipeline) {
        const spvlto_error *warning = NULL;
        for (size_t i = 0; (warning = spvlto_pipeline_warning(pipeline, i)) != NULL; i++)
            diagnose_warning(diagnostics, place_of_file(input), "%s", warning->message);
        const spvlto_result *result = spvlto_pipeline_stage(pipeline, 0);
        const char *failure =
            file_replace(output, result->words, result->word_count * sizeof(uint32_t));
        if (failure)
            diagnose_error(diagnostics, place_of_program(), "cannot write %s: %s", output, failure);
    } else {
        diagnose_error(diagnostics, place_of_file(input), "%s", error.message);
    }
    spvlto_pipeline_free(pipeline);
    free(contents.bytes);
}

int main(int argc, char **argv)
{
    platform_start();
    struct diagnostics diagnostics = {0};
    if (argc == 5 && strcmp(argv[1], "-O") == 0 && strcmp(argv[3], "-o") == 0)
        optimize(argv[2], argv[4], &diagnostics);
    else
        diagnose_error(&diagnostics, place_of_program(), "usage: spvlto-opt -O IN -o OUT");
    return diagnostics_flush(&diagnostics) ? EXIT_SUCCESS : EXIT_FAILURE;
}
