#ifndef SPVLTO_LINK_EDITS_SPEC_CONSTANTS_H
#define SPVLTO_LINK_EDITS_SPEC_CONSTANTS_H

#include "ir/binary/binary.h"

/* Each returns a copy. */

/* Of two defaults with one id, the later counts. An id that the module lacks is ignored. */
struct ir_binary set_spec_defaults(struct ir_context *context, const struct ir_binary *binary,
                                   const spvlto_constant *defaults, size_t count);

struct ir_binary freeze_spec_constants(const struct ir_binary *binary, struct ir_arena *into);

#endif
