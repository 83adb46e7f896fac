/*
 * Scalar replacement: give each member of a local struct, array or matrix a variable of its own.
 *
 *     Light l;  l.dir = a;  l.fog = b;  use(l.dir);    =>    vec3 dir;  dir = a;  use(dir);
 *
 * A member that is never read gets no variable. An access past the end is undefined, so a store
 * there is dropped. Must not touch a variable that is volatile, escapes, has an open length, or is
 * indexed by anything but constants at its top level.
 */
#ifndef SPVLTO_PASSES_SPLIT_VARIABLES_H
#define SPVLTO_PASSES_SPLIT_VARIABLES_H

#include "ir/uses.h"

/* Splits variables of up to `limit` members. Updates `uses`. */
bool split_variables(struct ir_module *module, struct ir_uses *uses, uint32_t limit);

#endif
