#include "link/varyings/layout.h"

#include "link/varyings/varying_class.h"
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
    return slot->qualifiers & IO_SPECIAL ? IO_PER_VERTEX_OR_STREAM : IO_FREE;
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

static void find_obstacles(const struct shader *shader, const struct io_interface *interface,
                           const struct ir_uses *uses)
{
    for (uint32_t i = 0; i < interface->variable_count; i++) {
        struct io_variable *variable = &interface->variables[i];
        variable->obstacle =
            obstacle_to_packing(shader->module, variable, ir_uses_of(uses, variable->inst));
        variable->moves = io_is_declared(variable) && !variable->obstacle;
    }
}

/* Each takes on the other's obstacle, if it has none of its own. */
static void hold(struct io_variable *input, struct io_variable *output)
{
    input->moves = false;
    if (!output)
        return;
    output->moves = false;
    input->obstacle = input->obstacle ? input->obstacle : output->obstacle;
    output->obstacle = output->obstacle ? output->obstacle : input->obstacle;
}

/* A variable moves only if all that it is connected to on the other side does. */
static void agree_on_moves(const struct io_interface *inputs)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < inputs->slots.count; i++) {
            const struct io_slot *input = inputs->slots.at[i];
            const struct io_slot *output = input->source;
            if (!io_is_declared(input->variable) ||
                (output && input->variable->moves && output->variable->moves &&
                 !((input->qualifiers ^ output->qualifiers) & IO_PER_PRIMITIVE)))
                continue;
            changed |= input->variable->moves || (output && output->variable->moves);
            hold(input->variable, output ? output->variable : NULL);
        }
    }
}

/* For each output slot, an input that reads it, or NULL. */
static struct io_slot **find_readers(const struct boundary *boundary)
{
    const struct io_interface *inputs = &boundary->consumer->inputs;
    struct io_slot **readers = IR_NEW(boundary->producer->module->scratch, struct io_slot *,
                                      boundary->producer->outputs.slots.count);
    for (uint32_t i = 0; i < inputs->slots.count; i++) {
        struct io_slot *input = inputs->slots.at[i];
        if (input->source && input->needed[IO_OBSERVED] && input->source->needed[IO_OBSERVED])
            readers[input->source->index] = input;
    }
    return readers;
}

/* What is left of the vector that starts at `first`, at its own location. */
static struct bundle trim_vector(const struct io_slot *first, struct io_slot *const *readers,
                                 bool keeps_components)
{
    struct bundle bundle = {.location = first->location, .component = first->component};
    for (uint32_t lane = 0; lane < ir_vector_size(first->type); lane++) {
        if (!readers[first->index + lane])
            continue;
        if (keeps_components)
            bundle.size = lane;
        bundle.inputs[bundle.size++] = readers[first->index + lane];
    }
    return bundle;
}

static bundle_array trim_vectors(const struct boundary *boundary, struct io_slot *const *readers,
                                 bool keeps_components)
{
    const struct io_interface *outputs = &boundary->producer->outputs;
    bundle_array bundles = {0};
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *output = outputs->slots.at[i];
        if (!output->variable->moves || output->lane != 0)
            continue;
        struct bundle bundle = trim_vector(output, readers, keeps_components);
        if (bundle.size)
            IR_PUSH(boundary->producer->module->scratch, bundles, bundle);
    }
    return bundles;
}

static void leave_whole_variables(const struct boundary *boundary, struct io_slot *const *readers,
                                  bool keeps_components)
{
    const struct io_interface *outputs = &boundary->producer->outputs;
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        struct io_variable *output = &outputs->variables[i];
        uint32_t left = 0;
        for (uint32_t j = 0; output->moves && j < output->slot_count;
             j += ir_vector_size(output->slots[j].type))
            left += trim_vector(&output->slots[j], readers, keeps_components).size;
        output->moves &= left != output->slot_count;
    }
    agree_on_moves(&boundary->consumer->inputs);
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
            bundle->inputs[bundle->size++] = vector->inputs[lane++];
    }
}

/* Packs the class of vector `first`, the largest vectors first, and marks them as done. */
static void pack_class(const struct shader *consumer, const bundle_array *vectors, uint32_t first,
                       bool *done, bundle_array *packed)
{
    const struct io_slot *example = vectors->at[first].inputs[0];
    uint32_t start = packed->count;
    uint32_t components = 0;
    for (uint32_t i = first; i < vectors->count; i++)
        components +=
            same_class(consumer, example, vectors->at[i].inputs[0]) ? vectors->at[i].size : 0;
    for (uint32_t i = 0; i < components; i += IR_MAX_VECTOR)
        IR_PUSH(consumer->module->scratch, *packed, (struct bundle){0});
    for (uint32_t size = IR_MAX_VECTOR; size > 0 && packed->count > start; size--) {
        for (uint32_t i = first; i < vectors->count; i++) {
            if (vectors->at[i].size == size &&
                same_class(consumer, example, vectors->at[i].inputs[0])) {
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

static void note_occupancy(struct occupancy *occupancy, const struct io_interface *interface)
{
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const struct io_slot *slot = interface->slots.at[i];
        if (slot->builtin != IR_NONE || slot->location >= MAX_LOCATIONS)
            continue;
        occupancy->taken[slot->location] |=
            io_is_declared(slot->variable) && !slot->variable->moves;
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
        bool *counted = &seen[is_patch(vector->inputs[0])][vector->location];
        count += !*counted && !occupancy->taken[vector->location];
        *counted = true;
    }
    return count;
}

/* Returns false if that saves no location, or would raise the highest one. */
static bool pack(const struct boundary *boundary, const bundle_array *vectors, bundle_array *packed)
{
    struct occupancy occupancy = {0};
    note_occupancy(&occupancy, &boundary->producer->outputs);
    note_occupancy(&occupancy, &boundary->consumer->inputs);

    /* The kind that ends lower goes first, so that neither has to rise. */
    bool patch_first = occupancy.highest[true] < occupancy.highest[false];
    bool *done = IR_NEW(boundary->producer->module->scratch, bool, vectors->count);
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < vectors->count; i++)
            if (!done[i] && (round || is_patch(vectors->at[i].inputs[0]) == patch_first))
                pack_class(boundary->consumer, vectors, i, done, packed);

    for (uint32_t i = 0, location = 0; i < packed->count; i++, location++) {
        uint32_t highest = occupancy.highest[is_patch(packed->at[i].inputs[0])];
        while (location <= highest && occupancy.taken[location])
            location++;
        if (location > highest)
            return false;
        packed->at[i].location = location;
    }
    return packed->count < count_own_locations(vectors, &occupancy);
}

bundle_array plan_layout(const struct boundary *boundary, bool no_pack)
{
    find_obstacles(boundary->producer, &boundary->producer->outputs, &boundary->producer_uses);
    find_obstacles(boundary->consumer, &boundary->consumer->inputs, &boundary->consumer_uses);
    agree_on_moves(&boundary->consumer->inputs);

    struct io_slot *const *readers = find_readers(boundary);
    bundle_array vectors = trim_vectors(boundary, readers, false);
    bundle_array packed = {0};
    if (!no_pack && pack(boundary, &vectors, &packed))
        return packed;
    leave_whole_variables(boundary, readers, no_pack);
    return trim_vectors(boundary, readers, no_pack);
}
