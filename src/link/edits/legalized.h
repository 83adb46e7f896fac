#ifndef SPVLTO_LINK_EDITS_LEGALIZED_H
#define SPVLTO_LINK_EDITS_LEGALIZED_H

#include "ir/binary/binary.h"

/*
 * Fails if an optimized module still treats a resource as a value. If `is_strict`, also fails on
 * the other things that HLSL compilers leave for legalization.
 */
void check_legalized(struct ir_context *context, const struct ir_binary *binary, bool is_strict);

#endif
