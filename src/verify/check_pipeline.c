/* Every step may end the verification with a verdict, by a jump back to run_verification(). */
#include "verify/check_pipeline.h"

#include <stdio.h>

#include "support/path.h"
#include "verify/compare/contract.h"
#include "verify/compare/pictures.h"
#include "verify/read/load.h"

static void run_verification(struct verification *verification, struct comparison *comparison,
                             const char *folder, struct device *device, struct outcome *outcome)
{
    if (setjmp(verification->on_verdict))
        return;
    if (!folder)
        conclude(verification, VERDICT_UNSUPPORTED, "out of memory");

    outcome->bad_input = true;
    comparison->original =
        load_original(verification, comparison->pipeline, comparison->descriptions);
    outcome->bad_input = false;

    comparison->optimized = load_optimized(verification, folder, comparison->original);
    check_contract(verification, comparison->original, comparison->optimized);
    compare_by_drawing(verification, device, comparison);
}

void check_pipeline(const struct pipeline *pipeline, const struct options *options,
                    struct device *device, struct outcome *outcome)
{
    struct verification verification = {0};
    struct comparison comparison = {
        .pipeline = pipeline,
        .seed = options->seed,
        .rounds = options->rounds,
        .running_optimized = &outcome->running_optimized,
    };
    const char *folder =
        path_join(&verification.storage, options->optimized_folder, pipeline->name);
    run_verification(&verification, &comparison, folder, device, outcome);
    outcome->verdict = verification.verdict;

    if (verification.verdict.kind == VERDICT_DIFFERS) {
        const char *failure = pictures_write(&verification.storage, options->picture_folder,
                                             pipeline->name, &comparison.difference);
        if (failure)
            (void)snprintf(outcome->picture_failure, sizeof outcome->picture_failure, "%s",
                           failure);
    }
    device_clean_up(device);
    storage_free(&verification.storage);
}
