#include "ir/types.h"

#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/notes.h"

enum {
    INHERITED_FLAGS = IR_OPAQUE | IR_STORAGE_ONLY | IR_HAS_VOLATILE | IR_BUFFER_BLOCK |
                      IR_HAS_POINTER | IR_COOPERATIVE
};

/* A few dozen structs, each with two of the one before, would unfold beyond any walk. */
enum {
    MAX_FIELDS = 1 << 20
};

static bool is_storage_only(const struct ir_module *module, const struct ir_inst *scalar)
{
    if (scalar->op == SpvOpTypeFloat && scalar->literal_count > 1)
        return true; /* not IEEE 754: a format that spvlto makes no values of */
    if (ir_bit_width(scalar) == 16)
        return scalar->op == SpvOpTypeFloat ? !module->has_float16 : !module->has_int16;
    return ir_bit_width(scalar) == 8 && !module->has_int8;
}

static void measure_composite(struct ir_module *module, struct ir_inst *type)
{
    bool is_struct = type->op == SpvOpTypeStruct;
    uint64_t repeats = is_struct ? 1 : ir_member_count(type);
    uint64_t scalars = 0;
    uint64_t lanes = 0;
    uint64_t fields = 0;
    bool countable = repeats != 0;
    for (uint32_t i = 0; i < (is_struct ? type->arg_count : 1U); i++) {
        const struct ir_inst *member = type->args[i];
        if (!ir_is_type(member))
            ir_malformed(module, "a type has a member that is not a type");
        fields += 1 + member->fields;
        countable &= member->scalars != 0;
        scalars += repeats * member->scalars;
        lanes += repeats * member->lanes;
        type->flags |= member->flags & INHERITED_FLAGS;
        if (member->lanes > type->lanes)
            type->lanes = member->lanes;
        if (member->depth >= type->depth)
            type->depth = (uint16_t)(member->depth + 1);
    }
    type->scalars = countable && scalars <= IR_MAX_SCALARS ? (uint16_t)scalars : 0;
    if (lanes && lanes <= 64)
        type->lanes = (uint8_t)lanes;
    else
        type->flags |= IR_SHARED_LANES;

    if (type->depth > IR_MAX_TYPE_DEPTH)
        ir_fail(module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "types are nested more than %d deep", IR_MAX_TYPE_DEPTH);
    if (fields > MAX_FIELDS)
        ir_fail(module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "a type has more members than the limit of %d, counting nested ones", MAX_FIELDS);
    type->fields = (uint32_t)fields;
    if (module->has_volatile && ir_any_member_has(type, SpvDecorationVolatile))
        type->flags |= IR_HAS_VOLATILE;
    if (is_struct && ir_has_decoration(type, SpvDecorationBufferBlock))
        type->flags |= IR_BUFFER_BLOCK;
}

void ir_measure_type(struct ir_module *module, struct ir_inst *type)
{
    type->scalars = 1;
    type->lanes = 1;
    switch (type->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        if (ir_bit_width(type) == 0 || ir_bit_width(type) > 64)
            ir_malformed(module, "a number type has no bits or more than 64");
        type->flags |= is_storage_only(module, type) ? IR_STORAGE_ONLY : 0;
        break;
    case SpvOpTypePointer:
        type->flags |= IR_HAS_POINTER;
        type->flags |= type->literals[0] == SpvStorageClassPhysicalStorageBuffer ? 0 : IR_OPAQUE;
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        if (type->literals[0] < 2 || type->literals[0] > IR_MAX_VECTOR ||
            type->args[0]->depth != (ir_is_vector(type) ? 0 : 1))
            ir_malformed(module, "a vector or matrix has an impossible shape");
        measure_composite(module, type);
        break;
    case SpvOpTypeCooperativeMatrixNV:
    case IR_OP_TYPE_COOPERATIVE_MATRIX:
    case IR_OP_TYPE_COOPERATIVE_VECTOR:
        type->scalars = 0;
        type->flags |= IR_OPAQUE | IR_COOPERATIVE;
        break;
    default:
        if (ir_is_composite(type))
            measure_composite(module, type);
        else
            type->flags |= IR_OPAQUE;
    }
}

