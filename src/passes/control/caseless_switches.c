/*
 * Replace a switch that has only a default, which some mobile drivers crash on, with plain `if`s.
 * Inlining makes such a switch of a function with early returns.
 *
 *     switch (0) { default:                  done = false;
 *         if (a) { if (b) break; f(); }  =>  if (a) { if (b) done = true;  if (!done) f(); }
 *         g();                               if (!done) g();
 *     }
 *
 * The guards of one arm follow each other instead of nesting, so the code grows by a constant for
 * each `if` that contains a break.
 *
 * Must not touch a module whose input had such a switch already, a switch that is frozen, one
 * whose arms branch into each other, or one with many breaks and many phis. Leaves the flag for
 * promote_variables().
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/control/control.h"
#include "passes/passes.h"

/* Each operand of a phi at the end becomes a store. Two for each block are fine, and these too. */
enum {
    SPARE_STORES = 128
};

/* An `if` that contains a break from the switch, or the switch itself. */
struct exited_construct {
    struct ir_block *header;
    struct ir_block *end; /* its new merge block, where its breaks now arrive too */
};

struct lowering {
    struct ir_module *module;
    struct ir_block *wrapper; /* the switch's header */
    uint32_t end_index;       /* of its merge block; blocks from there on are outside */
    struct ir_inst *done;
    IR_ARRAY(struct exited_construct) exited;
    bool *is_exited; /* by block id */
    uint32_t id_count;
};

/* The `if` or switch that a block's branch belongs to. */
static struct ir_block *construct_of(struct ir_block *block)
{
    return block->merge ? block : block->header;
}

static bool is_exited(const struct lowering *lowering, const struct ir_block *block)
{
    return block->id < lowering->id_count && lowering->is_exited[block->id];
}

/* The switch comes first in the list. */
static void find_exited_constructs(struct lowering *lowering)
{
    struct ir_block *wrapper = lowering->wrapper;
    struct ir_arena *scratch = lowering->module->scratch;
    lowering->is_exited[wrapper->id] = true;
    IR_PUSH(scratch, lowering->exited, (struct exited_construct){.header = wrapper});
    for (uint32_t i = 0; i < wrapper->merge->preds.count; i++) {
        struct ir_block *pred = wrapper->merge->preds.at[i];
        if (pred->index >= lowering->end_index)
            continue;
        for (struct ir_block *at = construct_of(pred); !is_exited(lowering, at); at = at->header) {
            lowering->is_exited[at->id] = true;
            IR_PUSH(scratch, lowering->exited, (struct exited_construct){.header = at});
        }
    }
}

/* A block that this pass makes has index 0, and so counts as inside the switch. */
static bool is_outside(const struct lowering *lowering, const struct ir_block *block)
{
    return block->index >= lowering->end_index;
}

/* Whether the block is one step of a plain sequence of blocks and whole constructs. */
static bool is_in_sequence(const struct lowering *lowering, const struct ir_block *block)
{
    if (ir_forward_edge_count(block) > 1 && !block->merge_of)
        return false;
    return block->merge || block->target_count < 2 || is_outside(lowering, block->targets[0]) ||
           is_outside(lowering, block->targets[1]);
}

static bool can_lower(const struct lowering *lowering)
{
    const struct ir_block *wrapper = lowering->wrapper;
    uint64_t stores = 0;
    for (const struct ir_inst *phi = wrapper->merge->first; phi->op == SpvOpPhi; phi = phi->next) {
        stores += phi->arg_count;
        if (phi->flags & IR_DECORATED)
            return false;
    }
    if (stores > SPARE_STORES + 2 * (uint64_t)(lowering->end_index - wrapper->index))
        return false;
    for (uint32_t i = wrapper->index + 1; i < lowering->end_index; i++) {
        const struct ir_block *block = wrapper->function->blocks.at[i];
        if (is_exited(lowering, block->header) && !is_in_sequence(lowering, block))
            return false;
    }
    return true;
}

static struct ir_inst *new_variable(const struct lowering *lowering, struct ir_inst *first_value)
{
    struct ir_inst *variable = ir_new_local(lowering->wrapper->function, first_value->type);
    ir_build_store(ir_before(lowering->wrapper->last), variable, first_value);
    return variable;
}

/* Turns the phis at the end of the switch into variables, so that its edges are free to move. */
static void demote_phis(const struct lowering *lowering, struct ir_block *end)
{
    struct ir_cursor at = ir_before(end->last);
    while (end->first->op == SpvOpPhi) {
        struct ir_inst *phi = end->first;
        struct ir_inst *variable = new_variable(lowering, ir_undef(lowering->module, phi->type));
        variable->flags |= phi->flags & IR_RELAXED;
        for (uint32_t i = 0; i < phi->arg_count; i++)
            ir_build_store(ir_before(end->preds.at[i]->last), variable, ir_arg(phi, i));
        ir_replace(phi, ir_build_load(at, variable));
    }
}

/* Makes a conditional break an `if` with an arm of its own, and returns that arm. */
static struct ir_block *isolate_break(struct lowering *lowering, struct ir_block *block,
                                      struct ir_block *end)
{
    struct ir_block *arm = ir_split_edge(block, end);
    if (!block->merge) {
        struct ir_block *other = block->targets[block->targets[0] == arm];
        struct ir_block *merge =
            other == arm ? ir_new_block(block->function) : ir_split_edge(block, other);
        if (other == arm)
            ir_terminate(merge, SpvOpUnreachable, NULL, NULL, 0);
        ir_set_merge(block, merge, NULL);
        lowering->is_exited[block->id] = true;
        IR_PUSH(lowering->module->scratch, lowering->exited,
                (struct exited_construct){.header = block});
    }
    arm->header = block;
    return arm;
}

