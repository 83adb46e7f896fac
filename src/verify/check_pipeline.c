/* Every step may end the verification with a verdict, by a jump back to run_verification(). */
#include "verify/check_pipeline.h"

#include <stdio.h>

#include "support/path.h"
#include "verify/compare/contract.h"
#include "verify/compare/matching.h"
#include "verify/compare/pictures.h"
#include "verify/instrument/surround.h"

static void load_pipeline(struct verification *verification, struct comparison *comparison,
                          const char *against, struct outcome *outcome)
{
    const char *folder = path_join(&verification->storage, against, comparison->pipeline->name);
    if (!folder)
        conclude(verification, VERDICT_UNSUPPORTED, "out of memory");

    outcome->bad_input = true;
    comparison->original =
        load_original(verification, comparison->pipeline, comparison->descriptions);
    outcome->bad_input = false;

    comparison->optimized = load_optimized(verification, folder, comparison->original);
    check_contract(verification, comparison->original, comparison->optimized);
}

static void load_module(struct verification *verification, struct comparison *comparison,
                        const struct lone_entry *entry)
{
    struct side *original = load_lone(verification, entry->path, entry, VERDICT_UNSUPPORTED);
    struct side *optimized = load_lone(verification, entry->replacement, entry, VERDICT_INVALID);
    check_contract(verification, original, optimized);
    surround(original, optimized);
    check_matching(verification, original, optimized);
    comparison->original = original;
    comparison->optimized = optimized;
}

static void run_verification(struct verification *verification, struct comparison *comparison,
                             const struct job *job, const char *against, struct device *device,
                             struct outcome *outcome)
{
    if (setjmp(verification->on_verdict))
        return;
    if (job->lone.path)
        load_module(verification, comparison, &job->lone);
    else
        load_pipeline(verification, comparison, against, outcome);
    compare_by_drawing(verification, device, comparison);
}

void check_pipeline(const struct job *job, const struct options *options, struct device *device,
                    struct outcome *outcome)
{
    const struct pipeline *pipeline = &job->pipeline;
    struct verification verification = {0};
    struct comparison comparison = {
        .pipeline = pipeline,
        .seed = options->seed,
        .rounds = options->rounds,
        .time_limit = &outcome->time_limit,
    };
    run_verification(&verification, &comparison, job, options->against, device, outcome);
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