struct ir_inst *ir_bool_type(struct ir_module *module)
{
    return ir_intern(module, &(struct ir_inst){.op = SpvOpTypeBool});
}

struct ir_inst *ir_uint_type(struct ir_module *module)
{
    uint32_t width_and_sign[] = {32, 0};
    return ir_intern(
        module,
        &(struct ir_inst){.op = SpvOpTypeInt, .literal_count = 2, .literals = width_and_sign});
}

struct ir_inst *ir_resized_type(struct ir_module *module, const struct ir_inst *scalar,
                                uint32_t width)
{
    bool is_integer = scalar->op == SpvOpTypeInt;
    uint32_t width_and_sign[] = {width, is_integer && scalar->literals[1]};
    return ir_intern(module, &(struct ir_inst){.op = scalar->op,
                                               .literal_count = is_integer ? 2 : 1,
                                               .literals = width_and_sign});
}

struct ir_inst *ir_vector_type(struct ir_module *module, struct ir_inst *scalar, uint32_t count)
{
    struct ir_inst key = {.op = SpvOpTypeVector,
                          .arg_count = 1,
                          .args = &scalar,
                          .literal_count = 1,
                          .literals = &count};
    return count == 1 ? scalar : ir_intern(module, &key);
}

struct ir_inst *ir_array_type(struct ir_module *module, struct ir_inst *element,
                              struct ir_inst *length)
{
    struct ir_inst *args[] = {element, length};
    return ir_intern(module, &(struct ir_inst){.op = SpvOpTypeArray, .arg_count = 2, .args = args});
}

struct ir_inst *ir_pointer_type(struct ir_module *module, uint32_t storage, struct ir_inst *pointee)
{
    return ir_intern(module, &(struct ir_inst){.op = SpvOpTypePointer,
                                               .arg_count = 1,
                                               .args = &pointee,
                                               .literal_count = 1,
                                               .literals = &storage,
                                               .layout = 1});
}

uint32_t ir_array_length(const struct ir_inst *array)
{
    uint32_t length = 0;
    return ir_constant_index(ir_arg(array, 1), &length) ? length : 0;
}

bool ir_types_match(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || a->literal_count != b->literal_count ||
        ir_member_count(a) != ir_member_count(b))
        return false;
    for (uint32_t i = 0; i < a->literal_count; i++)
        if (a->literals[i] != b->literals[i])
            return false;
    uint32_t count = a->op == SpvOpTypeStruct ? a->arg_count : ir_is_composite(a);
    for (uint32_t i = 0; i < count; i++)
        if (!ir_types_match(a->args[i], b->args[i]))
            return false;
    return true;
}

struct ir_inst *ir_strip_arrays(struct ir_inst *type)
{
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray)
        type = type->args[0];
    return type;
}

uint32_t ir_first_scalar(const struct ir_inst *type, uint32_t index)
{
    if (type->op != SpvOpTypeStruct)
        return index * type->args[0]->scalars;
    uint32_t first = 0;
    for (uint32_t i = 0; i < index; i++)
        first += type->args[i]->scalars;
    return first;
}

uint32_t ir_member_holding(const struct ir_inst *type, uint32_t *scalar)
{
    uint32_t member = 0;
    if (type->op != SpvOpTypeStruct) {
        member = *scalar / type->args[0]->scalars;
        *scalar %= type->args[0]->scalars;
        return member;
    }
    while (*scalar >= type->args[member]->scalars)
        *scalar -= type->args[member++]->scalars;
    return member;
}

uint32_t ir_first_lane(const struct ir_inst *type, uint32_t index)
{
    if ((type->flags & IR_SHARED_LANES) || index >= ir_member_count(type))
        return 0;
    if (type->op != SpvOpTypeStruct)
        return index * type->args[0]->lanes;
    uint32_t first = 0;
    for (uint32_t i = 0; i < index; i++)
        first += type->args[i]->lanes;
    return first;
}
