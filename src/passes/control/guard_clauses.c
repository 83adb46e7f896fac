/*
 * Turn the early exit of an inlined function into an `if` with an `else`.
 *
 *     switch (0) { default: if (c) { a(); break; } b(); }    =>    if (c) a(); else b();
 *
 * A driver turns each such `break` into a flag that it must test. resolve_branch() removes the
 * switch once no `break` is left.
 *
 * Must not touch an `if` if a `break` in it, or after it, is nested in a further construct.
 */
#include "ir/cfg.h"
#include "ir/structure.h"
#include "passes/control/control.h"

/* Each exit costs an analysis of the function, and a level of nesting. */
enum {
    MAX_EXITS = 8
};

static bool is_wrapper(const struct ir_block *block)
{
    return ir_is_caseless_switch(block) && block->merge->preds.count <= MAX_EXITS &&
           !block->merge->continue_target && !block->merge->continue_of;
}

/*
 * Whether each break from the switch, in or after the guard, could branch to a new merge block of
 * the guard instead.
 */
static bool can_nest(const struct ir_block *wrapper, const struct ir_block *guard)
{
    if (guard->header != wrapper || !guard->merge || guard->continue_target ||
        guard->last->op != SpvOpBranchConditional || guard->merge->preds.count != 1)
        return false;
    for (uint32_t i = 0; i < wrapper->merge->preds.count; i++) {
        const struct ir_block *exit = wrapper->merge->preds.at[i];
        if (exit != guard && ir_dominates(guard, exit) &&
            (exit->merge || exit->target_count > 1 ||
             (exit->header != guard && exit->header != wrapper)))
            return false;
    }
    return guard->merge->preds.at[0] == guard && !guard->merge->continue_target;
}

/* The last `if` that breaks from the switch, if the code after it can become its other arm. */
static struct ir_block *find_guard(const struct ir_block *wrapper)
{
    for (uint32_t i = 0; i < wrapper->merge->preds.count; i++) {
        struct ir_block *exit = wrapper->merge->preds.at[i];
        struct ir_block *guard = exit->merge ? exit : exit->header;
        if (guard && can_nest(wrapper, guard))
            return guard;
    }
    return NULL;
}

/*
 * Makes `exit` branch past `collector`, the block that ir_insert_merge() made, to its old target.
 */
static void skip_collector(struct ir_block *exit, struct ir_block *collector)
{
    struct ir_block *end = collector->targets[0];
    ir_inst_array values = {0};
    for (const struct ir_inst *phi = end->first; phi->op == SpvOpPhi; phi = phi->next) {
        const struct ir_inst *collected = ir_arg(phi, ir_pred_index(end, collector));
        IR_PUSH(end->function->module->scratch, values,
                ir_arg(collected, ir_pred_index(collector, exit)));
    }
    ir_retarget(exit, collector, end);
    struct ir_inst *phi = end->first;
    for (uint32_t i = 0; i < values.count; i++, phi = phi->next)
        phi->args[ir_pred_index(end, exit)] = values.at[i];
}

static void nest(struct ir_block *wrapper, struct ir_block *guard)
{
    struct ir_block *end = wrapper->merge;
    struct ir_block *collector = ir_insert_merge(wrapper);
    for (uint32_t i = 0; i < collector->preds.count;) {
        if (ir_dominates(guard, collector->preds.at[i]))
            i++;
        else
            skip_collector(collector->preds.at[i], collector);
    }
    ir_set_merge(wrapper, end, NULL);
    ir_set_merge(guard, collector, NULL);
}

bool nest_guard_clauses(struct ir_function *function)
{
    for (bool changed = false;; changed = true) {
        IR_EACH_BLOCK (block, function) {
            struct ir_block *guard = is_wrapper(block) ? find_guard(block) : NULL;
            if (guard)
                nest(block, guard);
        }
        if (function->analyzed)
            return changed;
        ir_analyze(function);
    }
}
