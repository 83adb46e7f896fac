/*
 * spvlto-verify: read the inputs, check each pipeline, and report the results.
 *
 * read/ has modules, their interfaces and bindings. instrument/ edits modules so that random inputs
 * draw something. draw/ has the Vulkan objects. compare/ reaches the verdict. Each includes only
 * those before it, and none uses the optimizer.
 */
#include <stdio.h>

#include "spvlto.h"
#include "verify/options.h"
#include "verify/summary.h"
#include "verify/workers.h"
#include "verify/worklist.h"

enum status {
    STATUS_PASSED = 0,
    STATUS_FAILED = 1,
    STATUS_BAD_USAGE = 2
};

static bool verify(const struct options *options, struct diagnostics *diagnostics)
{
    struct worklist worklist;
    struct summary summary = {0};
    bool complete = worklist_read(&worklist, options, diagnostics) &&
                    summary_begin(&summary, &worklist, options, diagnostics) &&
                    workers_run(&worklist, options, &summary, diagnostics);
    if (complete)
        summary_print_totals(&summary);
    bool passed = complete && summary_passes(&summary);
    summary_free(&summary);
    worklist_free(&worklist);

    /* Diagnostics come last, so that a long list of verdicts does not scroll them away. */
    return diagnostics_flush(diagnostics) && passed;
}

int main(int argc, char **argv)
{
    struct diagnostics diagnostics = {0};
    struct options options;
    if (!options_parse(&options, argc, argv, &diagnostics)) {
        diagnostics_flush(&diagnostics);
        (void)fputs("Run " PROGRAM_NAME " --help for the usage.\n", stderr);
        return STATUS_BAD_USAGE;
    }

    if (options.action == ACTION_HELP)
        options_print_help();
    else if (options.action == ACTION_VERSION)
        puts(PROGRAM_NAME " " SPVLTO_VERSION);
    else if (!verify(&options, &diagnostics))
        return STATUS_FAILED;
    return STATUS_PASSED;
}
