/*
 * Digests that are equal when two stages, or two pipelines, would be optimized alike. Paths and
 * pipeline names do not count.
 */
#ifndef SPVLTO_CLI_BATCH_IDENTITY_H
#define SPVLTO_CLI_BATCH_IDENTITY_H

#include "cli/batch/job.h"
#include "support/digest.h"

/* An entry point of the module with that digest. */
struct digest identity_of_shader(struct digest module, spvlto_stage_kind kind, const char *entry);

/* The same, with the constants that the stage bakes, in any order. */
struct digest identity_with_constants(struct digest shader, const struct stage *stage);

/* Whether the two are selected alike, and have one value. */
bool is_same_constant(const spvlto_constant *a, const spvlto_constant *b);

/* Everything that the job's modules depend on. */
struct digest identity_of_job(const struct job *job);

#endif
