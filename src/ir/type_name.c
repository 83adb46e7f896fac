#include "ir/type_name.h"

#include "ir/types.h"

static const char *scalar_name(struct ir_arena *arena, const struct ir_inst *scalar, bool as_prefix)
{
    static const char *const full[] = {"float", "uint", "int"};
    static const char *const letters[] = {"f", "u", "i"};
    uint32_t width = ir_bit_width(scalar);
    if (!width)
        return as_prefix ? "b" : "bool";
    uint32_t kind = scalar->op == SpvOpTypeFloat ? 0 : scalar->literals[1] ? 2 : 1;
    if (kind == 0 && width == 64)
        return as_prefix ? "d" : "double";
    if (width == 32)
        return as_prefix ? (kind == 0 ? "" : letters[kind]) : full[kind];
    return as_prefix ? ir_format(arena, "%s%u", letters[kind], width)
                     : ir_format(arena, "%s%u_t", full[kind], width);
}

const char *ir_type_name(struct ir_arena *arena, const struct ir_inst *type)
{
    switch (type->op) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return scalar_name(arena, type, false);
    case SpvOpTypeVector:
        return ir_format(arena, "%svec%u", scalar_name(arena, type->args[0], true),
                         type->literals[0]);
    case SpvOpTypeMatrix:
        return ir_format(arena, "%smat%ux%u", scalar_name(arena, type->args[0]->args[0], true),
                         type->literals[0], ir_member_count(type->args[0]));
    case SpvOpTypeArray:
        return ir_format(arena, "%s[%u]", ir_type_name(arena, type->args[0]),
                         ir_member_count(type));
    case SpvOpTypeStruct:
        return "a struct";
    default:
        return type->op == SpvOpTypePointer ? "a pointer" : "an opaque type";
    }
}
