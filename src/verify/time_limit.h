/*
 * Gives each side of a comparison its own time limit. SIGALRM ends the process when the side that
 * is running has used its time up.
 */
#ifndef SPVLTO_VERIFY_TIME_LIMIT_H
#define SPVLTO_VERIFY_TIME_LIMIT_H

#include <stdbool.h>
#include <stdint.h>

struct time_limit {
    volatile bool running_optimized;       /* which side to blame if the process dies */
    int64_t original_left, optimized_left; /* in microseconds */
};

/* The original's time starts to run. */
void time_limit_start(struct time_limit *limit, unsigned seconds);

/* Call this before the driver works on a side. */
void time_limit_switch(struct time_limit *limit, bool to_optimized);

void time_limit_stop(void);

#endif
