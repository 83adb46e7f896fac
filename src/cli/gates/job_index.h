/* Finds the job of a pipeline by the name that a JSON file has for it. */
#ifndef SPVLTO_CLI_GATES_JOB_INDEX_H
#define SPVLTO_CLI_GATES_JOB_INDEX_H

#include "cli/batch/batch.h"
#include "support/digest_sort.h"

struct job_index {
    struct digest_entry *entries; /* each item is a job */
    size_t count;
};

/* The index is allocated in `storage`. Do not use it if `storage` has run out of memory. */
struct job_index job_index_of(const struct batch *batch, struct storage *storage);

/* NULL if there is none. */
struct job *job_index_find(const struct job_index *index, const char *name);

#endif
