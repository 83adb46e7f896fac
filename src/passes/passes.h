/*
 * The passes on one stage. All have one signature, and each source file opens with what its pass
 * does. optimize.c says in which order they run.
 */
#ifndef SPVLTO_PASSES_PASSES_H
#define SPVLTO_PASSES_PASSES_H

#include "analysis/uses.h"
#include "liveness/shader.h"
#include "passes/options.h"

/* What a pass did. Each pass runs again only after a change that may give it something to do. */
enum change {
    CHANGED_NOTHING = 0,
    CHANGED_USERS = 1 << 0,  /* values were removed, which leaves nothing new to fold */
    CHANGED_VALUES = 1 << 1, /* instructions or their operands are new */
    CHANGED_MEMORY = 1 << 2, /* loads, stores or variables were added or removed */
    CHANGED_CFG = 1 << 3,
    CHANGED_BLOCKS = 1 << 4, /* blocks were joined or dropped, and the same code is live */
    CHANGED_PLACES = 1 << 5, /* and that brought values together, which may now fold or merge */
    CHANGED_CODE = CHANGED_USERS | CHANGED_VALUES | CHANGED_MEMORY | CHANGED_CFG,
    CHANGED_ANYTHING = CHANGED_CODE | CHANGED_BLOCKS | CHANGED_PLACES
};

typedef unsigned change_set;

/*
 * What most code soon has none of. A pass that walks the code and finds none records that in the
 * module's `known_absent`, and need not look again until something adds loads or stores.
 */
enum candidates {
    REUSED_OUTPUTS = 1 << 0, /* outputs that are loaded, or stored more than once */
    PRIVATE_VARIABLES = 1 << 1,
    AGGREGATE_LOADS = 1 << 2,
    ALL_CANDIDATES = REUSED_OUTPUTS | PRIVATE_VARIABLES | AGGREGATE_LOADS
};

struct optimizer {
    struct shader *shader;
    struct ir_module *module;
    const struct pass_options *options;
    uint32_t growth_budget; /* the instructions that inlining and unrolling may still copy */
    bool has_exact_code;
    bool awaits_constants; /* the open constants will be baked into copies of this module */
    struct ir_uses uses;   /* for variable_uses() */
};

/*
 * How the code uses each variable. This is found on demand, and dropped when a pass changes the
 * code, unless that pass's row in optimize.c says that it keeps the lists current.
 */
static inline struct ir_uses *variable_uses(struct optimizer *optimizer)
{
    if (!optimizer->uses.by_id)
        optimizer->uses = ir_find_uses(optimizer->module);
    return &optimizer->uses;
}

/* Frees the uses, and with them all other side tables in scratch memory. */
static inline void drop_analyses(struct optimizer *optimizer)
{
    optimizer->uses = (struct ir_uses){0};
    ir_arena_reset(optimizer->module->scratch);
}

typedef change_set pass_function(struct optimizer *optimizer);

/* By id: the lanes of each value that exact outputs depend on. */
const ir_lanes *find_exact_lanes(const struct optimizer *optimizer);

pass_function freeze_exact_code;

/* memory/ */
pass_function lower_initializers;
pass_function index_inputs;
pass_function shadow_outputs;
pass_function localize_variables;
pass_function remove_unread_stores;
pass_function propagate_copies;
pass_function split_variables;
pass_function promote_variables;
pass_function narrow_loads;
pass_function share_tables;
pass_function restore_initializers;

/* fold/ */
pass_function simplify;
pass_function remove_dead_code;

/* fast_math/ */
pass_function reorder_exact_code;
pass_function reorder_other_code;

/* control/ */
pass_function inline_calls;
pass_function pass_by_value;
pass_function trim_parameters;
pass_function tidy_blocks;
pass_function unroll_loops;
pass_function lower_caseless_switches;

/* portable/ */
pass_function anchor_derivatives;
pass_function anchor_loads;
pass_function avoid_driver_shapes;
pass_function hide_bad_operands;
pass_function merge_forks;
pass_function order_phis;
pass_function spell_out_continues;

#endif
