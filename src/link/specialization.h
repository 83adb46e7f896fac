/* Which value the caller gives to each specialization constant of a stage. */
#ifndef SPVLTO_LINK_SPECIALIZATION_H
#define SPVLTO_LINK_SPECIALIZATION_H

#include "ir/binary/bake.h"
#include "ir/binary/binary.h"

struct spec_constant {
    const struct ir_inst *type;
    const char *name;  /* or NULL */
    uint32_t id;       /* its SpecId, or IR_NONE. Several constants may share one. */
    bool sizes_a_type; /* the length of an array or the size of a matrix depends on it */
};

/* The module's scalar specialization constants, in its order, and a value for each. */
struct specialization {
    const struct spec_constant *constants;
    const struct ir_spec_value *values;
    uint32_t count;
};

/* Of a module in which nothing has been baked. No value is given yet. */
struct specialization list_spec_constants(struct ir_module *module);

bool gives_constants(const spvlto_stage *given);

/*
 * Adds the values in the stage's `specialize` and `specialization_info`, or refuses them. They may
 * repeat a value that is already given.
 */
void add_values(struct ir_context *context, struct specialization *specialization,
                const spvlto_stage *given);

/* For a module that cannot be read: whether the stage asks to bake any of its constants. */
bool asks_to_bake(struct ir_context *context, const spvlto_stage *given,
                  const struct ir_binary *binary);

/* Both are false for a value that the type cannot hold. A float is rounded to the nearest. */
bool encode_float(const spvlto_constant *given, uint32_t width, uint64_t *bits);
bool fits_integer(const spvlto_constant *given, uint32_t width, bool is_signed);

#endif
