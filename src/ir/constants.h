/*
 * Constants. A specialization constant is not one: its default is not its value.
 * Each function that makes a constant returns the one interned copy.
 */
#ifndef SPVLTO_IR_CONSTANTS_H
#define SPVLTO_IR_CONSTANTS_H

#include "ir/opcodes.h"

static inline bool ir_is_undef(const struct ir_inst *value)
{
    return value->op == SpvOpUndef;
}

static inline bool ir_is_constant(const struct ir_inst *value)
{
    return ir_has_trait(value, OP_CONSTANT);
}

static inline bool ir_is_constant_or_undef(const struct ir_inst *value)
{
    return ir_is_constant(value) || ir_is_undef(value);
}

static inline bool ir_is_spec_constant(const struct ir_inst *value)
{
    return ir_has_trait(value, OP_SPEC_CONSTANT);
}

/* Whether an OpUndef of this type is valid, and a constant too unless it holds a pointer. */
static inline bool ir_can_invent(const struct ir_inst *type)
{
    return !(type->flags & (IR_OPAQUE | IR_STORAGE_ONLY));
}

/* Whether the type has a zero that both validators and translators accept. */
static inline bool ir_has_zero(const struct ir_inst *type)
{
    return ir_can_invent(type) && !(type->flags & IR_HAS_POINTER) && type->scalars;
}

struct ir_inst *ir_undef(struct ir_module *module, struct ir_inst *type);
struct ir_inst *ir_zero(struct ir_module *module, struct ir_inst *type);
struct ir_inst *ir_bool(struct ir_module *module, bool value);
struct ir_inst *ir_uint(struct ir_module *module, uint32_t value);

/* Of a boolean, integer or float type. Bits above its width are ignored. */
struct ir_inst *ir_scalar_constant(struct ir_module *module, struct ir_inst *type, uint64_t bits);

/*
 * Every part is a constant or undefined. Translators cannot spell a constant that is partly
 * undefined, so such parts become zero, in `parts` too, if their type has one.
 */
struct ir_inst *ir_composite_constant(struct ir_module *module, struct ir_inst *type,
                                      struct ir_inst **parts, uint32_t count);

/* Part `index` of a composite that is constant or undefined. */
struct ir_inst *ir_constant_part(struct ir_module *module, const struct ir_inst *composite,
                                 uint32_t index);

/*
 * The bits of a scalar constant, or of one component of a vector constant, zero-extended.
 * A scalar answers for every component. False for any other value.
 */
bool ir_constant_bits(const struct ir_inst *value, uint32_t component, uint64_t *bits);

/* The one of IR_SPECIAL_VALUES that fits a new constant, or 0. */
uint32_t ir_classify_constant(const struct ir_inst *value);

/* Of a constant or undefined value: whether it holds no infinity and no NaN. */
bool ir_is_finite(const struct ir_inst *value);

/* An integer constant as an index. A negative or huge one becomes UINT32_MAX. */
bool ir_constant_index(const struct ir_inst *value, uint32_t *index);

/* Of 1, 1.0 or true, in a scalar type. */
uint64_t ir_bits_of_one(const struct ir_inst *scalar);

static inline uint64_t ir_truncate(uint64_t bits, uint32_t width)
{
    return width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits;
}

static inline uint64_t ir_sign_bit(uint32_t width)
{
    return ir_truncate(UINT64_MAX, width) ^ ir_truncate(UINT64_MAX, width) >> 1;
}

static inline int64_t ir_sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t sign = ir_sign_bit(width);
    return (int64_t)((ir_truncate(bits, width) ^ sign) - sign);
}

#endif