/* Each break sets the flag, and goes only as far as the end of the innermost `if` around it. */
static void shorten_breaks(struct lowering *lowering)
{
    struct ir_block *end = lowering->exited.at[0].end = ir_insert_merge(lowering->wrapper);
    ir_block_array breaks = {0};
    for (uint32_t i = 0; i < end->preds.count; i++) {
        struct ir_block *pred = end->preds.at[i];
        IR_PUSH(lowering->module->scratch, breaks,
                pred->last->op == SpvOpBranch ? pred : isolate_break(lowering, pred, end));
    }
    demote_phis(lowering, end);
    for (uint32_t i = 1; i < lowering->exited.count; i++)
        lowering->exited.at[i].end = ir_insert_merge(lowering->exited.at[i].header);
    /* From the last, so that each edge leaves the end of its list. */
    for (uint32_t i = breaks.count; i-- > 0;) {
        struct ir_block *block = breaks.at[i];
        ir_build_store(ir_before(block->last), lowering->done, ir_bool(lowering->module, true));
        ir_branch(block, block->header->merge);
    }
}

/* Makes `guard`, a block with only a plain branch, skip to `merge` if the flag is set. */
static void close_guard(const struct lowering *lowering, struct ir_block *guard,
                        struct ir_block *merge)
{
    struct ir_inst *done = ir_build_load(ir_before(guard->last), lowering->done);
    ir_terminate(guard, SpvOpBranchConditional, done,
                 (struct ir_block *[]){merge, guard->targets[0]}, 2);
    ir_set_merge(guard, merge, NULL);
}

/* The next step of a sequence, or NULL if it goes no further. */
static struct ir_block *next_step(const struct lowering *lowering, const struct ir_block *block)
{
    if (block->merge)
        return block->merge;
    for (uint32_t i = 0; i < block->target_count; i++)
        if (!is_outside(lowering, block->targets[i]))
            return block->targets[i];
    return NULL;
}

/* Wraps the code after each `if` that contains a break in `if (!done)`. */
static void guard_arm(const struct lowering *lowering, struct ir_block *block, struct ir_block *end)
{
    struct ir_block *guard = NULL;
    struct ir_block *last = NULL;
    for (; block && block != end && !is_outside(lowering, block);
         last = block, block = next_step(lowering, block)) {
        if (!is_exited(lowering, block))
            continue;
        block = block->merge;
        if (guard) {
            block = ir_split_edge(block, block->targets[0]);
            close_guard(lowering, guard, block);
        }
        guard = block;
        /* Where every path has taken a break, the old merge block is an unreachable stub. */
        if (guard->targets[0]->last->op == SpvOpUnreachable && !guard->targets[0]->first->next) {
            ir_branch(guard, end);
            return;
        }
    }
    if (!guard)
        return;
    struct ir_block *merge = block == end ? ir_split_edge(last, end) : ir_new_block(end->function);
    if (block != end)
        ir_branch(merge, end);
    close_guard(lowering, guard, merge);
}

static void lower(struct lowering *lowering)
{
    struct ir_block *wrapper = lowering->wrapper;
    lowering->done = new_variable(lowering, ir_bool(lowering->module, false));
    shorten_breaks(lowering);
    for (uint32_t i = 0; i < lowering->exited.count; i++) {
        struct exited_construct construct = lowering->exited.at[i];
        struct ir_block *const *arms = construct.header->targets;
        guard_arm(lowering, arms[0], construct.end);
        if (construct.header->target_count == 2 && arms[1] != arms[0])
            guard_arm(lowering, arms[1], construct.end);
    }
    ir_set_merge(wrapper, NULL, NULL);
    ir_branch(wrapper, wrapper->targets[0]);
}

static bool is_candidate(const struct ir_block *block)
{
    return ir_is_caseless_switch(block) && !ir_is_frozen(block->last) && block->merge->reachable &&
           !block->merge->continue_of;
}

/* Outer switches first. One that is nested in a switch just lowered waits for the next analysis. */
static bool lower_outermost(struct ir_function *function)
{
    struct ir_module *module = function->module;
    struct lowering common = {module, .is_exited = IR_TABLE(module, bool),
                              .id_count = module->id_count};
    IR_ARRAY(struct lowering) chosen = {0};
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        struct lowering lowering = common;
        lowering.wrapper = function->blocks.at[i];
        if (!is_candidate(lowering.wrapper))
            continue;
        lowering.end_index = lowering.wrapper->merge->index;
        find_exited_constructs(&lowering);
        if (can_lower(&lowering)) {
            IR_PUSH(module->scratch, chosen, lowering);
            i = lowering.end_index - 1;
        }
    }
    for (uint32_t i = 0; i < chosen.count; i++)
        lower(&chosen.at[i]);
    return chosen.count != 0;
}

static bool has_candidate(const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function)
        if (is_candidate(block))
            return true;
    return false;
}

change_set lower_caseless_switches(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    bool changed = false;
    if (module->had_caseless_switch || module->reconverges_maximally)
        return CHANGED_NOTHING;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        while (has_candidate(function) && can_repair_dominance(function) &&
               lower_outermost(function)) {
            ir_analyze(function);
            repair_dominance(function);
            drop_analyses(optimizer);
            changed = true;
        }
    }
    return changed ? CHANGED_ANYTHING : CHANGED_NOTHING;
}
