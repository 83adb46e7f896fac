#include "passes/fold/memory_states.h"

#include "analysis/alias.h"
#include "ir/opcodes.h"
#include "ir/pointers.h"

/* A load looks past this many stores. */
enum {
    MAX_SKIPPED_STORES = 16
};

static struct memory_state *new_state(struct memory_sweep *sweep, struct ir_inst *store,
                                      const struct memory_state *before)
{
    struct memory_state *state = ir_reserve(sweep->module->scratch, sizeof *state);
    *state = (struct memory_state){store, before, .number = ++sweep->state_count};
    return state;
}

static bool is_own_store(const struct memory_sweep *sweep, const struct ir_inst *inst)
{
    return inst->op == SpvOpStore && ir_memory_of(sweep->module, inst) == IR_MEMORY_PRIVATE;
}

bool memory_note_write(struct memory_sweep *sweep, struct ir_inst *write)
{
    struct memory_states *now = &sweep->now;
    enum ir_memory memory =
        write->op == SpvOpStore ? ir_memory_of(sweep->module, write) : IR_MEMORY_VOLATILE;
    if (memory == IR_MEMORY_PRIVATE)
        now->own = new_state(sweep, write, now->own);
    else if (memory == IR_MEMORY_SHARED)
        now->shared = new_state(sweep, write, now->shared);
    else
        now->own = now->shared = new_state(sweep, NULL, NULL);
    return memory != IR_MEMORY_PRIVATE;
}

/*
 * Whether the loop may write memory. The sweep meets loops in block order, so the search resumes
 * where it stopped for the enclosing loop.
 */
static bool loop_writes(struct memory_sweep *sweep, const struct ir_block *loop, bool only_shared)
{
    uint32_t *at = &sweep->next_write[only_shared];
    for (*at = *at > loop->index ? *at : loop->index; *at < loop->merge->index; ++*at)
        IR_EACH_INST (inst, loop->function->blocks.at[*at])
            if (ir_may_write(inst) && !(only_shared && is_own_store(sweep, inst)))
                return true;
    return false;
}

void memory_enter_function(struct memory_sweep *sweep, const struct ir_function *function)
{
    sweep->next_write[false] = sweep->next_write[true] = 0;
    sweep->at_exit = IR_NEW(sweep->module->scratch, struct memory_states, function->blocks.count);
}

static const struct memory_state *state_after(const struct memory_sweep *sweep,
                                              const struct ir_block *block, bool is_shared)
{
    return is_shared ? sweep->at_exit[block->index].shared : sweep->at_exit[block->index].own;
}

/*
 * Where paths with different states meet: the dominator's state, and then the stores of each path.
 * Returns `unknown` if those are too many, or if a path has any other write.
 */
static const struct memory_state *join(struct memory_sweep *sweep, const struct ir_block *block,
                                       bool is_shared, const struct memory_state *unknown)
{
    const struct memory_state *common = state_after(sweep, block->dominator, is_shared);
    const struct memory_state *joined = common;
    int count = 0;
    for (uint32_t i = 0; common && i < block->preds.count; i++) {
        const struct memory_state *state = state_after(sweep, block->preds.at[i], is_shared);
        for (; state != common; state = state->before) {
            if (!state || !state->store || ++count > MAX_SKIPPED_STORES)
                return unknown;
            struct memory_state *copy = new_state(sweep, state->store, joined);
            copy->is_conditional = true;
            joined = copy;
        }
    }
    return joined ? joined : unknown;
}

bool memory_enter_block(struct memory_sweep *sweep, const struct ir_block *block)
{
    struct memory_states *now = &sweep->now;
    const struct memory_state *unknown = new_state(sweep, NULL, NULL);
    bool is_reached = false;
    *now = (struct memory_states){unknown, unknown};
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block->preds.at[i]->index >= block->index)
            continue;
        const struct memory_states *before = &sweep->at_exit[block->preds.at[i]->index];
        now->own = before->own && (!is_reached || now->own == before->own) ? before->own : unknown;
        now->shared = before->shared && (!is_reached || now->shared == before->shared)
                          ? before->shared
                          : unknown;
        is_reached = true;
    }
    if (is_reached && now->own == unknown)
        now->own = join(sweep, block, false, unknown);
    if (is_reached && now->shared == unknown)
        now->shared = join(sweep, block, true, unknown);
    /* The next trip of a loop sees what this trip wrote. */
    if (block->continue_target && loop_writes(sweep, block, false)) {
        now->own = unknown;
        now->shared = loop_writes(sweep, block, true) ? unknown : now->shared;
    }
    return is_reached || block == block->function->entry;
}

const struct memory_state *memory_seen_by(const struct ir_module *module,
                                          const struct memory_state *state,
                                          const struct ir_inst *load)
{
    for (int i = 0; i < MAX_SKIPPED_STORES && state->store &&
                    !ir_may_alias(module, ir_arg(state->store, 0), ir_arg(load, 0));
         i++)
        state = state->before;
    return state;
}

/*
 * Under robust access, a store past the end of a descriptor's buffer is dropped, and the load then
 * gives zero. Outputs that invocations share are left to the linker.
 */
static bool keeps_what_is_stored(const struct ir_module *module, const struct ir_inst *load)
{
    uint32_t storage = ir_storage_of(ir_arg(load, 0));
    return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassPhysicalStorageBuffer ||
           ir_memory_of(module, load) == IR_MEMORY_PRIVATE;
}

struct ir_inst *memory_stored_value(const struct ir_module *module,
                                    const struct memory_state *state, const struct ir_inst *load)
{
    const struct ir_inst *store = state->store;
    if (!store || state->is_conditional || ir_arg(store, 0) != ir_arg(load, 0) ||
        ir_arg(store, 1)->type != load->type || ir_stores_rounded_value(store))
        return NULL;
    return keeps_what_is_stored(module, load) ? ir_arg(store, 1) : NULL;
}
