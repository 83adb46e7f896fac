/*
 * The values at which a pipeline's inputs change what it does. Small random numbers never pass
 * `mode == 40` or `(flags & 0x400) != 0`, so inputs are also drawn from the constants that they
 * are compared with.
 */
#ifndef SPVLTO_VERIFY_READ_LANDMARKS_H
#define SPVLTO_VERIFY_READ_LANDMARKS_H

#include "verify/read/module.h"

struct landmarks {
    LIST(double) values; /* those it is tested for, and some beyond its thresholds */
    uint32_t flags;      /* the bits that are tested apart from the others */
};

/* The landmarks of every input of a side. */
struct survey;

const struct survey *survey_side(const struct side *side);

/*
 * Of a variable or specialization constant where `member` is NONE, and else of a member of a struct
 * type. The components and elements of one share their landmarks. NULL if it has none.
 */
const struct landmarks *landmarks_of(const struct survey *survey, const struct module *module,
                                     uint32_t id, uint32_t member);

#endif
