#include "passes/output_values.h"

#include "ir/constants.h"
#include "ir/effects.h"
#include "liveness/access.h"

enum {
    MAX_TRACE_STEPS = 64
};

/* IR_NONE past the end of an array. */
static uint32_t scalar_of_part(const struct ir_module *module, const struct ir_inst *inst,
                               const struct ir_inst *type)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < inst->literal_count; i++) {
        const struct ir_inst *member = ir_member_type(module, type, inst->literals[i]);
        if (inst->literals[i] >= ir_member_count(type))
            return IR_NONE;
        first += ir_first_scalar(type, inst->literals[i]);
        type = member;
    }
    return first;
}

static bool enter_operand(struct written_scalar *scalar, uint32_t index)
{
    const struct ir_inst *composite = scalar->value;
    for (uint32_t i = 0; i < composite->arg_count; i++) {
        struct ir_inst *part = ir_arg(composite, i);
        if (index < part->type->scalars) {
            scalar->value = part;
            scalar->index = index;
            return true;
        }
        index -= part->type->scalars;
    }
    return false;
}

static bool same_scalar(const struct written_scalar *a, const struct written_scalar *b)
{
    return a->value == b->value && a->index == b->index;
}

static void trace(const struct ir_module *module, struct written_scalar *scalar, int *steps_left);

/* Of a phi or a select: the choice does not matter where every operand has the same scalar. */
static bool skip_choice(const struct ir_module *module, struct written_scalar *scalar,
                        int *steps_left)
{
    const struct ir_inst *choice = scalar->value;
    struct written_scalar common = {0};
    for (uint32_t i = choice->op == SpvOpSelect; i < choice->arg_count; i++) {
        struct written_scalar option = *scalar;
        option.value = ir_arg(choice, i);
        trace(module, &option, steps_left);
        if (common.value && !same_scalar(&common, &option))
            return false;
        common = option;
    }
    if (common.value)
        *scalar = common;
    return common.value != NULL;
}

/* Looks through one instruction that only passes scalars on. */
static bool step_back(const struct ir_module *module, struct written_scalar *scalar,
                      int *steps_left)
{
    const struct ir_inst *inst = scalar->value;
    uint32_t first = 0;
    switch (inst->op) {
    case SpvOpConstantComposite:
    case SpvOpCompositeConstruct:
        return enter_operand(scalar, scalar->index);
    case SpvOpVectorShuffle:
        return scalar->index < inst->literal_count &&
               enter_operand(scalar, inst->literals[scalar->index]);
    case SpvOpCompositeExtract:
        first = scalar_of_part(module, inst, ir_arg(inst, 0)->type);
        if (!ir_arg(inst, 0)->type->scalars || first == IR_NONE)
            return false;
        scalar->value = ir_arg(inst, 0);
        scalar->index += first;
        return true;
    case SpvOpCompositeInsert:
        first = scalar_of_part(module, inst, inst->type);
        if (first == IR_NONE)
            return false;
        if (scalar->index - first < ir_arg(inst, 0)->type->scalars)
            return enter_operand(scalar, scalar->index - first);
        scalar->value = ir_arg(inst, 1);
        return true;
    case SpvOpPhi:
    case SpvOpSelect:
        return skip_choice(module, scalar, steps_left);
    default:
        return false;
    }
}

static void trace(const struct ir_module *module, struct written_scalar *scalar, int *steps_left)
{
    while (--*steps_left >= 0 && step_back(module, scalar, steps_left)) {
    }
}

static void record_store(struct ir_module *module, const struct io_variable *variable,
                         struct output_value *values, struct ir_inst *store, uint32_t stretch)
{
    struct io_access access;
    bool is_plain =
        io_locate(module, variable, store, &access) && !access.dynamic_lane && !access.all_vertices;
    for (uint32_t i = 0; !is_plain && i < variable->slot_count; i++)
        values[i].is_known = false;
    for (uint32_t i = 0; is_plain && i < access.type->scalars; i++) {
        struct written_scalar *scalar = IR_NEW(module->scratch, struct written_scalar, 1);
        *scalar = (struct written_scalar){
            ir_arg(store, 1), i, store, i, access.vertex, stretch, values[access.first + i].last};
        trace(module, scalar, &(int){MAX_TRACE_STEPS});
        values[access.first + i].last = scalar;
    }
}

/* By id, for stores. */
static uint32_t *number_stretches(struct ir_module *module)
{
    uint32_t *stretches = IR_TABLE(module, uint32_t);
    uint32_t stretch = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                if (inst->op == SpvOpStore)
                    stretches[inst->id] = stretch;
                else
                    stretch += inst->effect >= IR_WRITES;
            }
        }
    }
    return stretches;
}

struct output_value *find_output_values(const struct shader *shader)
{
    struct ir_module *module = shader->module;
    struct ir_uses uses = ir_find_uses(module);
    const uint32_t *stretches = number_stretches(module);
    struct output_value *all =
        IR_NEW(module->scratch, struct output_value, shader->outputs.slots.count);
    struct output_value *values = all;
    for (uint32_t i = 0; i < shader->outputs.variable_count; i++) {
        const struct io_variable *variable = &shader->outputs.variables[i];
        const struct ir_variable_uses *own = ir_uses_of(&uses, variable->inst);
        for (uint32_t j = 0; j < variable->slot_count; j++)
            values[j].is_known = !variable->inst->arg_count && !(own && own->escapes);
        for (uint32_t j = 0; own && j < own->accesses.count; j++)
            if (own->accesses.at[j]->op == SpvOpStore)
                record_store(module, variable, values, own->accesses.at[j],
                             stretches[own->accesses.at[j]->id]);
        values += variable->slot_count;
    }
    return all;
}

struct ir_inst *constant_of_output(struct ir_module *module, const struct io_slot *slot,
                                   const struct output_value *value)
{
    struct ir_inst *type = ir_scalar_type(slot->type);
    struct ir_inst *constant = NULL;
    if (!value->is_known || !ir_can_invent(type) || !ir_bit_width(type))
        return NULL;
    for (const struct written_scalar *scalar = value->last; scalar; scalar = scalar->earlier) {
        struct ir_inst *stored =
            scalar->value->op == SpvOpConstantNull ? ir_zero(module, type) : scalar->value;
        if (ir_is_undef(stored))
            continue;
        if (stored->op != SpvOpConstant || (constant && stored != constant))
            return NULL;
        constant = stored;
    }
    return constant ? constant : ir_zero(module, type);
}

const struct written_scalar *only_scalar_of_output(const struct output_value *value)
{
    for (const struct written_scalar *scalar = value->last; scalar; scalar = scalar->earlier)
        if (!same_scalar(scalar, value->last))
            return NULL;
    return value->is_known ? value->last : NULL;
}

static bool stores_match(const struct output_value *a, const struct output_value *b, bool by_value)
{
    const struct written_scalar *x = a->last;
    const struct written_scalar *y = b->last;
    while (x && y && x->vertex == y->vertex && x->stretch == y->stretch &&
           (!by_value || same_scalar(x, y))) {
        x = x->earlier;
        y = y->earlier;
    }
    return a->is_known && b->is_known && !x && !y;
}

bool outputs_are_stored_together(const struct output_value *a, const struct output_value *b)
{
    return stores_match(a, b, false);
}

bool outputs_are_equal(const struct output_value *a, const struct output_value *b)
{
    return stores_match(a, b, true);
}
