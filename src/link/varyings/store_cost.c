#include "link/varyings/store_cost.h"

#include "ir/stages.h"
#include "liveness/access.h"

/* As many as it takes to fill the location one component at a time. */
enum {
    STORES_WORTH_A_LOCATION = 4
};

/* Where an output is last stored. `block` is NULL if it never is. */
struct site {
    const struct ir_block *block;
    const struct ir_inst *vertex;
};

static void note_sites(const struct side *producer, const struct io_variable *output,
                       const struct ir_variable_uses *uses, struct site *sites)
{
    for (uint32_t i = 0; uses && i < uses->accesses.count; i++) {
        const struct ir_inst *store = uses->accesses.at[i];
        struct io_access access;
        if (store->op != SpvOpStore ||
            !io_locate(producer->stage->shader.module, output, store, &access))
            continue;
        for (uint32_t j = 0; j < access.type->scalars; j++) {
            const struct io_slot *source = source_of(producer, &output->slots[access.first + j]);
            if (source)
                sites[source->index] = (struct site){store->block, access.vertex};
        }
    }
}

/* An estimate: each bundle is taken to be written once. `sites` is by the lead's output. */
static uint32_t count_stores(const bundle_array *bundles, const struct site *sites)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < bundles->count; i++) {
        const struct bundle *bundle = &bundles->at[i];
        struct site first = sites[bundle->varyings[0]->output->index];
        bool is_stored_whole = true;
        for (uint32_t j = 1; j < bundle->size; j++) {
            struct site site = sites[bundle->varyings[j]->output->index];
            is_stored_whole &= site.block == first.block && site.vertex == first.vertex;
        }
        count += is_stored_whole ? 1 : bundle->size;
    }
    return count;
}

bool is_worth_its_stores(const struct side *producer, const struct ir_uses *uses,
                         const bundle_array *vectors, const bundle_array *packed, uint32_t saved)
{
    const struct ir_module *module = producer->stage->shader.module;
    const struct io_interface *outputs = interface_of(producer);
    if (!ir_shares_outputs(module))
        return true;
    struct site *sites =
        IR_NEW(module->scratch, struct site, lead_outputs(producer->boundary)->slots.count);
    for (uint32_t i = 0; i < outputs->variable_count; i++) {
        const struct io_variable *output = &outputs->variables[i];
        note_sites(producer, output, ir_uses_of(uses, output->inst), sites);
    }
    return count_stores(packed, sites) <=
           count_stores(vectors, sites) + saved * STORES_WORTH_A_LOCATION;
}
