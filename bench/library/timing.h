/* What the benchmarks of the library share. */
#ifndef SPVLTO_BENCH_TIMING_H
#define SPVLTO_BENCH_TIMING_H

/* In nanoseconds. */
double fastest_run(void (*work)(void *subject), void *subject, int run_count);

_Noreturn void fail(const char *name, const char *message);

#endif
