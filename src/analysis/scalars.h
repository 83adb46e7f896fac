/*
 * Where a scalar of a composite was computed.
 *
 *     v = vec3(a, b.zx);  w = v.zyx;        scalar 0 of w is scalar 2 of v, and so scalar 0 of b
 */
#ifndef SPVLTO_ANALYSIS_SCALARS_H
#define SPVLTO_ANALYSIS_SCALARS_H

#include "ir/module.h"

struct scalar {
    struct ir_inst *value;
    uint32_t index; /* among the value's scalars, depth first */
};

static inline bool is_same_scalar(struct scalar a, struct scalar b)
{
    return a.value == b.value && a.index == b.index;
}

/*
 * Looks through one construct, composite constant, shuffle, insert or extract. Returns false, and
 * changes nothing, if the value is anything else.
 */
bool step_to_operand(struct ir_module *module, struct scalar *scalar);

/*
 * Repeats step_to_operand() for a limited number of steps. Also looks through a phi or select whose
 * operands all lead to the same scalar.
 */
struct scalar source_of_scalar(struct ir_module *module, struct scalar scalar);

#endif
