/* Every step may end the trial with a verdict, by a jump back to run_trial(). */
#include "verify/judge.h"

#include <stdio.h>

#include "support/path.h"
#include "verify/compare/contract.h"
#include "verify/compare/pictures.h"
#include "verify/read/load.h"

static void run_trial(struct trial *trial, struct comparison *comparison, const char *folder,
                      struct device *device, struct outcome *outcome)
{
    if (setjmp(trial->on_verdict))
        return;
    if (!folder)
        conclude(trial, VERDICT_UNSUPPORTED, "out of memory");

    outcome->bad_input = true;
    comparison->original = load_original(trial, comparison->pipeline, comparison->descriptions);
    outcome->bad_input = false;

    comparison->optimized = load_optimized(trial, folder, comparison->original);
    check_contract(trial, comparison->original, comparison->optimized);
    compare_by_drawing(trial, device, comparison);
}

void judge(const struct pipeline *pipeline, const struct options *options, struct device *device,
           struct outcome *outcome)
{
    struct trial trial = {0};
    struct comparison comparison = {
        .pipeline = pipeline,
        .seed = options->seed,
        .rounds = options->rounds,
        .running_optimized = &outcome->running_optimized,
    };
    const char *folder = path_join(&trial.storage, options->optimized_folder, pipeline->name);
    run_trial(&trial, &comparison, folder, device, outcome);
    outcome->verdict = trial.verdict;

    if (trial.verdict.kind == VERDICT_DIFFERS) {
        const char *failure = pictures_write(&trial.storage, options->picture_folder,
                                             pipeline->name, &comparison.difference);
        if (failure)
            (void)snprintf(outcome->picture_failure, sizeof outcome->picture_failure, "%s",
                           failure);
    }
    device_clean_up(device);
    storage_free(&trial.storage);
}
