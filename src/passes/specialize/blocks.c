/*
 * Copies the blocks of one function that can run, in order, and folds what the baked constants
 * decide. A block that has only one way in is appended to the copy of its predecessor. Edges and
 * phis are connected last.
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/fold/fold.h"
#include "passes/specialize/specializer.h"

/* What became of a block of the generic function. */
struct fate {
    struct ir_block *copy;        /* holds its instructions */
    const struct ir_block *taken; /* its only target that is left, or NULL if all are */
    bool is_reached;
    bool stays_header;
    bool runs_on; /* its target's instructions follow in `copy` */
};

struct body {
    struct specializer *specializer;
    struct ir_function *function;
    struct fate *fates; /* by the index of the generic block */
};

static struct fate *fate_of(const struct body *body, const struct ir_block *generic)
{
    return &body->fates[generic->index];
}

/* False for a back edge, until the block that it comes from has been copied. */
static bool has_edge(const struct body *body, const struct ir_block *from,
                     const struct ir_block *to)
{
    const struct fate *fate = fate_of(body, from);
    return fate->copy && (!fate->taken || fate->taken == to);
}

/* The value that the phi has on each of its edges so far, or NULL if they differ. */
static struct ir_inst *only_value(const struct body *body, const struct ir_inst *phi)
{
    struct ir_inst *only = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        if (!has_edge(body, phi->block->preds.at[i], phi->block))
            continue;
        struct ir_inst *value = value_for(body->specializer, phi->args[i]);
        if (only && value != only)
            return NULL;
        only = value;
    }
    return only;
}

/* A phi that stays has no operands, and is in no list, until connect_phis(). */
static void copy_phi(const struct body *body, const struct ir_inst *phi, struct ir_block *block,
                     bool is_in_loop_header)
{
    struct specializer *specializer = body->specializer;
    struct ir_inst *only = is_in_loop_header ? NULL : only_value(body, phi);
    struct ir_inst *copy = start_copy(specializer, phi);
    copy->block = block;
    copy->arg_count = 0;
    if (only) {
        ir_insert(block, NULL, copy);
        ir_replace(copy, only);
        specializer->copies[phi->id] = only;
    } else {
        translate_operands(specializer, copy);
    }
}

static struct ir_inst *fold_fully(struct ir_module *module, struct ir_inst *inst)
{
    struct ir_inst *result = fold(module, inst);
    while (result == inst)
        result = fold(module, inst);
    if (result)
        ir_replace(inst, result);
    return result ? result : inst;
}

/* Debug info may describe a value that does not dominate it, and so has no copy. */
static bool describes_missing_value(struct specializer *specializer, const struct ir_inst *record)
{
    for (uint32_t i = 0; i < record->arg_count; i++)
        if (!value_for(specializer, record->args[i]))
            return true;
    return false;
}

static void copy_insts(const struct body *body, const struct ir_block *generic,
                       struct ir_block *block, bool is_loop_header)
{
    struct specializer *specializer = body->specializer;
    const struct ir_inst *inst = generic->first;
    for (; inst->op == SpvOpPhi; inst = inst->next)
        copy_phi(body, inst, block, is_loop_header);
    for (; inst; inst = inst->next) {
        if (ir_is_debug(inst) && describes_missing_value(specializer, inst))
            continue;
        struct ir_inst *copy = start_copy(specializer, inst);
        bool has_new_constant = translate_operands(specializer, copy);
        ir_insert(block, NULL, copy);
        if (has_new_constant && ir_is_pure(copy))
            specializer->copies[inst->id] = fold_fully(specializer->module, copy);
    }
}

/* The target that the copied terminator is sure to take, or NULL. */
static const struct ir_block *decided_target(const struct ir_block *generic,
                                             const struct ir_inst *branch)
{
    uint64_t selector = 0;
    if (generic->target_count < 2 || !ir_constant_bits(ir_arg(branch, 0), 0, &selector))
        return NULL;
    return ir_target_for(generic, selector);
}

/* Copies a loop's header on trial, as for the first trip. */
static bool exits_at_once(const struct body *body, const struct ir_block *loop)
{
    if (!ir_branches_to(loop, loop->merge))
        return false;
    struct ir_block *trial = ir_new_block(body->function);
    copy_insts(body, loop, trial, false);
    IR_EACH_INST (inst, loop)
        body->specializer->copies[inst->id] = NULL;
    return decided_target(loop, trial->last) == loop->merge;
}

static bool keeps_role(const struct body *body, const struct ir_block *generic)
{
    return (generic->merge_of && fate_of(body, generic->merge_of)->stays_header) ||
           (generic->continue_of && fate_of(body, generic->continue_of)->stays_header);
}

/* The predecessor to whose copy the block can be appended, or NULL. */
static struct fate *joinable_pred(const struct body *body, const struct ir_block *generic)
{
    struct fate *only = NULL;
    for (uint32_t i = 0; i < generic->preds.count; i++) {
        if (!has_edge(body, generic->preds.at[i], generic))
            continue;
        if (only)
            return NULL;
        only = fate_of(body, generic->preds.at[i]);
    }
    bool can_join = only && only->copy->last->op == SpvOpBranch && !only->stays_header;
    return can_join && !keeps_role(body, generic) ? only : NULL;
}

