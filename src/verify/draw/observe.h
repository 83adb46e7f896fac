/* The memory in which a draw leaves its results, and snapshots of it as numbers. */
#ifndef SPVLTO_VERIFY_DRAW_OBSERVE_H
#define SPVLTO_VERIFY_DRAW_OBSERVE_H

#include "verify/draw/objects.h"

struct observation {
    const char *name; /* such as "colour attachment 0" */
    struct buffer buffer;
    struct format format;
    uint32_t width; /* in texels; 0 for a buffer */
    bool is_colour, is_coverage;
    size_t first, count; /* its values' place in a snapshot */
};

struct observer {
    struct verification *verification;
    LIST(struct observation) observations;
    size_t value_count;
};

/* Takes all but `name`, `first` and `count` from `observation`. */
void observe(struct observer *observer, struct observation observation, const char *name_format,
             ...) PRINTF_LIKE(3, 4);

/* The format of a buffer whose layout is not known. */
extern const struct format word_format;

struct snapshot {
    double *values;
    double *rounding; /* relative; 0 for a value that must be exact */
};

struct snapshot new_snapshot(const struct observer *observer);
void take_snapshot(const struct observer *observer, const struct snapshot *snapshot);

#endif
