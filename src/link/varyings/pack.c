#include "link/varyings/pack.h"

#include "ir/build.h"
#include "ir/stages.h"
#include "link/varyings/layout.h"
#include "passes/interface/merge_stores.h"
#include "passes/interface/rewire.h"

/* By the lead's output: the slot that the side writes or reads there, or NULL. */
static const struct io_slot **find_own_slots(const struct side *side)
{
    const struct io_interface *interface = interface_of(side);
    const struct io_slot **own = IR_NEW(side->stage->shader.module->scratch, const struct io_slot *,
                                        lead_outputs(side->boundary)->slots.count);
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        if (source_of(side, slot) && io_is_needed(slot, IO_OBSERVED))
            own[source_of(side, slot)->index] = slot;
    }
    return own;
}

static uint32_t vertex_count(const struct io_slot *slot)
{
    return slot->variable->per_vertex ? ir_member_count(ir_pointee(slot->variable->inst)) : 0;
}

/* Of the side's slots in the bundle, the one with the longest per-vertex array. NULL if it has
 * none. */
static const struct io_slot *find_example(const struct bundle *bundle,
                                          const struct io_slot *const *own)
{
    const struct io_slot *example = own[bundle->varyings[bundle->size - 1]->output->index];
    for (uint32_t i = 0; i < bundle->size; i++) {
        const struct io_slot *slot =
            bundle->varyings[i] ? own[bundle->varyings[i]->output->index] : NULL;
        if (slot && (!example || vertex_count(slot) > vertex_count(example)))
            example = slot;
    }
    return example;
}

/* The side keeps RelaxedPrecision if all its slots in the bundle have it, and Invariant if any has.
 */
static uint32_t own_qualifiers(const struct bundle *bundle, const struct io_slot *const *own)
{
    const struct ir_inst *scalar = format_of_bundle(bundle).scalar;
    uint32_t relaxed = IO_RELAXED;
    uint32_t invariant = 0;
    for (uint32_t i = 0; i < bundle->size; i++) {
        const struct io_slot *output = bundle->varyings[i] ? bundle->varyings[i]->output : NULL;
        const struct io_slot *slot = output ? own[output->index] : NULL;
        if (!slot)
            continue;
        relaxed &= ir_scalar_type(output->type) == scalar ? slot->qualifiers : 0;
        invariant |= slot->qualifiers & IO_INVARIANT;
    }
    return relaxed | invariant;
}

/* NULL if the side has no slot in the bundle. */
static const struct io_variable *declare(const struct side *side, const struct bundle *bundle,
                                         const struct io_slot *const *own)
{
    struct ir_module *module = side->stage->shader.module;
    const struct io_slot *example = find_example(bundle, own);
    if (!example)
        return NULL;
    struct ir_inst *scalar = ir_scalar_type(example->type);
    if (ir_bit_width(scalar) == 32)
        scalar = ir_resized_type(module, format_of_bundle(bundle).scalar, 32);
    struct ir_inst *type = ir_vector_type(module, scalar, bundle->size);
    if (example->variable->per_vertex)
        type = ir_array_type(module, type, ir_arg(ir_pointee(example->variable->inst), 1));
    uint32_t qualifiers = class_qualifiers(*bundle->varyings[bundle->size - 1]);
    qualifiers &= ~(uint32_t)IO_OWN_TO_EACH_SIDE;
    qualifiers |= own_qualifiers(bundle, own);

    struct ir_inst *inst = ir_new_global(module, storage_of_side(side), type);
    inst->flags |= IR_LISTED;
    ir_set_name(module, inst, bundle->name);
    io_decorate(module, inst, qualifiers);
    if (bundle->component)
        ir_decorate(module, inst, SpvDecorationComponent, bundle->component);
    ir_decorate(module, inst, SpvDecorationLocation, bundle->location);
    return io_lay_out_variable(module, inst);
}

/*
 * Declares the bundles that the side uses, and puts each into `declared` at its index. Returns the
 * replacement of each of the side's old slots.
 */
