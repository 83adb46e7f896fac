#include "passes/interface/merge_stores.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/opcodes.h"
#include "liveness/access.h"

/* Stores to single components of one vertex, any of which may wait until the last. */
struct run {
    struct ir_inst *stores[IR_MAX_VECTOR]; /* by lane */
    uint32_t count;
    struct ir_inst *last, *vertex;
};

static bool can_sink(const struct ir_inst *store, const struct ir_inst *to)
{
    if (store->block != to->block)
        return false;
    for (const struct ir_inst *inst = store; inst != to; inst = inst->next)
        if (ir_has_side_effect(inst) && inst->op != SpvOpStore)
            return false;
    return true;
}

static void store_whole(const struct io_variable *output, const struct run *run)
{
    struct ir_cursor at = ir_before(run->last);
    struct ir_inst *scalars[IR_MAX_VECTOR] = {0};
    for (uint32_t i = 0; i < run->count; i++)
        scalars[i] = ir_arg(run->stores[i], 1);
    struct ir_inst *vector =
        ir_build(at, SpvOpCompositeConstruct, output->type, scalars, run->count);
    ir_build_store(at, ir_build_chain(at, output->inst, &run->vertex, output->per_vertex), vector);
    for (uint32_t i = 0; i < run->count; i++)
        ir_remove(run->stores[i]);
}

void merge_stores(struct ir_module *module, const struct io_variable *output,
                  const struct ir_variable_uses *uses)
{
    if (!uses || !ir_is_vector(output->type) || !ir_can_invent(output->type))
        return;
    struct run run = {0};
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        struct ir_inst *store = uses->accesses.at[i];
        struct io_access access;
        io_locate(module, output, store, &access);
        if (ir_is_vector(access.type)) {
            run = (struct run){0};
            continue;
        }
        if (!run.count || run.vertex != access.vertex || !can_sink(run.last, store))
            run = (struct run){.vertex = access.vertex};
        run.count += !run.stores[access.first];
        run.stores[access.first] = run.last = store;
        if (run.count == output->slot_count) {
            store_whole(output, &run);
            run = (struct run){0};
        }
    }
}
