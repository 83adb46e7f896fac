#include "link/specialization.h"

#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/numeric/floats.h"
#include "ir/type_name.h"
#include "ir/types.h"
#include "link/specialization_info.h"

enum {
    SIZE_OF_VK_BOOL32 = 4
};

/* By id. Globals follow their operands, so one walk from the end finds them all. */
static const bool *find_what_sizes_types(struct ir_module *module)
{
    bool *sizes_a_type = IR_TABLE(module, bool);
    for (uint32_t i = module->globals.count; i-- > 0;) {
        const struct ir_inst *global = module->globals.at[i];
        if (ir_is_type(global) || sizes_a_type[global->id])
            for (uint32_t j = 0; j < global->arg_count; j++)
                sizes_a_type[ir_arg(global, j)->id] = true;
    }
    return sizes_a_type;
}

struct specialization list_spec_constants(struct ir_module *module)
{
    const bool *sizes_a_type = find_what_sizes_types(module);
    IR_ARRAY(struct spec_constant) constants = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const struct ir_inst *global = module->globals.at[i];
        if (!ir_has_trait(global, OP_TAKES_SPEC_ID))
            continue;
        struct spec_constant constant = {global->type, ir_name(module->arena, global, IR_NONE),
                                         ir_decoration(global, IR_NONE, SpvDecorationSpecId),
                                         sizes_a_type[global->id]};
        IR_PUSH(module->arena, constants, constant);
    }
    ir_arena_reset(module->scratch);
    return (struct specialization){constants.at,
                                   IR_NEW(module->arena, struct ir_spec_value, constants.count),
                                   constants.count};
}

bool gives_constants(const spvlto_stage *given)
{
    return given->specialize_count || given->specialization_info;
}

bool encode_float(const spvlto_constant *given, uint32_t width, uint64_t *bits)
{
    if (given->type == SPVLTO_CONSTANT_BOOLEAN)
        return false;
    double value =
        given->type == SPVLTO_CONSTANT_REAL ? given->value.real : (double)given->value.integer;
    return ir_round_float(value, width, bits);
}

bool fits_integer(const spvlto_constant *given, uint32_t width, bool is_signed)
{
    if (given->type != SPVLTO_CONSTANT_INTEGER)
        return false;
    int64_t value = given->value.integer;
    return is_signed ? ir_sign_extend((uint64_t)value, width) == value
                     : value >= 0 && ir_truncate((uint64_t)value, width) == (uint64_t)value;
}

struct assigner {
    struct ir_context *context;
    const struct specialization *earlier;
    struct ir_spec_value *values;
    bool *is_assigned; /* by this stage, and not by spvlto_parse() */
    /* How the caller selects the constant whose turn it is. */
    const char *name;
    uint32_t id;
};

static _Noreturn void refuse(const struct assigner *assigner, const char *why)
{
    struct ir_arena *scratch = &assigner->context->scratch;
    const char *which = assigner->name ? ir_format(scratch, "\"%s\"", assigner->name)
                                       : ir_format(scratch, "%u", assigner->id);
    ir_fail(assigner->context, SPVLTO_ERROR_SPECIALIZATION, SPVLTO_NO_WORD,
            "cannot bake specialization constant %s: %s", which, why);
}

static uint64_t encode(const struct assigner *assigner, const spvlto_constant *given,
                       const struct ir_inst *type)
{
    struct ir_arena *scratch = &assigner->context->scratch;
    uint32_t width = ir_bit_width(type);
    uint64_t bits = 0;
    if (type->op == SpvOpTypeFloat) {
        if (given->type == SPVLTO_CONSTANT_BOOLEAN)
            refuse(assigner, "it is a float, so give a number");
        if (!encode_float(given, width, &bits))
            refuse(assigner, ir_format(scratch, "the value does not fit a %u-bit float", width));
        return bits;
    }
    if (given->type == SPVLTO_CONSTANT_BOOLEAN && !width)
        return given->value.boolean;
    if (!fits_integer(given, width ? width : 1, width && type->literals[1]))
        refuse(assigner, ir_format(scratch, "the value does not fit its type, %s",
                                   ir_type_name(scratch, type)));
    return ir_truncate((uint64_t)given->value.integer, width ? width : 1);
}

