#include "link/varyings/layout.h"

#include "passes/interface/rewire.h"

/* More than any device has. An interface that goes beyond stays as it is. */
enum {
    MAX_LOCATIONS = 256
};

static enum io_obstacle obstacle_of_slot(const struct io_slot *slot)
{
    if (slot->builtin != IR_NONE || slot->location >= MAX_LOCATIONS)
        return IO_UNUSUAL;
    if (io_slot_width(slot) != 1)
        return IO_64_BIT;
    if (slot->qualifiers & IO_SAMPLE)
        return IO_PER_SAMPLE;
    return slot->qualifiers & IO_VERTEX_OR_STREAM ? IO_PER_VERTEX_OR_STREAM : IO_FREE;
}

/* Looks at one side of the interface only. `uses` may be NULL. */
static enum io_obstacle obstacle_to_packing(const struct ir_module *module,
                                            const struct io_variable *variable,
                                            const struct ir_variable_uses *uses)
{
    enum io_obstacle obstacle = IO_FREE;
    for (uint32_t i = 0; i < variable->slot_count && !obstacle; i++)
        obstacle = variable->slots[i].qualifiers & IO_HAS_OFFSET && variable->fixed
                       ? IO_CAPTURED
                       : obstacle_of_slot(&variable->slots[i]);
    if (!obstacle && variable->fixed)
        obstacle = IO_KEPT;
    return obstacle ? obstacle : obstacle_to_rewiring(module, variable, uses);
}

struct planner {
    const struct boundary *boundary;
    const struct side *lead;
    struct ir_arena *scratch;
    struct layout layout;
    struct varying *live; /* by the lead's output. `input` is NULL where no consumer reads it. */
};

static struct variable_plan *find_obstacles(const struct side *side, const struct ir_uses *uses)
{
    const struct ir_module *module = side->stage->shader.module;
    const struct io_interface *interface = interface_of(side);
    struct variable_plan *plans =
        IR_NEW(module->scratch, struct variable_plan, interface->variable_count);
    for (uint32_t i = 0; i < interface->variable_count; i++) {
        const struct io_variable *variable = &interface->variables[i];
        plans[i].obstacle = obstacle_to_packing(module, variable, ir_uses_of(uses, variable->inst));
        plans[i].is_replaced = io_is_declared(variable) && !plans[i].obstacle;
    }
    return plans;
}

static struct variable_plan *plan_of_output(const struct planner *planner,
                                            const struct io_slot *output)
{
    return plan_of(&planner->layout, planner->lead, output->variable);
}

/* Keeps both variables. One that has no obstacle takes the other's. `source` may be NULL. */
static void keep_both(struct variable_plan *own, struct variable_plan *source)
{
    own->is_replaced = false;
    if (!source)
        return;
    source->is_replaced = false;
    own->obstacle = own->obstacle ? own->obstacle : source->obstacle;
    source->obstacle = source->obstacle ? source->obstacle : own->obstacle;
}

/* Returns true if a variable that was to be replaced now stays. */
static bool agree_with_lead(const struct planner *planner, const struct side *side)
{
    const struct io_interface *interface = interface_of(side);
    bool changed = false;
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        const struct io_slot *output = source_of(side, slot);
        struct variable_plan *own = plan_of(&planner->layout, side, slot->variable);
        struct variable_plan *source = output ? plan_of_output(planner, output) : NULL;
        if (!io_is_declared(slot->variable) ||
            (output && own->is_replaced && source->is_replaced &&
             !((slot->qualifiers ^ output->qualifiers) & IO_PER_PRIMITIVE)))
            continue;
        changed |= own->is_replaced || (source && source->is_replaced);
        keep_both(own, source);
    }
    return changed;
}

/* A variable is replaced only if every variable that it is connected to is replaced too. */
static void agree_on_replacements(const struct planner *planner)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < planner->boundary->sides.count; i++)
            changed |= agree_with_lead(planner, planner->boundary->sides.at[i]);
    }
}

static void add_live_varyings(const struct planner *planner, const struct stage *consumer)
{
    const struct io_interface *inputs = &consumer->shader.inputs;
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        struct varying varying = varying_into(consumer, inputs->slots.at[i]);
        if (varying.output && io_is_needed(varying.input, IO_OBSERVED) &&
            io_is_needed(varying.output, IO_OBSERVED))
            planner->live[varying.output->index] = varying;
    }
}

