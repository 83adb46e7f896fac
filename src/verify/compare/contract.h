/*
 * Checks, from declarations alone, that an optimized pipeline asks no more of the application than
 * the original.
 */
#ifndef SPVLTO_VERIFY_COMPARE_CONTRACT_H
#define SPVLTO_VERIFY_COMPARE_CONTRACT_H

#include "verify/read/module.h"

/* Concludes with VERDICT_INVALID unless `optimized` can be used wherever `original` can. */
void check_contract(struct verification *verification, const struct side *original,
                    const struct side *optimized);

/* The same for a compute stage, once its specialization constants have their values. */
void check_workgroup_size(const struct module *before, const struct module *after);

#endif