/* As in resolve_branch.c, a construct that a nested `break` leaves must stay, and a back edge too.
 */
static void take_only(struct fate *fate, const struct ir_block *generic,
                      const struct ir_block *taken)
{
    struct ir_module *module = fate->copy->function->module;
    struct ir_inst *branch = fate->copy->last;
    bool is_selection = generic->merge && !generic->continue_target;
    if (is_selection && taken != generic->merge && ir_has_early_exit(generic, generic->merge)) {
        if (branch->op == SpvOpSwitch) {
            ir_rewrite(module, branch, SpvOpSwitch, (struct ir_inst *[]){ir_uint(module, 0)}, 1,
                       NULL, 0);
            fate->taken = taken;
        }
        return;
    }
    if (!is_selection && generic->targets[generic->targets[0] == taken]->index <= generic->index)
        return;
    ir_rewrite(module, branch, SpvOpBranch, NULL, 0, NULL, 0);
    fate->taken = taken;
    fate->stays_header &= !is_selection;
}

static void copy_block(const struct body *body, const struct ir_block *generic)
{
    struct fate *fate = fate_of(body, generic);
    bool is_loop = generic->continue_target && !exits_at_once(body, generic);
    struct fate *pred = is_loop ? NULL : joinable_pred(body, generic);
    struct ir_block *block = pred ? pred->copy : ir_new_block(body->function);
    if (pred) {
        ir_remove(block->last);
        pred->runs_on = true;
    }
    copy_insts(body, generic, block, is_loop);
    fate->copy = block;
    fate->stays_header = generic->continue_target ? is_loop : generic->merge != NULL;

    const struct ir_block *taken = decided_target(generic, block->last);
    if (taken)
        take_only(fate, generic, taken);
    if (fate->taken)
        fate_of(body, fate->taken)->is_reached = true;
    for (uint32_t i = 0; i < generic->target_count && !fate->taken; i++)
        fate_of(body, generic->targets[i])->is_reached = true;
}

/* A merge or continue block that nothing reaches is left empty, for ir_analyze() to make a stub. */
static struct ir_block *copy_or_stub(const struct body *body, const struct ir_block *generic)
{
    const struct fate *fate = fate_of(body, generic);
    return fate->copy ? fate->copy : ir_new_block(body->function);
}

static void connect_block(const struct body *body, const struct ir_block *generic)
{
    const struct fate *fate = fate_of(body, generic);
    uint32_t count = fate->taken ? 1 : generic->target_count;
    struct ir_block **targets =
        ir_reserve(body->function->module->scratch, count * sizeof *targets);
    for (uint32_t i = 0; i < count; i++)
        targets[i] = fate_of(body, fate->taken ? fate->taken : generic->targets[i])->copy;
    ir_set_targets(fate->copy, targets, count);
    if (!fate->stays_header)
        return;
    ir_set_merge(fate->copy, copy_or_stub(body, generic->merge),
                 generic->continue_target ? copy_or_stub(body, generic->continue_target) : NULL);
    if (generic->control)
        fate->copy->control = value_for(body->specializer, generic->control);
}

static void connect_phis(const struct body *body, const struct ir_block *generic)
{
    struct specializer *specializer = body->specializer;
    struct ir_block *block = fate_of(body, generic)->copy;
    struct ir_inst *first = block->first;
    for (const struct ir_inst *phi = generic->first; phi->op == SpvOpPhi; phi = phi->next) {
        struct ir_inst *copy = specializer->copies[phi->id];
        if (copy->op != SpvOpPhi || copy->arg_count)
            continue; /* another value stands for it */
        ir_reshape(specializer->module, copy, SpvOpPhi, block->preds.count, 0);
        for (uint32_t i = 0; i < phi->arg_count; i++) {
            const struct ir_block *pred = generic->preds.at[i];
            if (has_edge(body, pred, generic))
                copy->args[ir_pred_index(block, fate_of(body, pred)->copy)] =
                    value_for(specializer, phi->args[i]);
        }
        ir_insert(block, first, copy);
    }
}

void copy_body(struct specializer *specializer, const struct ir_function *generic,
               struct ir_function *function)
{
    uint32_t count = generic->blocks.count;
    struct body body = {specializer, function,
                        IR_NEW(specializer->module->scratch, struct fate, count)};
    body.fates[0].is_reached = true;
    for (uint32_t i = 0; i < count; i++)
        if (body.fates[i].is_reached)
            copy_block(&body, generic->blocks.at[i]);
    function->entry = body.fates[0].copy;
    for (uint32_t i = 0; i < count; i++)
        if (body.fates[i].copy && !body.fates[i].runs_on)
            connect_block(&body, generic->blocks.at[i]);
    for (uint32_t i = 0; i < count; i++)
        if (body.fates[i].copy)
            connect_phis(&body, generic->blocks.at[i]);
}