static const struct io_replacement *declare_bundles(const struct side *side,
                                                    const bundle_array *bundles,
                                                    const struct io_variable **declared)
{
    struct ir_arena *scratch = side->stage->shader.module->scratch;
    const struct io_slot *const *own = find_own_slots(side);
    const struct io_slot **new_slots =
        IR_NEW(scratch, const struct io_slot *, lead_outputs(side->boundary)->slots.count);
    for (uint32_t i = 0; i < bundles->count; i++) {
        const struct bundle *bundle = &bundles->at[i];
        const struct io_variable *variable = declared[i] = declare(side, bundle, own);
        for (uint32_t j = 0; variable && j < bundle->size; j++)
            if (bundle->varyings[j])
                new_slots[bundle->varyings[j]->output->index] = &variable->slots[j];
    }
    const struct io_interface *interface = interface_of(side);
    struct io_replacement *replacements =
        IR_NEW(scratch, struct io_replacement, interface->slots.count);
    for (uint32_t i = 0; i < interface->slots.count; i++)
        if (side->sources[i])
            replacements[i].stand_in = new_slots[side->sources[i]->index];
    return replacements;
}

static void store_whole_bundles(struct ir_module *module, const struct io_variable *const *declared,
                                uint32_t count)
{
    struct ir_uses uses = ir_find_uses(module);
    for (uint32_t i = 0; i < count; i++)
        if (declared[i])
            merge_stores(module, declared[i], ir_uses_of(&uses, declared[i]->inst));
}

/* Changes only the side's own module. Returns true if a variable was replaced. */
static bool apply_layout(const struct side *side, const struct layout *layout,
                         const struct ir_uses *uses)
{
    const struct io_interface *interface = interface_of(side);
    struct ir_module *module = side->stage->shader.module;
    const struct io_variable **declared =
        IR_NEW(module->scratch, const struct io_variable *, layout->bundles.count);
    const struct io_replacement *replacements = declare_bundles(side, &layout->bundles, declared);
    bool changed = false;
    for (uint32_t i = 0; i < interface->variable_count; i++) {
        const struct io_variable *variable = &interface->variables[i];
        bool is_replaced = plan_of(layout, side, variable)->is_replaced;
        if (is_replaced)
            rewire(module, variable, ir_uses_of(uses, variable->inst),
                   &replacements[variable->slots->index]);
        if (is_replaced || !io_is_declared(variable))
            variable->inst->flags &= (uint32_t) ~(IR_LISTED | IR_PINNED);
        changed |= is_replaced;
    }
    if (changed && is_producer(side) && ir_shares_outputs(module))
        store_whole_bundles(module, declared, layout->bundles.count);
    return changed;
}

static void record_outcomes(const struct boundary *boundary, const struct layout *layout)
{
    const struct io_interface *outputs = lead_outputs(boundary);
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct variable_plan *plan =
            plan_of(layout, boundary->sides.at[0], outputs->slots.at[i]->variable);
        boundary->outcomes[i].is_replaced = plan->is_replaced;
        boundary->outcomes[i].obstacle = plan->obstacle;
    }
    for (uint32_t i = 0; i < layout->bundles.count; i++) {
        const struct bundle *bundle = &layout->bundles.at[i];
        for (uint32_t j = 0; j < bundle->size; j++) {
            if (!bundle->varyings[j])
                continue;
            struct outcome *outcome = outcome_of(boundary, bundle->varyings[j]->output);
            outcome->has_new_place = true;
            outcome->new_location = bundle->location;
            outcome->new_component = bundle->component + j;
        }
    }
}

void pack_varyings(struct linker *linker, struct boundary *boundary)
{
    struct ir_arena *scratch = &blame(linker, boundary->sides.at[0]->stage)->scratch;
    struct ir_uses *uses = IR_NEW(scratch, struct ir_uses, boundary->sides.count);
    for (uint32_t i = 0; i < boundary->sides.count; i++)
        uses[i] = ir_find_uses(boundary->sides.at[i]->stage->shader.module);
    struct layout layout = plan_layout(boundary, uses, linker->options.no_pack);
    record_outcomes(boundary, &layout);
    for (uint32_t i = 0; i < boundary->sides.count; i++)
        boundary->is_packed |= apply_layout(boundary->sides.at[i], &layout, &uses[i]);
    ir_arena_reset(scratch);
}
