#include "ir/binary/bake.h"

#include "ir/constants.h"
#include "ir/evaluate.h"
#include "ir/notes.h"
#include "ir/numeric/floats.h"
#include "ir/type_name.h"
#include "ir/types.h"

static _Noreturn void refuse(const struct ir_module *module, const spvlto_constant *given,
                             const char *why)
{
    const char *which = given->name ? ir_format(module->scratch, "\"%s\"", given->name)
                                    : ir_format(module->scratch, "%u", given->id);
    ir_fail(module->context, SPVLTO_ERROR_SPECIALIZATION, SPVLTO_NO_WORD,
            "cannot bake specialization constant %s: %s", which, why);
}

bool ir_encode_float(const spvlto_constant *given, uint32_t width, uint64_t *bits)
{
    if (given->type == SPVLTO_CONSTANT_BOOLEAN)
        return false;
    double value =
        given->type == SPVLTO_CONSTANT_REAL ? given->value.real : (double)given->value.integer;
    return ir_round_float(value, width, bits);
}

bool ir_fits_integer(const spvlto_constant *given, uint32_t width, bool is_signed)
{
    if (given->type != SPVLTO_CONSTANT_INTEGER)
        return false;
    int64_t value = given->value.integer;
    return is_signed ? ir_sign_extend((uint64_t)value, width) == value
                     : value >= 0 && ir_truncate((uint64_t)value, width) == (uint64_t)value;
}

static uint64_t encode_float(const struct ir_module *module, const spvlto_constant *given,
                             uint32_t width)
{
    if (given->type == SPVLTO_CONSTANT_BOOLEAN)
        refuse(module, given, "it is a float, so give a number");
    uint64_t bits = 0;
    if (!ir_encode_float(given, width, &bits))
        refuse(module, given,
               ir_format(module->scratch, "the value does not fit a %u-bit float", width));
    return bits;
}

static uint64_t encode(const struct ir_module *module, const spvlto_constant *given,
                       const struct ir_inst *type)
{
    uint32_t width = ir_bit_width(type);
    if (type->op == SpvOpTypeFloat)
        return encode_float(module, given, width);
    if (given->type == SPVLTO_CONSTANT_BOOLEAN && !width)
        return given->value.boolean;
    if (!ir_fits_integer(given, width ? width : 1, width && type->literals[1]))
        refuse(module, given,
               ir_format(module->scratch, "the value does not fit its type, %s",
                         ir_type_name(module->scratch, type)));
    return (uint64_t)given->value.integer;
}

void ir_select_constant(struct ir_module *module, struct ir_baker *baker, const char *name,
                        uint32_t id)
{
    for (size_t i = 0; i < baker->constants.count; i++) {
        const spvlto_constant *given = &baker->constants.at[i];
        if (given->name ? name && strcmp(name, given->name) == 0 : given->id == id)
            IR_PUSH(module->scratch, baker->selections, ((struct ir_selection){i, id}));
    }
}

static struct ir_inst *bake_given(struct ir_module *module, const struct ir_baker *baker,
                                  struct ir_inst *global)
{
    uint32_t id = ir_decoration(global, IR_NONE, SpvDecorationSpecId);
    const spvlto_constant *chosen = NULL;
    struct ir_inst *baked = NULL;
    for (uint32_t i = 0; i < baker->selections.count; i++) {
        struct ir_selection selection = baker->selections.at[i];
        const spvlto_constant *given = &baker->constants.at[selection.index];
        if (selection.id != id || given == chosen)
            continue;
        bool repeats = chosen && chosen < baker->constants.at + baker->constants.repeatable;
        if (chosen && !repeats)
            refuse(module, given, "it is given both by name and by id, or by two names; keep one");
        if (!ir_can_invent(global->type))
            refuse(module, given, "the module cannot have constants of its type");
        struct ir_inst *value =
            ir_scalar_constant(module, global->type, encode(module, given, global->type));
        if (repeats && value != baked)
            refuse(module, given, "spvlto_parse() has baked another value");
        baked = value;
        baker->used[selection.index] = true;
        chosen = given;
    }
    return baked;
}

/* An operation on vectors stays, and the driver evaluates it. */
static struct ir_inst *bake_operation(struct ir_module *module, const struct ir_inst *global)
{
    struct ir_inst *value = global->arg_count ? ir_arg(global, 0) : NULL;
    if (!value || global->arg_count > 3 || !ir_can_invent(global->type) ||
        (value->type->flags & IR_COOPERATIVE))
        return NULL;
    if (global->literals[0] == SpvOpCompositeExtract) {
        for (uint32_t i = 1; i < global->literal_count; i++)
            value = ir_constant_part(module, value, global->literals[i]);
        return value;
    }
    struct ir_evaluation evaluation = {global->literals[0], value->type,
                                       .result_type = global->type};
    for (uint32_t i = 0; i < global->arg_count; i++)
        if (ir_arg(global, i)->type->depth ||
            !ir_constant_bits(ir_arg(global, i), 0, &evaluation.operands[i]))
            return NULL;
    return ir_evaluate(&evaluation) ? ir_scalar_constant(module, global->type, evaluation.result)
                                    : NULL;
}

struct ir_inst *ir_bake(struct ir_module *module, const struct ir_baker *baker,
                        struct ir_inst *global)
{
    if (!ir_is_spec_constant(global))
        return NULL;
    if (ir_has_trait(global, OP_TAKES_SPEC_ID))
        return bake_given(module, baker, global);
    for (uint32_t i = 0; i < global->arg_count; i++)
        if (!ir_is_constant(ir_arg(global, i)))
            return NULL;
    if (global->op == SpvOpSpecConstantOp)
        return bake_operation(module, global);
    /* It may be the WorkgroupSize, and so keeps its identity. */
    ir_set_opcode(global, SpvOpConstantComposite);
    return NULL;
}

void ir_check_baked(const struct ir_module *module, const struct ir_baker *baker)
{
    for (size_t i = 0; i < baker->constants.count; i++)
        if (!baker->used[i])
            refuse(module, &baker->constants.at[i],
                   baker->constants.at[i].name
                       ? "the module has none of that name; if it has no names, give the id"
                       : "the module has none with that id");
}
