/*
 * Give a function one return, outside every construct, so that it can be inlined.
 *
 *     for (...) {                  switch (0) { default:
 *         if (c) return a;   =>        for (...) { if (c) { r = a; done = true; break; } }
 *     }                                if (done) break;
 *     return b;                        r = b;
 *                                  }
 *                                  return r;
 *
 * A break leaves only the innermost loop or switch, hence the flag. `r` and `done` are variables,
 * which promote_variables() turns into phis.
 *
 * Must not change where an existing break leads, or touch what can_unify_returns() refuses.
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/control/control.h"

/* A block that will leave `construct`, or the whole function where that is NULL. */
struct departure {
    struct ir_block *block, *construct;
};

typedef IR_ARRAY(struct departure) departure_array;

struct unifier {
    struct ir_module *module;
    struct ir_block *exit;
    struct ir_inst *result, *done;
    departure_array returns;
    departure_array crossed; /* the headers of the loops and switches that a return leaves */
};

bool has_early_return(const struct ir_function *function)
{
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        if (ir_returns(block) && (block->header || ++count > 1))
            return true;
    return false;
}

bool can_unify_returns(const struct ir_function *function)
{
    return !function->module->reconverges_maximally && can_repair_dominance(function);
}

static void find_departures(struct unifier *unifier, const struct ir_function *function)
{
    struct ir_arena *scratch = unifier->module->scratch;
    bool *is_crossed = IR_NEW(scratch, bool, function->blocks.count);
    IR_EACH_BLOCK (block, function) {
        if (!ir_returns(block))
            continue;
        struct departure step = {block, ir_breakable_around(block)};
        IR_PUSH(scratch, unifier->returns, step);
        while (step.construct && !is_crossed[step.construct->index]) {
            is_crossed[step.construct->index] = true;
            step = (struct departure){step.construct, ir_breakable_around(step.construct)};
            IR_PUSH(scratch, unifier->crossed, step);
        }
    }
}

static struct ir_block *destination(const struct unifier *unifier, struct departure departure)
{
    return departure.construct ? departure.construct->merge : unifier->exit;
}

/* Puts `if (done) break;` in the new merge block of a loop or switch that a return leaves. */
static void pass_on_return(struct unifier *unifier, struct departure crossed)
{
    struct ir_block *merge = crossed.block->merge;
    struct ir_block *rest = ir_split_edge(merge, merge->targets[0]);
    struct ir_inst *done = ir_build_load(ir_before(merge->last), unifier->done);
    struct ir_block *targets[] = {destination(unifier, crossed), rest};
    ir_terminate(merge, SpvOpBranchConditional, done, targets, 2);
    ir_set_merge(merge, rest, NULL);
}

static void replace_return(struct unifier *unifier, struct departure departure)
{
    struct ir_cursor at = ir_before(departure.block->last);
    if (unifier->result && at.before->arg_count)
        ir_build_store(at, unifier->result, ir_arg(at.before, 0));
    if (departure.construct)
        ir_build_store(at, unifier->done, ir_bool(unifier->module, true));
    ir_branch(departure.block, destination(unifier, departure));
}

static void wrap_body(struct unifier *unifier, struct ir_function *function)
{
    struct ir_module *module = unifier->module;
    struct ir_block *body = ir_split_block(function->entry, function->entry->first);
    ir_terminate(function->entry, SpvOpSwitch, ir_uint(module, 0), &body, 1);
    ir_set_merge(function->entry, unifier->exit, NULL);

    /* Without a first store, the variables would seem live around a loop that makes the call. */
    struct ir_cursor start = ir_before(function->entry->last);
    struct ir_inst *type = function->definition->type;
    if (unifier->done)
        ir_build_store(start, unifier->done, ir_bool(module, false));
    if (unifier->done && unifier->result && ir_can_invent(type))
        ir_build_store(start, unifier->result, ir_undef(module, type));

    ir_terminate(unifier->exit, SpvOpReturn, NULL, NULL, 0);
    if (unifier->result)
        ir_terminate(unifier->exit, SpvOpReturnValue,
                     ir_build_load(ir_before(unifier->exit->last), unifier->result), NULL, 0);
}

void unify_returns(struct ir_function *function)
{
    struct unifier unifier = {.module = function->module, .exit = ir_new_block(function)};
    find_departures(&unifier, function);
    if (function->definition->type->op != SpvOpTypeVoid) {
        unifier.result = ir_new_local(function, function->definition->type);
        unifier.result->flags |= function->definition->flags & IR_RELAXED;
    }
    if (unifier.crossed.count)
        unifier.done = ir_new_local(function, ir_bool_type(unifier.module));

    for (uint32_t i = 0; i < unifier.crossed.count; i++)
        ir_insert_merge(unifier.crossed.at[i].block);
    for (uint32_t i = 0; i < unifier.crossed.count; i++)
        pass_on_return(&unifier, unifier.crossed.at[i]);
    for (uint32_t i = 0; i < unifier.returns.count; i++)
        replace_return(&unifier, unifier.returns.at[i]);
    wrap_body(&unifier, function);

    ir_analyze(function);
    if (unifier.crossed.count)
        repair_dominance(function);
}
