/*
 * What memory holds at each point of a sweep in block order, as the chain of writes that led there.
 * Two loads from one pointer give the same value if they see the same state.
 */
#ifndef SPVLTO_PASSES_FOLD_MEMORY_STATES_H
#define SPVLTO_PASSES_FOLD_MEMORY_STATES_H

#include "ir/module.h"

struct memory_state {
    struct ir_inst *store; /* the last write, or NULL if anything may have been written */
    const struct memory_state *before;
    uint32_t number;     /* unique in the sweep */
    bool is_conditional; /* only some paths to here run the store */
};

/* An invocation's own memory and the memory that it shares have a chain each. */
struct memory_states {
    const struct memory_state *own, *shared;
};

struct memory_sweep {
    struct ir_module *module;
    struct memory_states now;
    struct memory_states *at_exit; /* by block index */
    uint32_t state_count;
    uint32_t next_write[2]; /* where the search for a loop's own and shared writes has got to */
};

void memory_enter_function(struct memory_sweep *sweep, const struct ir_function *function);

/* Returns false if branch folding has made the block unreachable. */
bool memory_enter_block(struct memory_sweep *sweep, const struct ir_block *block);

static inline void memory_leave_block(struct memory_sweep *sweep, const struct ir_block *block)
{
    sweep->at_exit[block->index] = sweep->now;
}

/* Returns whether other invocations may see the write. */
bool memory_note_write(struct memory_sweep *sweep, struct ir_inst *write);

/* The state that a load sees: `state`, without the latest stores that cannot alias the load. */
const struct memory_state *memory_seen_by(const struct ir_module *module,
                                          const struct memory_state *state,
                                          const struct ir_inst *load);

/* The value that a load which sees `state` is known to read, or NULL. */
struct ir_inst *memory_stored_value(const struct ir_module *module,
                                    const struct memory_state *state, const struct ir_inst *load);

#endif
