#include "liveness/output_values.h"

#include "analysis/scalars.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "liveness/access.h"

static bool same_scalar(const struct written_scalar *a, const struct written_scalar *b)
{
    return a->value == b->value && a->index == b->index;
}

static void record_store(struct ir_module *module, const struct io_variable *variable,
                         struct output_value *values, struct ir_inst *store, uint32_t sequence)
{
    struct io_access access;
    bool is_plain =
        io_locate(module, variable, store, &access) && !access.dynamic_lane && !access.all_vertices;
    for (uint32_t i = 0; !is_plain && i < variable->slot_count; i++)
        values[i].is_known = false;
    for (uint32_t i = 0; is_plain && i < access.type->scalars; i++) {
        struct written_scalar *scalar = IR_NEW(module->scratch, struct written_scalar, 1);
        struct scalar source = source_of_scalar(module, (struct scalar){ir_arg(store, 1), i});
        *scalar = (struct written_scalar){source.value,
                                          source.index,
                                          store,
                                          i,
                                          access.vertex,
                                          sequence,
                                          values[access.first + i].last};
        values[access.first + i].last = scalar;
    }
}

/* By id, for stores. */
static uint32_t *number_store_sequences(struct ir_module *module)
{
    uint32_t *sequences = IR_TABLE(module, uint32_t);
    uint32_t sequence = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IR_EACH_BLOCK (block, module->functions.at[i]) {
            IR_EACH_INST (inst, block) {
                if (inst->op == SpvOpStore)
                    sequences[inst->id] = sequence;
                else
                    sequence += ir_has_side_effect(inst);
            }
        }
    }
    return sequences;
}

struct output_value *find_output_values(const struct shader *shader)
{
    struct ir_module *module = shader->module;
    struct ir_uses uses = ir_find_uses(module);
    const uint32_t *sequences = number_store_sequences(module);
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
                             sequences[own->accesses.at[j]->id]);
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
    while (x && y && x->vertex == y->vertex && x->sequence == y->sequence &&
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