static uint64_t encode_mapped(const struct assigner *assigner, const struct mapped_value *given,
                              const struct ir_inst *type)
{
    uint32_t width = ir_bit_width(type);
    uint32_t size = width ? width / 8 : SIZE_OF_VK_BOOL32;
    struct ir_arena *scratch = &assigner->context->scratch;
    if (given->size != size)
        refuse(assigner, ir_format(scratch, "its type, %s, needs a map entry of %u bytes",
                                   ir_type_name(scratch, type), size));
    return width ? given->bits : given->bits != 0;
}

static void assign(struct assigner *assigner, uint32_t index, uint64_t bits)
{
    struct ir_spec_value *value = &assigner->values[index];
    if (assigner->is_assigned[index])
        refuse(assigner, "it is given twice, such as both by name and by id; keep one");
    if (!ir_can_invent(assigner->earlier->constants[index].type))
        refuse(assigner, "the module cannot have constants of its type");
    if (value->is_given && value->bits != bits)
        refuse(assigner, "spvlto_parse() has baked another value");
    *value = (struct ir_spec_value){bits, true};
    assigner->is_assigned[index] = true;
}

static bool has_id(const struct spec_constant *constant, uint32_t id)
{
    return constant->id == id && id != IR_NONE;
}

/* Returns false if the module has no constant with that SpecId. */
static bool assign_by_id(struct assigner *assigner, const spvlto_constant *given, uint32_t id,
                         bool *is_selected)
{
    bool is_found = false;
    for (uint32_t i = 0; i < assigner->earlier->count; i++) {
        const struct spec_constant *constant = &assigner->earlier->constants[i];
        if (has_id(constant, id) && !is_selected[i])
            assign(assigner, i, encode(assigner, given, constant->type));
        is_selected[i] |= has_id(constant, id);
        is_found |= has_id(constant, id);
    }
    return is_found;
}

/* A name selects all the constants that share its SpecId. */
static void assign_constant(struct assigner *assigner, const spvlto_constant *given)
{
    const struct specialization *all = assigner->earlier;
    bool *is_selected = IR_NEW(&assigner->context->scratch, bool, all->count);
    assigner->name = given->name;
    assigner->id = given->id;
    bool is_found = !given->name && assign_by_id(assigner, given, given->id, is_selected);
    for (uint32_t i = 0; i < all->count && given->name; i++)
        if (all->constants[i].name && strcmp(all->constants[i].name, given->name) == 0)
            is_found |= assign_by_id(assigner, given, all->constants[i].id, is_selected);
    if (!is_found)
        refuse(assigner, given->name
                             ? "the module has none of that name; if it has no names, give the id"
                             : "the module has none with that id");
    ir_arena_reset(&assigner->context->scratch);
}

static void assign_mapped(struct assigner *assigner, const struct mapped_value *given)
{
    assigner->name = NULL;
    assigner->id = given->id;
    for (uint32_t i = 0; i < assigner->earlier->count; i++)
        if (has_id(&assigner->earlier->constants[i], given->id))
            assign(assigner, i,
                   encode_mapped(assigner, given, assigner->earlier->constants[i].type));
}

void add_values(struct ir_context *context, struct specialization *specialization,
                const spvlto_stage *given)
{
    uint32_t count = specialization->count;
    struct assigner assigner = {context, specialization,
                                IR_NEW(&context->lasting, struct ir_spec_value, count),
                                .is_assigned = IR_NEW(&context->lasting, bool, count)};
    for (uint32_t i = 0; i < count; i++)
        assigner.values[i] = specialization->values[i];
    for (size_t i = 0; i < given->specialize_count; i++)
        assign_constant(&assigner, &given->specialize[i]);
    mapped_value_array mapped = read_specialization_info(context, given->specialization_info);
    for (uint32_t i = 0; i < mapped.count; i++)
        assign_mapped(&assigner, &mapped.at[i]);
    specialization->values = assigner.values;
    ir_arena_reset(&context->scratch);
}

bool asks_to_bake(struct ir_context *context, const spvlto_stage *given,
                  const struct ir_binary *binary)
{
    mapped_value_array mapped = read_specialization_info(context, given->specialization_info);
    IR_EACH_ENCODED (inst, binary) {
        if (ir_opcode(inst) != SpvOpDecorate || ir_word_at(inst, 2) != SpvDecorationSpecId)
            continue;
        for (uint32_t i = 0; i < mapped.count; i++)
            if (mapped.at[i].id == ir_word_at(inst, 3))
                return true;
    }
    return given->specialize_count > 0;
}
