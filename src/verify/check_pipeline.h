/*
 * Checks one pipeline: loads both versions, checks the contract, draws, and writes pictures of any
 * difference.
 */
#ifndef SPVLTO_VERIFY_CHECK_PIPELINE_H
#define SPVLTO_VERIFY_CHECK_PIPELINE_H

#include "verify/compare/comparison.h"
#include "verify/options.h"

/* Plain data, so that it can be shared between processes. */
struct outcome {
    struct verdict verdict;
    bool bad_input;                  /* the original is unreadable, and only the detail counts */
    volatile bool running_optimized; /* which version to blame if the process dies */
    char picture_failure[256];       /* why a difference has no pictures, or "" */
};

void check_pipeline(const struct pipeline *pipeline, const struct options *options,
                    struct device *device, struct outcome *outcome);

#endif
