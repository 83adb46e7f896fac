/* Draws two versions of a pipeline with the same inputs, and compares what can be observed. */
#ifndef SPVLTO_VERIFY_COMPARE_COMPARISON_H
#define SPVLTO_VERIFY_COMPARE_COMPARISON_H

#include "manifest/pipeline.h"
#include "verify/draw/device.h"
#include "verify/read/module.h"
#include "verify/time_limit.h"

enum {
    DEFAULT_ROUNDS = 24
};

/* What differed, with `channels` values for each texel. A buffer's words are laid out in rows. */
struct difference {
    uint32_t width, height, channels;
    const double *before, *after; /* NULL unless the verdict is VERDICT_DIFFERS */
};

struct comparison {
    const struct pipeline *pipeline; /* the original's state and specialization */
    const struct side *original, *optimized;
    const struct stage *descriptions[MAX_STAGES]; /* of each of the original's stages */
    uint64_t seed;
    uint32_t rounds;
    struct time_limit *time_limit;
    struct difference difference; /* in the verification's storage */
};

_Noreturn void compare_by_drawing(struct verification *verification, struct device *device,
                                  struct comparison *comparison);

#endif
