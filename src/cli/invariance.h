/*
 * A depth prepass and its colour pass often share a vertex shader, which becomes two binaries. A
 * driver promises that they compute the same position only if Position is Invariant.
 */
#ifndef SPVLTO_CLI_INVARIANCE_H
#define SPVLTO_CLI_INVARIANCE_H

#include <stddef.h>
#include <stdint.h>

#include "cli/diagnostics.h"
#include "spvlto.h"

/* The stage of one pipeline whose position may vary. Zero is a pipeline without one. */
struct position_writer {
    const char *module; /* its path */
    uint64_t source;    /* a hash of the module and the entry point */
    uint64_t binary;    /* a hash of what that became */
};

/* Borrows the name of one of the stages that `optimized` was made from. */
struct position_writer invariance_find_writer(const spvlto_stage *stages,
                                              const spvlto_pipeline *optimized);

struct job;

/* Warns, at most once, if the jobs wrote several binaries of one such stage. */
void invariance_warn(const struct job *jobs, size_t job_count, struct diagnostics *diagnostics);

#endif
