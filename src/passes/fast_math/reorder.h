/*
 * --fast-math: reorder float arithmetic so that it takes fewer operations. Each rule has a file.
 *
 * Exact code is reordered once, just before it is frozen, and wherever a rule matches. That
 * decision looks only at an instruction's operands, so an expression comes out the same in every
 * shader that has it. Other code is reordered only where that pays, which depends on what else uses
 * its parts.
 *
 * Must not touch `precise` or decorated arithmetic, nor a stage that declares a float mode.
 */
#ifndef SPVLTO_PASSES_FAST_MATH_REORDER_H
#define SPVLTO_PASSES_FAST_MATH_REORDER_H

#include "ir/build.h"
#include "ir/types.h"

struct reorderer {
    struct ir_module *module;
    uint32_t old_ids;      /* the tables cover the ids below this; the rules add later ones */
    const ir_lanes *exact; /* set while exact code is reordered, and NULL for the other code */
    uint32_t *use_counts;
    bool *is_uniform;        /* whether it depends only on buffers, push constants and constants */
    uint32_t *cost_to_split; /* of a product of matrices: see price_matrix_products() */
};

/* Each rule rewrites `inst` in place, and returns whether it did. */
bool split_matrix_product(const struct reorderer *reorderer, struct ir_inst *inst);
bool split_scalarized_product(const struct reorderer *reorderer, struct ir_inst *inst);
bool gather_scalar_factors(const struct reorderer *reorderer, struct ir_inst *inst);

void price_matrix_products(const struct reorderer *reorderer, const struct ir_function *function);

/* Whether `inst` is that operation, and may take part in a rewrite. */
static inline bool is_loose(const struct ir_inst *inst, uint32_t op)
{
    return inst->op == op && !(inst->flags & (IR_NO_CONTRACTION | IR_DECORATED));
}

static inline uint32_t use_count(const struct reorderer *reorderer, const struct ir_inst *value)
{
    return value->id < reorderer->old_ids ? reorderer->use_counts[value->id] : 1;
}

/* If not, work that moves from `value` to its `user` may run more often. */
bool are_in_one_loop(const struct ir_inst *value, const struct ir_inst *user);

/* Adds an operation before `root`, with the precision of `root`. */
struct ir_inst *build_step(struct ir_inst *root, uint32_t op, struct ir_inst *type,
                           struct ir_inst *a, struct ir_inst *b);

/* The same for a product, of which `b` may be a scalar that scales the vector `a`. */
struct ir_inst *build_product(struct ir_inst *root, struct ir_inst *a, struct ir_inst *b);

/* Turns `root` into `last`, the step that was built last, so that no user has to change. */
void finish_with(struct ir_inst *root, struct ir_inst *last);

#endif
