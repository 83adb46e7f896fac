/*
 * spvlto-opt: spirv-opt's command line over spvlto_optimize_module().
 *
 *     flags.c    the table of flags, with spec_defaults.c
 *     options.c  the arguments and -Oconfig files
 *     streams.c  the input and the output
 *
 * As with spirv-opt, every failure has the exit status 1.
 */
#include <stdlib.h>

#include "opt/options.h"
#include "opt/streams.h"
#include "support/platform.h"
#include "support/print.h"

const char program_name[] = "spvlto-opt";

static struct place place_of(const spvlto_stage *module, const spvlto_error *error)
{
    if (!error->stage)
        return place_of_program();
    return error->word == SPVLTO_NO_WORD ? place_of_file(module->name)
                                         : place_of_word(module->name, error->word);
}

static void list_code(void *user, spvlto_stage_kind stage, const char *transformation,
                      const char *text)
{
    struct diagnostics *diagnostics = user;
    diagnose_note(diagnostics, place_of_program(), "the %s stage after %s",
                  spvlto_stage_name(stage), transformation);
    text_append_string(&diagnostics->text, text);
}

static bool fits_environment(struct request *request, const spvlto_stage *module,
                             const spvlto_result *result)
{
    const struct environment *environment = request->environment;
    uint32_t minor_version = result->words[1] >> 8 & 0xFF;
    if (!environment || request->skips_validation || minor_version <= environment->minor_version)
        return true;
    diagnose_error(&request->diagnostics, place_of_file(module->name),
                   "the module is SPIR-V 1.%u, but --target-env=%s takes at most 1.%u",
                   minor_version, environment->name, environment->minor_version);
    return false;
}

static void transform(struct request *request, const spvlto_stage *module)
{
    struct diagnostics *diagnostics = &request->diagnostics;
    spvlto_options options = request->options;
    options.print = list_code;
    options.print_user = diagnostics;
    spvlto_error error;
    spvlto_pipeline *pipeline = spvlto_optimize_module(module, &options, &error);
    if (!pipeline) {
        diagnose_error(diagnostics, place_of(module, &error), "%s", error.message);
        if (options.may_be_illegal && error.code == SPVLTO_ERROR_INVALID_MODULE)
            diagnose_note(diagnostics, place_of_program(),
                          "not all HLSL can be legalized here; leave that to the compiler, or run "
                          "spirv-opt --legalize-hlsl first");
        return;
    }
    const spvlto_error *warning = NULL;
    for (size_t i = 0; (warning = spvlto_pipeline_warning(pipeline, i)) != NULL; i++)
        diagnose_warning(diagnostics, place_of(module, warning), "%s", warning->message);
    const spvlto_result *result = spvlto_pipeline_stage(pipeline, 0);
    if (fits_environment(request, module, result))
        streams_write(request->output, result, diagnostics);
    spvlto_pipeline_free(pipeline);
}

static void run(struct request *request)
{
    struct text bytes = {0};
    spvlto_stage module;
    if (streams_read(request->input, &module, &bytes, &request->diagnostics))
        transform(request, &module);
    text_free(&bytes);
}

static void inform(struct request *request)
{
    struct text text = {0};
    if (request->action == ACTION_HELP)
        options_describe(&text);
    else
        text_printf(&text, "%s %s (SPIR-V grammar %s)\n", program_name, SPVLTO_VERSION,
                    spvlto_grammar_version());
    print_text(stdout, &text, &request->diagnostics);
    text_free(&text);
}

int main(int argc, char **argv)
{
    platform_start();
    struct request request;
    if (options_parse(&request, argc, argv)) {
        if (request.action == ACTION_RUN)
            run(&request);
        else
            inform(&request);
    }
    storage_free(&request.storage);
    return diagnostics_flush(&request.diagnostics) ? EXIT_SUCCESS : EXIT_FAILURE;
}
