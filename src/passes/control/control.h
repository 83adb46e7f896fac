/* What the passes on control flow are made of. Each part opens with what it does. */
#ifndef SPVLTO_PASSES_CONTROL_CONTROL_H
#define SPVLTO_PASSES_CONTROL_CONTROL_H

#include "analysis/loops.h"
#include "passes/passes.h"

/* ---- unify_returns.c */

bool has_early_return(const struct ir_function *function);

/* Not under maximal reconvergence, nor where a value that no variable may hold leaves its block. */
bool can_unify_returns(const struct ir_function *function);

void unify_returns(struct ir_function *function);

/* ---- repair_dominance.c */

/* False if a value that no variable may hold is used outside its own block. */
bool can_repair_dominance(const struct ir_function *function);

void repair_dominance(struct ir_function *function);

/* ---- inline_debug.c */

/* One call. Set the first two fields; the rest remember the last answer. */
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

/* Takes the function analyzed, and leaves it so. */
bool nest_guard_clauses(struct ir_function *function);

/* ---- unroll_cost.c */

/* Made on demand, and shared by the estimates of all loops until the code changes. */
struct unroll_tables {
    uint8_t *fates;
    struct ir_uses uses;
};

/* If so, takes the copies from `budget`. */
bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget);

#endif
