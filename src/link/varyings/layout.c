#include "link/varyings/layout.h"

#include "link/varyings/store_cost.h"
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

enum io_obstacle obstacle_to_packing(const struct ir_module *module,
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

static enum io_obstacle obstacle_on_side(const struct side *side,
                                         const struct io_variable *variable,
                                         const struct ir_variable_uses *uses)
{
    for (uint32_t i = 0; i < variable->slot_count; i++)
        if (may_overlap_open_array(side->boundary, &variable->slots[i]))
            return IO_OPEN_LENGTH;
    return obstacle_to_packing(side->stage->shader.module, variable, uses);
}

struct planner {
    const struct boundary *boundary;
    const struct side *lead;
    const struct ir_uses *uses; /* by side */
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
        plans[i].obstacle = obstacle_on_side(side, variable, ir_uses_of(uses, variable->inst));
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

static bool loses_nothing(const struct planner *planner, const struct io_variable *output,
                          bool keeps_components)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < output->slot_count; i += ir_vector_size(output->slots[i].type))
        left += trim_vector(planner, &output->slots[i], keeps_components).size;
    return left == output->slot_count;
}

/* Trimming alone gains nothing from replacing a variable that has no dead component. */
static void keep_whole_variables(const struct planner *planner, bool keeps_components)
{
    const struct io_interface *outputs = interface_of(planner->lead);
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        const struct io_variable *output = &outputs->variables[i];
        struct variable_plan *plan = plan_of(&planner->layout, planner->lead, output);
        plan->is_replaced = plan->is_replaced && !loses_nothing(planner, output, keeps_components);
    }
    agree_on_replacements(planner);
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

/* Numbers the bundles from 0. Returns false if that would raise the highest location. */
static bool assign_locations(struct ir_arena *scratch, const struct occupancy *occupancy,
                             const bundle_array *bundles, bundle_array *placed)
{
    /* Of the per-patch and per-vertex varyings, those with the lower highest location go first. */
    bool patch = occupancy->highest[true] < occupancy->highest[false];
    uint32_t location = 0;
    for (int round = 0; round < 2; round++, patch = !patch) {
        for (uint32_t i = 0; i < bundles->count; i++) {
            if (is_patch(bundles->at[i].varyings[0]->input) != patch)
                continue;
            while (location <= occupancy->highest[patch] && occupancy->taken[location])
                location++;
            if (location > occupancy->highest[patch])
                return false;
            bundles->at[i].location = location++;
            IR_PUSH(scratch, *placed, bundles->at[i]);
        }
    }
    return true;
}

struct packing {
    bundle_array bundles;
    uint32_t saved; /* locations, against trimming alone. 0 if the packing is of no use. */
};

static struct packing pack(const struct planner *planner)
{
    const struct boundary *boundary = planner->boundary;
    struct occupancy occupancy = {0};
    for (uint32_t i = 0; i < boundary->sides.count; i++)
        note_occupancy(&occupancy, &planner->layout, boundary->sides.at[i]);
    for (uint32_t location = boundary->open_from; location < MAX_LOCATIONS; location++)
        occupancy.taken[location] = true;

    bundle_array vectors = trim_vectors(planner, false);
    bundle_array bundles = fill_bundles(planner->scratch, &vectors);
    uint32_t before = count_own_locations(&vectors, &occupancy);
    struct packing packing = {0};
    if (bundles.count >= before ||
        !assign_locations(planner->scratch, &occupancy, &bundles, &packing.bundles))
        return packing;
    packing.saved = before - bundles.count;
    for (uint32_t i = 0; i < boundary->producer_count && packing.saved; i++)
        if (!is_worth_its_stores(boundary->sides.at[i], &planner->uses[i], &vectors, &bundles,
                                 packing.saved))
            packing.saved = 0;
    return packing;
}

/* A planner whose decisions about variables can be changed without changing the original's. */
static struct planner fork_planner(const struct planner *planner)
{
    const struct boundary *boundary = planner->boundary;
    struct planner fork = *planner;
    fork.layout.variables = IR_NEW(planner->scratch, struct variable_plan *, boundary->sides.count);
    for (uint32_t i = 0; i < boundary->sides.count; i++) {
        uint32_t count = interface_of(boundary->sides.at[i])->variable_count;
        fork.layout.variables[i] = IR_NEW(planner->scratch, struct variable_plan, count);
        for (uint32_t j = 0; j < count; j++)
            fork.layout.variables[i][j] = planner->layout.variables[i][j];
    }
    return fork;
}

/* Leaves out of the packing each whole block, array or matrix without which it saves as much. */
static struct packing spare_aggregates(struct planner *planner, struct packing packing)
{
    const struct io_interface *outputs = interface_of(planner->lead);
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        const struct io_variable *output = &outputs->variables[i];
        if (!plan_of(&planner->layout, planner->lead, output)->is_replaced ||
            output->type == output->slots->type || !loses_nothing(planner, output, false))
            continue;
        struct planner trial = fork_planner(planner);
        plan_of(&trial.layout, trial.lead, output)->is_replaced = false;
        agree_on_replacements(&trial);
        struct packing without = pack(&trial);
        if (without.saved >= packing.saved) {
            *planner = trial;
            packing = without;
        }
    }
    return packing;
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

static bundle_array plan_bundles(struct planner *planner, bool no_pack)
{
    struct packing packing = no_pack ? (struct packing){0} : pack(planner);
    if (packing.saved)
        return spare_aggregates(planner, packing).bundles;
    keep_whole_variables(planner, no_pack);
    return trim_vectors(planner, no_pack);
}

struct layout plan_layout(const struct boundary *boundary, const struct ir_uses *uses, bool no_pack)
{
    const struct side *lead = boundary->sides.at[0];
    struct ir_arena *scratch = lead->stage->shader.module->scratch;
    struct planner planner = {
        boundary,
        lead,
        uses,
        scratch,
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
