/*
 * spvlto: read the inputs, plan the batch, run it, and report the results.
 *
 *     options.c  the command line, with arguments.c and question.c
 *     batch/     a job for each pipeline, and the threads that run them
 *     report/    the summary, the JSON report, the HTML page and --why
 *     output/    the files that a run writes
 *     gates/     --budget and --baseline
 *     init/      pipelines without a manifest: spvlto init, and modules on the command line
 *     deliver.c  what is done with each optimized pipeline
 *
 * Each includes only those above it, src/manifest and src/support.
 */
#include <stdio.h>
#include <string.h>

#include "cli/batch/batch.h"
#include "cli/batch/inputs.h"
#include "cli/deliver.h"
#include "cli/gates/gates.h"
#include "cli/init/init.h"
#include "cli/init/init_modules.h"
#include "cli/options.h"
#include "cli/output/build_files.h"
#include "cli/output/publish.h"
#include "cli/report/report.h"
#include "cli/report/why.h"
#include "spvlto.h"
#include "support/diagnostics.h"
#include "support/platform.h"

enum status {
    STATUS_DONE = 0,
    STATUS_BAD_INPUT = 1,
    STATUS_BAD_USAGE = 2
};

static enum status refuse_usage(struct diagnostics *diagnostics)
{
    diagnostics_flush(diagnostics);
    (void)fputs("Run spvlto --help for the usage.\n", stderr);
    return STATUS_BAD_USAGE;
}

/* Returns false if there was an error among them. */
static bool flush_all_diagnostics(struct inputs *inputs, struct batch *batch,
                                  struct diagnostics *general)
{
    bool clean = true;
    for (size_t i = 0; i < inputs->count; i++)
        clean &= diagnostics_flush(&inputs->files[i].diagnostics);
    for (size_t i = 0; i < batch->job_count; i++) {
        clean &= diagnostics_flush(&batch->jobs[i].listing);
        clean &= diagnostics_flush(&batch->jobs[i].diagnostics);
    }
    clean &= diagnostics_flush(general);
    return clean;
}

static void report(const struct batch *batch, const struct inputs *inputs,
                   const struct gates *gates, const struct options *options,
                   struct diagnostics *diagnostics)
{
    struct text last_good = {0};
    struct text json = {0};
    gates_list_last_good(&last_good, gates, batch);
    report_join(&json, batch, inputs, diagnostics, &last_good);
    publish_reports(batch, &json, options, diagnostics);
    text_free(&last_good);
    text_free(&json);
}

static void publish(const struct batch *batch, const struct inputs *inputs,
                    const struct gates *gates, const struct options *options,
                    struct diagnostics *diagnostics)
{
    if (options->list_outputs) {
        build_files_list_outputs(batch, options, diagnostics);
        return;
    }
    if (options->report_count > 0)
        report(batch, inputs, gates, options, diagnostics);
    if (!options->quiet)
        publish_summary(batch, options, diagnostics);
    if (options->why.stage)
        why_answer(batch, options, diagnostics);
}

static enum status optimize(struct options *options, struct diagnostics *diagnostics)
{
    struct inputs inputs;
    if (!inputs_load(&inputs, options, diagnostics) ||
        !init_join_modules(&inputs, options, diagnostics)) {
        inputs_free(&inputs);
        return refuse_usage(diagnostics);
    }

    struct batch batch = {0};
    struct gates gates = {0};
    if (diagnostics->error_count == 0 && batch_plan(&batch, &inputs, options, diagnostics) &&
        gates_read(&gates, &batch, &inputs, options, diagnostics)) {
        options->describes_each =
            !options->quiet && (options->describes_each || batch.job_count == 1);
        deliver_batch(&batch, options, diagnostics);
        publish(&batch, &inputs, &gates, options, diagnostics);
        gates_publish(&gates, &batch, options, diagnostics);
    }

    /* Diagnostics come after the summary, so that a long summary does not scroll them away. */
    bool clean = flush_all_diagnostics(&inputs, &batch, diagnostics);
    if (clean && !options->dry_run) {
        build_files_write(&batch, options, diagnostics);
        clean = diagnostics_flush(diagnostics);
    }
    gates_free(&gates);
    batch_free(&batch);
    inputs_free(&inputs);
    return clean ? STATUS_DONE : STATUS_BAD_INPUT;
}

static enum status act(struct options *options, struct diagnostics *diagnostics)
{
    if (options->action == ACTION_HELP)
        options_print_help();
    else if (options->action == ACTION_VERSION)
        printf("spvlto %s (SPIR-V grammar %s)\n", SPVLTO_VERSION, spvlto_grammar_version());
    else
        return optimize(options, diagnostics);
    return STATUS_DONE;
}

static enum status draft_manifest(int argc, char **argv, struct diagnostics *diagnostics)
{
    struct init_options options;
    if (!init_parse_options(&options, argc, argv, diagnostics))
        return refuse_usage(diagnostics);
    if (options.wants_help)
        options_print_help();
    else
        init_run(&options, diagnostics);
    return diagnostics_flush(diagnostics) ? STATUS_DONE : STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
    platform_start();
    struct diagnostics diagnostics = {0};
    if (argc > 1 && strcmp(argv[1], "init") == 0)
        return (int)draft_manifest(argc - 1, argv + 1, &diagnostics);

    struct options options;
    enum status status = options_parse(&options, argc, argv, &diagnostics)
                             ? act(&options, &diagnostics)
                             : refuse_usage(&diagnostics);
    options_free(&options);
    return (int)status;
}
