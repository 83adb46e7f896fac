/* A constant as the caller sees it. ir/binary/bake.h has the reverse conversion. */
#ifndef SPVLTO_FACTS_PUBLIC_CONSTANT_H
#define SPVLTO_FACTS_PUBLIC_CONSTANT_H

#include "ir/module.h"

/* `type` is an integer or float type. */
spvlto_constant constant_of_bits(const struct ir_inst *type, uint64_t bits);

#endif
