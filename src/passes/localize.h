/*
 * Turn a Private variable that only the entry point uses into a local of the entry point.
 *
 *     vec4 tint;  void main() { tint = a; ... }    =>    void main() { vec4 tint; tint = a; ... }
 *
 * Must not touch one that another function uses, or whose address is passed on.
 */
#ifndef SPVLTO_PASSES_LOCALIZE_H
#define SPVLTO_PASSES_LOCALIZE_H

#include "ir/uses.h"

/* `uses` is brought up to date: it then lists the accesses under the new variable too. */
bool localize_variables(struct ir_module *module, struct ir_uses *uses);

#endif
