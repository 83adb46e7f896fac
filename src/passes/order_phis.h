/*
 * Order a loop's phis so that assigning them one after another gives the right values.
 *
 *     i = phi(0, i + 1)                 s = phi(0, s + k[i])
 *     s = phi(0, s + k[i])        =>    i = phi(0, i + 1)
 *
 * SPIR-V assigns all phis at once. SPIRV-Cross assigns them in order, writes `s + k[i]` out in the
 * assignment, and does not notice that `i` has changed by then. So each phi goes after all those
 * whose next value reads it. Where they read each other in a cycle, a next value is copied before
 * the first assignment.
 *
 * Changes no value. Must come after simplify(), which would remove the copies.
 */
#ifndef SPVLTO_PASSES_ORDER_PHIS_H
#define SPVLTO_PASSES_ORDER_PHIS_H

#include "ir/module.h"

void order_phis(struct ir_function *function);

#endif
