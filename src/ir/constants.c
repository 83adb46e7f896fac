#include "ir/constants.h"

#include "ir/intern.h"
#include "ir/types.h"

static bool is_signed(const struct ir_inst *type)
{
    return type->op == SpvOpTypeInt && type->literals[1];
}

struct ir_inst *ir_undef(struct ir_module *module, struct ir_inst *type)
{
    return ir_intern(module, &(struct ir_inst){.op = SpvOpUndef, .type = type});
}

struct ir_inst *ir_zero(struct ir_module *module, struct ir_inst *type)
{
    if (type->op == SpvOpTypeBool || ir_bit_width(type))
        return ir_scalar_constant(module, type, 0);
    return ir_intern(module, &(struct ir_inst){.op = SpvOpConstantNull, .type = type});
}

struct ir_inst *ir_bool(struct ir_module *module, bool value)
{
    return ir_scalar_constant(module, ir_bool_type(module), value);
}

struct ir_inst *ir_uint(struct ir_module *module, uint32_t value)
{
    return ir_scalar_constant(module, ir_uint_type(module), value);
}

struct ir_inst *ir_scalar_constant(struct ir_module *module, struct ir_inst *type, uint64_t bits)
{
    uint32_t width = ir_bit_width(type);
    if (!width) {
        uint16_t op = bits ? SpvOpConstantTrue : SpvOpConstantFalse;
        return ir_intern(module, &(struct ir_inst){.op = op, .type = type});
    }
    bits = is_signed(type) ? (uint64_t)ir_sign_extend(bits, width) : ir_truncate(bits, width);
    uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ir_intern(module, &(struct ir_inst){.op = SpvOpConstant,
                                               .type = type,
                                               .literal_count = width > 32 ? 2 : 1,
                                               .literals = words});
}

struct ir_inst *ir_composite_constant(struct ir_module *module, struct ir_inst *type,
                                      struct ir_inst **parts, uint32_t count)
{
    bool all_undefined = count != 0;
    for (uint32_t i = 0; i < count; i++)
        all_undefined &= ir_is_undef(parts[i]);
    if (all_undefined)
        return ir_undef(module, type);

    bool all_zero = ir_is_vector(type);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (ir_is_undef(parts[i]) && ir_has_zero(parts[i]->type))
            parts[i] = ir_zero(module, parts[i]->type);
        all_zero = all_zero && ir_constant_bits(parts[i], 0, &bits) && bits == 0;
    }
    if (all_zero)
        return ir_zero(module, type);
    return ir_intern(module, &(struct ir_inst){.op = SpvOpConstantComposite,
                                               .type = type,
                                               .arg_count = (uint16_t)count,
                                               .args = parts});
}

struct ir_inst *ir_constant_part(struct ir_module *module, const struct ir_inst *composite,
                                 uint32_t index)
{
    struct ir_inst *type = ir_member_type(module, composite->type, index);
    if (composite->op == SpvOpConstantNull)
        return ir_zero(module, type);
    return index < composite->arg_count ? ir_arg(composite, index) : ir_undef(module, type);
}

/* Of an OpConstant. */
static inline uint64_t bits_of_number(const struct ir_inst *value)
{
    uint64_t high = value->literal_count > 1 ? (uint64_t)value->literals[1] << 32 : 0;
    return ir_truncate(high | value->literals[0], ir_bit_width(value->type));
}

bool ir_constant_bits(const struct ir_inst *value, uint32_t component, uint64_t *bits)
{
    if (value->op == SpvOpConstantComposite && ir_is_vector(value->type) &&
        component < value->arg_count)
        value = ir_arg(value, component);
    *bits = 0;
    switch (value->op) {
    case SpvOpConstantTrue:
        *bits = 1;
        return true;
    case SpvOpConstantFalse:
        return true;
    case SpvOpConstantNull:
        return ir_is_vector(value->type) || ir_bit_width(value->type);
    case SpvOpConstant:
        *bits = bits_of_number(value);
        return true;
    default:
        return false;
    }
}

static uint32_t classify_bits(const struct ir_inst *scalar, uint64_t bits)
{
    uint32_t width = ir_bit_width(scalar);
    uint64_t one = ir_bits_of_one(scalar);
    uint64_t minus_one =
        scalar->op == SpvOpTypeFloat ? one | ir_sign_bit(width) : ir_truncate(UINT64_MAX, width);
    if (bits == 0)
        return IR_ZERO;
    return bits == one ? IR_ONE : bits == minus_one ? IR_MINUS_ONE : 0;
}

uint32_t ir_classify_constant(const struct ir_inst *value)
{
    uint64_t first = 0;
    uint64_t bits = 0;
    if (value->op == SpvOpConstantNull)
        return IR_ZERO;
    if (!ir_constant_bits(value, 0, &first))
        return 0;
    for (uint32_t i = 1; i < ir_vector_size(value->type); i++)
        if (!ir_constant_bits(value, i, &bits) || bits != first)
            return 0;
    return classify_bits(ir_scalar_type(value->type), first);
}

bool ir_constant_index(const struct ir_inst *value, uint32_t *index)
{
    if (value->op != SpvOpConstant || value->type->op != SpvOpTypeInt)
        return false;
    uint32_t width = ir_bit_width(value->type);
    uint64_t bits = bits_of_number(value);
    bool is_negative = is_signed(value->type) && bits >> (width - 1);
    *index = is_negative || bits > UINT32_MAX ? UINT32_MAX : (uint32_t)bits;
    return true;
}

bool ir_is_finite(const struct ir_inst *value)
{
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!ir_is_finite(ir_arg(value, i)))
            return false;
    uint64_t bits = 0;
    if (value->type->op != SpvOpTypeFloat || !ir_constant_bits(value, 0, &bits))
        return true;
    uint32_t width = ir_bit_width(value->type);
    uint32_t fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    return ir_truncate(~bits, width - 1) >> fraction_bits != 0;
}

uint64_t ir_bits_of_one(const struct ir_inst *scalar)
{
    uint32_t width = ir_bit_width(scalar);
    if (scalar->op != SpvOpTypeFloat)
        return 1;
    return width == 16 ? 0x3C00 : width == 32 ? 0x3F800000 : UINT64_C(0x3FF) << 52;
}