/* What is left of the vector that starts at `first`, at its own location. */
static struct bundle trim_vector(const struct planner *planner, const struct io_slot *first,
                                 bool keeps_components)
{
    struct bundle bundle = {.location = first->location, .component = first->component};
    for (uint32_t lane = 0; lane < ir_vector_size(first->type); lane++) {
        const struct varying *varying = &planner->live[first->index + lane];
        if (!varying->input)
            continue;
        if (keeps_components)
            bundle.size = lane;
        bundle.varyings[bundle.size++] = varying;
    }
    return bundle;
}

static bundle_array trim_vectors(const struct planner *planner, bool keeps_components)
{
    const struct io_interface *outputs = interface_of(planner->lead);
    bundle_array bundles = {0};
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *output = outputs->slots.at[i];
        if (!plan_of_output(planner, output)->is_replaced || output->lane != 0)
            continue;
        struct bundle bundle = trim_vector(planner, output, keeps_components);
        if (bundle.size)
            IR_PUSH(planner->scratch, bundles, bundle);
    }
    return bundles;
}

/* Trimming alone gains nothing from replacing a variable that has no dead component. */
static void keep_whole_variables(const struct planner *planner, bool keeps_components)
{
    const struct io_interface *outputs = interface_of(planner->lead);
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        const struct io_variable *output = &outputs->variables[i];
        struct variable_plan *plan = plan_of(&planner->layout, planner->lead, output);
        uint32_t left = 0;
        for (uint32_t j = 0; plan->is_replaced && j < output->slot_count;
             j += ir_vector_size(output->slots[j].type))
            left += trim_vector(planner, &output->slots[j], keeps_components).size;
        plan->is_replaced &= left != output->slot_count;
    }
    agree_on_replacements(planner);
}

/* The fullest bundle that has `size` components free, or else the emptiest one. */
static struct bundle *choose_bundle(struct bundle *bundles, uint32_t count, uint32_t size)
{
    struct bundle *fullest = NULL;
    struct bundle *emptiest = bundles;
    for (struct bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        if (bundle->size + size <= IR_MAX_VECTOR && (!fullest || bundle->size > fullest->size))
            fullest = bundle;
        if (bundle->size < emptiest->size)
            emptiest = bundle;
    }
    return fullest ? fullest : emptiest;
}

static void place_vector(struct bundle *bundles, uint32_t count, const struct bundle *vector)
{
    for (uint32_t lane = 0; lane < vector->size;) {
        struct bundle *bundle = choose_bundle(bundles, count, vector->size - lane);
        while (lane < vector->size && bundle->size < IR_MAX_VECTOR)
            bundle->varyings[bundle->size++] = vector->varyings[lane++];
    }
}

/* Packs the class of vector `first`, the largest vectors first, and marks them as done. */
static void pack_class(struct ir_arena *scratch, const bundle_array *vectors, uint32_t first,
                       bool *done, bundle_array *packed)
{
    struct varying example = *vectors->at[first].varyings[0];
    uint32_t start = packed->count;
    uint32_t components = 0;
    for (uint32_t i = first; i < vectors->count; i++)
        components += same_class(example, *vectors->at[i].varyings[0]) ? vectors->at[i].size : 0;
    for (uint32_t i = 0; i < components; i += IR_MAX_VECTOR)
        IR_PUSH(scratch, *packed, (struct bundle){0});
    for (uint32_t size = IR_MAX_VECTOR; size > 0 && packed->count > start; size--) {
        for (uint32_t i = first; i < vectors->count; i++) {
            if (vectors->at[i].size == size && same_class(example, *vectors->at[i].varyings[0])) {
                place_vector(packed->at + start, packed->count - start, &vectors->at[i]);
                done[i] = true;
            }
        }
    }
}

static bool is_patch(const struct io_slot *slot)
{
    return slot->qualifiers & IO_PATCH;
}

struct occupancy {
    bool taken[MAX_LOCATIONS]; /* by a variable that stays */
    uint32_t highest[2];       /* per vertex and per patch, which devices limit separately */
};

static void note_occupancy(struct occupancy *occupancy, const struct layout *layout,
                           const struct side *side)
{
    const struct io_interface *interface = interface_of(side);
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        if (slot->builtin != IR_NONE || slot->location >= MAX_LOCATIONS)
            continue;
        occupancy->taken[slot->location] |=
            io_is_declared(slot->variable) && !plan_of(layout, side, slot->variable)->is_replaced;
        if (slot->location > occupancy->highest[is_patch(slot)])
            occupancy->highest[is_patch(slot)] = slot->location;
    }
}

