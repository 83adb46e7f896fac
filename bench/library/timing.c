#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double fastest_run(void (*work)(void *subject), void *subject, int run_count)
{
    double fastest = 0;
    for (int run = 0; run < run_count; run++) {
        double start = nanoseconds();
        work(subject);
        double time = nanoseconds() - start;
        fastest = run == 0 || time < fastest ? time : fastest;
    }
    return fastest;
}

_Noreturn void fail(const char *name, const char *message)
{
    (void)fprintf(stderr, "%s: error: %s\n", name, message);
    exit(EXIT_FAILURE);
}
