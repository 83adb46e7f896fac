/* How many different modules a batch read and wrote. That is what an engine has to ship. */
#ifndef SPVLTO_CLI_REPORT_CENSUS_H
#define SPVLTO_CLI_REPORT_CENSUS_H

#include <stdbool.h>
#include <stddef.h>

struct census {
    size_t modules, bytes;
};

struct batch;

/* Counts by content, over the jobs that succeeded. Returns false if memory runs out. */
bool census_take(const struct batch *batch, struct census *before, struct census *after);

#endif