static uint32_t count_own_locations(const bundle_array *vectors, const struct occupancy *occupancy)
{
    bool seen[2][MAX_LOCATIONS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < vectors->count; i++) {
        const struct bundle *vector = &vectors->at[i];
        bool *counted = &seen[is_patch(vector->varyings[0]->input)][vector->location];
        count += !*counted && !occupancy->taken[vector->location];
        *counted = true;
    }
    return count;
}

/* Returns false if packing saves no location, or would raise the highest one. */
static bool pack(const struct planner *planner, const bundle_array *vectors, bundle_array *packed)
{
    struct occupancy occupancy = {0};
    for (uint32_t i = 0; i < planner->boundary->sides.count; i++)
        note_occupancy(&occupancy, &planner->layout, planner->boundary->sides.at[i]);

    /* Of the per-patch and per-vertex varyings, those with the lower highest location go first. */
    bool patch_first = occupancy.highest[true] < occupancy.highest[false];
    bool *done = IR_NEW(planner->scratch, bool, vectors->count);
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < vectors->count; i++)
            if (!done[i] && (round || is_patch(vectors->at[i].varyings[0]->input) == patch_first))
                pack_class(planner->scratch, vectors, i, done, packed);

    for (uint32_t i = 0, location = 0; i < packed->count; i++, location++) {
        uint32_t highest = occupancy.highest[is_patch(packed->at[i].varyings[0]->input)];
        while (location <= highest && occupancy.taken[location])
            location++;
        if (location > highest)
            return false;
        packed->at[i].location = location;
    }
    return packed->count < count_own_locations(vectors, &occupancy);
}

/* A bundle that carries just one variable keeps its name, if both stages agree on it. */
static const char *name_for(const struct planner *planner, const struct bundle *bundle)
{
    struct ir_arena *scratch = planner->scratch;
    const struct varying *last = bundle->varyings[bundle->size - 1];
    const struct io_variable *input = last->input->variable;
    const char *name = ir_name(scratch, input->inst, IR_NONE);
    const char *other = ir_name(scratch, last->output->variable->inst, IR_NONE);
    uint32_t carried = 0;
    uint32_t needed = 0;
    bool is_alone = input->type == last->input->type;
    for (uint32_t i = 0; i < bundle->size; i++) {
        is_alone &= !bundle->varyings[i] || bundle->varyings[i]->input->variable == input;
        carried += bundle->varyings[i] != NULL;
    }
    for (uint32_t i = 0; i < input->slot_count; i++)
        needed += input->needed[IO_OBSERVED][i];
    if (is_alone && carried == needed && name && other && strcmp(name, other) == 0)
        return name;
    return ir_format(scratch, "%s_%s%u%s", spvlto_stage_name(planner->lead->stage->kind),
                     is_patch(last->input) ? "patch_" : "", bundle->location,
                     bundle->component ? ir_format(scratch, "_%u", bundle->component) : "");
}

static bundle_array plan_bundles(const struct planner *planner, bool no_pack)
{
    bundle_array vectors = trim_vectors(planner, false);
    bundle_array packed = {0};
    if (!no_pack && pack(planner, &vectors, &packed))
        return packed;
    keep_whole_variables(planner, no_pack);
    return trim_vectors(planner, no_pack);
}

struct layout plan_layout(const struct boundary *boundary, const struct ir_uses *uses, bool no_pack)
{
    const struct side *lead = boundary->sides.at[0];
    struct ir_arena *scratch = lead->stage->shader.module->scratch;
    struct planner planner = {
        boundary, lead, scratch,
        .layout.variables = IR_NEW(scratch, struct variable_plan *, boundary->sides.count),
        .live = IR_NEW(scratch, struct varying, interface_of(lead)->slots.count)};
    for (uint32_t i = 0; i < boundary->sides.count; i++)
        planner.layout.variables[i] = find_obstacles(boundary->sides.at[i], &uses[i]);
    for (uint32_t i = boundary->producer_count; i < boundary->sides.count; i++)
        add_live_varyings(&planner, boundary->sides.at[i]->stage);
    agree_on_replacements(&planner);

    bundle_array bundles = plan_bundles(&planner, no_pack);
    for (uint32_t i = 0; i < bundles.count; i++)
        bundles.at[i].name = name_for(&planner, &bundles.at[i]);
    planner.layout.bundles = bundles;
    return planner.layout;
}
