/* A type as GLSL spells it, for messages. */
#ifndef SPVLTO_IR_TYPE_NAME_H
#define SPVLTO_IR_TYPE_NAME_H

#include "ir/module.h"

const char *ir_type_name(struct ir_arena *arena, const struct ir_inst *type);

#endif
