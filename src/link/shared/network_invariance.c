#include "link/shared/network_invariance.h"

#include "link/match.h"
#include "link/varyings/invariance.h"

struct search {
    const struct network *network;
    struct ir_arena *scratch;
    struct ir_uses *uses;     /* by side */
    struct varying_end *ends; /* by side; one without a variable lacks the varying */
    IR_ARRAY(uint64_t) tried; /* the places of the inputs that have been looked at */
};

static bool overlaps(const struct io_slot *slot, const struct io_slot *input)
{
    const struct io_variable *variable = input->variable;
    if (input->builtin != IR_NONE)
        return place_key(slot) == place_key(input);
    return place_key(slot) >= place_key(variable->slots) &&
           place_key(slot) <= place_key(&variable->slots[variable->slot_count - 1]);
}

/* Finds the input's counterpart on each side. Returns false if a side cannot follow. */
static bool find_ends(const struct search *search, const struct io_slot *input, bool *is_invariant)
{
    for (uint32_t i = 0; i < search->network->sides.count; i++) {
        const struct side *side = search->network->sides.at[i];
        const struct io_interface *interface = interface_of(side);
        struct varying_end *end = &search->ends[i];
        *end = (struct varying_end){.module = side->stage->shader.module};
        for (uint32_t j = 0; j < interface->slots.count; j++) {
            const struct io_slot *slot = interface->slots.at[j];
            if (!io_is_declared(slot->variable) || !overlaps(slot, input))
                continue;
            if ((end->variable && end->variable != slot->variable) ||
                side->boundary->kind != BOUNDARY_SHARED ||
                side->stage->kind == SPVLTO_STAGE_FRAGMENT)
                return false;
            end->variable = slot->variable;
            end->uses = ir_uses_of(&search->uses[i], slot->variable->inst);
            *is_invariant &= (slot->qualifiers & IO_INVARIANT) != 0;
        }
    }
    return true;
}

/* Each producer is held against the consumer that asks, and each consumer against one producer. */
static enum invariance_method agree_on_method(const struct search *search, struct varying_end asker)
{
    enum invariance_method method = INVARIANCE_IMPOSSIBLE;
    const struct side *producer = NULL;
    for (uint32_t i = 0; i < search->network->sides.count; i++) {
        const struct side *side = search->network->sides.at[i];
        if (!search->ends[i].variable)
            continue;
        bool is_first = !producer;
        producer = is_producer(side) ? side : producer;
        if (!producer)
            return INVARIANCE_IMPOSSIBLE;
        enum invariance_method own =
            choose_invariance_method(is_producer(side) ? asker : search->ends[i],
                                     search->ends[producer->network_index], interface_of(producer));
        if (!is_first && own != method)
            return INVARIANCE_IMPOSSIBLE;
        method = own;
    }
    return method;
}

static bool is_new(struct search *search, const struct io_slot *input)
{
    uint64_t key = place_key(input->builtin == IR_NONE ? input->variable->slots : input);
    for (uint32_t i = 0; i < search->tried.count; i++)
        if (search->tried.at[i] == key)
            return false;
    IR_PUSH(search->scratch, search->tried, key);
    return true;
}

static bool make_input_invariant(struct search *search, const struct side *consumer,
                                 const struct io_slot *input)
{
    const struct network *network = search->network;
    if (!search->uses) {
        search->uses = IR_NEW(search->scratch, struct ir_uses, network->sides.count);
        search->ends = IR_NEW(search->scratch, struct varying_end, network->sides.count);
        for (uint32_t i = 0; i < network->sides.count; i++)
            search->uses[i] = ir_find_uses(network->sides.at[i]->stage->shader.module);
    }
    bool is_invariant = true;
    if (!find_ends(search, input, &is_invariant) || is_invariant)
        return false;
    enum invariance_method method = agree_on_method(search, search->ends[consumer->network_index]);
    for (uint32_t i = 0; i < network->sides.count; i++)
        if (search->ends[i].variable)
            make_end_invariant(search->ends[i], method, "shared");
    return method != INVARIANCE_IMPOSSIBLE;
}

bool make_network_invariant(struct linker *linker, const struct network *network)
{
    struct search search = {network,
                            .scratch = &blame(linker, network->sides.at[0]->stage)->scratch};
    bool changed = false;
    for (uint32_t i = 0; i < network->sides.count; i++) {
        const struct side *side = network->sides.at[i];
        if (is_producer(side) || side->stage->kind == SPVLTO_STAGE_FRAGMENT)
            continue;
        for (uint32_t j = 0; j < interface_of(side)->slots.count; j++) {
            const struct io_slot *input = interface_of(side)->slots.at[j];
            if (io_is_declared(input->variable) && io_is_needed(input, IO_EXACT) &&
                is_new(&search, input))
                changed |= make_input_invariant(&search, side, input);
        }
    }
    ir_arena_reset(search.scratch);
    return changed;
}
