/* Vulkan's rules for the interfaces between the stages of a pipeline. */
#ifndef SPVLTO_VERIFY_COMPARE_MATCHING_H
#define SPVLTO_VERIFY_COMPARE_MATCHING_H

#include "verify/read/module.h"

/* Concludes with VERDICT_INVALID if `optimized` breaks a rule where `original` does not. */
void check_matching(struct verification *verification, const struct side *original,
                    const struct side *optimized);

#endif
