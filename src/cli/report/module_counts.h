/* How many different modules a batch read and wrote. That is what an engine has to ship. */
#ifndef SPVLTO_CLI_REPORT_MODULE_COUNTS_H
#define SPVLTO_CLI_REPORT_MODULE_COUNTS_H

#include <stdbool.h>
#include <stddef.h>

struct module_counts {
    size_t modules, bytes;
};

struct batch;

/* Counts by content, over the jobs that succeeded. Returns false if memory runs out. */
bool module_counts_take(const struct batch *batch, struct module_counts *before,
                        struct module_counts *after);

#endif
