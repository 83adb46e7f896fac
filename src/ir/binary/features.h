/*
 * Removes the capabilities and extensions whose last use is gone.
 *
 *     OpCapability Shader      =>    OpCapability Shader    where no type has 64 bits
 *     OpCapability Float64
 *
 * Only those go that are listed as removable: the grammar or a rule here knows all their uses, and
 * merely declaring them changes nothing. Where any of several would allow a use, all of them stay.
 */
#ifndef SPVLTO_IR_BINARY_FEATURES_H
#define SPVLTO_IR_BINARY_FEATURES_H

#include "ir/binary/binary.h"

/* Edits in place a binary that spvlto has written. The result may start at a later word. */
struct ir_binary ir_trim_features(struct ir_arena *scratch, struct ir_binary binary);

#endif
