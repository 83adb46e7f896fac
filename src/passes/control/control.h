/* Helpers of the passes on control flow. Each source file opens with what it does. */
#ifndef SPVLTO_PASSES_CONTROL_CONTROL_H
#define SPVLTO_PASSES_CONTROL_CONTROL_H

#include "analysis/loops.h"
#include "passes/passes.h"

/* ---- unify_returns.c */

bool has_early_return(const struct ir_function *function);

/* False under maximal reconvergence, and if can_repair_dominance() is false. */
bool can_unify_returns(const struct ir_function *function);

void unify_returns(struct ir_function *function);

/* ---- repair_dominance.c */

/* False if a value that no variable may hold is used outside its own block. */
bool can_repair_dominance(const struct ir_function *function);

void repair_dominance(struct ir_function *function);

/* ---- inline_plan.c */

/* Sets IR_TO_INLINE on calls. Says by function index which have such a call, or is NULL for none.
 */
bool *plan_inlining(const struct optimizer *optimizer);

/* ---- parameters.c */

/* Whether pass_by_value() can replace this pointer parameter. */
bool can_pass_by_value(const struct ir_inst *parameter);

/* ---- inline_debug.c */

/* The call that is being inlined. Set the first two fields; the others are a cache. */
struct inline_site {
    struct ir_module *module;
    uint32_t call_origin;
    struct ir_inst *inlined_at;
    uint32_t last_origin, last_result;
    struct ir_inst *last_chain, *last_extended;
};

/* The origin for the copy of an instruction that had `origin` in the callee. */
uint32_t inlined_origin(struct inline_site *site, uint32_t origin);

/* Fits a copied debug instruction to its new operands. Returns false if it has to go. */
bool adapt_debug_record(struct ir_inst *record);

/* ---- if_conversion.c */

/* Returns true if it converted the `if` that this block heads. tidy_blocks() calls it. */
bool convert_if(struct ir_block *header);

/* ---- guard_clauses.c */

/* Needs ir_analyze() to be current, and keeps it so. Returns whether it changed anything. */
bool nest_guard_clauses(struct ir_function *function);

/* ---- unroll_cost.c */

/* Made on demand, and shared by the estimates of all loops until the code changes. */
struct unroll_tables {
    uint8_t *outcomes;
    struct ir_uses uses;
    int64_t size; /* of the stage, with the loops chosen so far unrolled */
    bool has_size;
};

/* If it returns true, it has taken the instructions to be copied from `budget`. */
bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget);

#endif
