/*
 * Checks one pipeline: loads both versions, checks the contract, draws, and writes pictures of any
 * difference.
 */
#ifndef SPVLTO_VERIFY_CHECK_PIPELINE_H
#define SPVLTO_VERIFY_CHECK_PIPELINE_H

#include "verify/compare/comparison.h"
#include "verify/worklist.h"

/* Plain data, so that it can be shared between processes. */
struct outcome {
    struct verdict verdict;
    bool bad_input; /* the original is unreadable, and only the detail counts */
    struct time_limit time_limit;
    char picture_failure[256]; /* why a difference has no pictures, or "" */
};

void check_pipeline(const struct job *job, const struct options *options, struct device *device,
                    struct outcome *outcome);

#endif
