#include "verify/time_limit.h"

#include <sys/time.h>

enum {
    MICROSECONDS = 1000000
};

/* Returns what was left on the timer. 0 stops it. */
static int64_t set_timer(int64_t microseconds)
{
    struct itimerval timer = {.it_value = {.tv_sec = (time_t)(microseconds / MICROSECONDS),
                                           .tv_usec = (suseconds_t)(microseconds % MICROSECONDS)}};
    struct itimerval before = {0};
    setitimer(ITIMER_REAL, &timer, &before);
    return (int64_t)before.it_value.tv_sec * MICROSECONDS + before.it_value.tv_usec;
}

void time_limit_start(struct time_limit *limit, unsigned seconds)
{
    limit->running_optimized = false;
    limit->original_left = limit->optimized_left = (int64_t)seconds * MICROSECONDS;
    set_timer(limit->original_left);
}

/*
 * The optimized side also gains whatever time the original takes. So where both are slow, the
 * original runs out first, and the optimized side is not blamed.
 */
void time_limit_switch(struct time_limit *limit, bool to_optimized)
{
    if (to_optimized == limit->running_optimized)
        return;
    int64_t left = set_timer(0) + 1;
    if (to_optimized) {
        limit->optimized_left += limit->original_left - left;
        limit->original_left = left;
    } else {
        limit->optimized_left = left;
    }
    limit->running_optimized = to_optimized;
    set_timer(to_optimized ? limit->optimized_left : limit->original_left);
}

void time_limit_stop(void)
{
    set_timer(0);
}
