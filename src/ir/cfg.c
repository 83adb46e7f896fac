#include "ir/cfg.h"

#include <assert.h>

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "ir/types.h"

enum {
    FEW_PREDS = 4
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define EACH_PHI(phi, block)                                                                       \
    for (struct ir_inst *phi = (block)->first; phi && phi->op == SpvOpPhi; phi = phi->next)
/* NOLINTEND(bugprone-macro-parentheses) */

struct ir_block *ir_new_block(struct ir_function *function)
{
    struct ir_block *block = IR_NEW(function->module->arena, struct ir_block, 1);
    block->id = ir_new_id(function->module);
    block->function = function;
    function->analyzed = false;
    return block;
}

/* Keeps a join of thousands of edges from being searched for each of them. */
static void note_edge(const struct ir_block *block, uint32_t index)
{
    struct ir_block *pred = block->preds.at[index];
    pred->was_pred = true;
    if (block->preds.count > FEW_PREDS)
        pred->edge_hint = index;
}

uint32_t ir_pred_index(const struct ir_block *block, const struct ir_block *pred)
{
    if (pred->edge_hint < block->preds.count && block->preds.at[pred->edge_hint] == pred)
        return pred->edge_hint;
    for (uint32_t i = block->preds.count; i-- > 0;)
        if (block->preds.at[i] == pred)
            return i;
    return IR_NONE;
}

static void append_pred(struct ir_block *block, struct ir_block *pred)
{
    struct ir_module *module = block->function->module;
    IR_PUSH(module->arena, block->preds, pred);
    note_edge(block, block->preds.count - 1);
    EACH_PHI (phi, block) {
        struct ir_inst **values = phi->args;
        uint32_t count = phi->arg_count;
        ir_reshape(module, phi, SpvOpPhi, count + 1, 0);
        memcpy(phi->args, values, count * sizeof *values);
        phi->args[count] = ir_undef(module, phi->type);
    }
}

static void add_pred(struct ir_block *block, struct ir_block *pred)
{
    if (ir_pred_index(block, pred) == IR_NONE)
        append_pred(block, pred);
}

void ir_remove_pred(struct ir_block *block, uint32_t index)
{
    uint32_t after = --block->preds.count - index;
    memmove(block->preds.at + index, block->preds.at + index + 1, after * sizeof *block->preds.at);
    EACH_PHI (phi, block) {
        memmove(phi->args + index, phi->args + index + 1, after * sizeof *phi->args);
        phi->arg_count--;
    }
    block->function->analyzed = false;
}

static void rename_pred(struct ir_block *block, const struct ir_block *old, struct ir_block *pred)
{
    uint32_t index = ir_pred_index(block, old);
    if (index == IR_NONE)
        return;
    block->preds.at[index] = pred;
    note_edge(block, index);
}

void ir_set_targets(struct ir_block *block, struct ir_block *const *targets, uint32_t count)
{
    /* A block that was never a predecessor can only be found where this loop has just put it. */
    bool is_fresh = !block->was_pred;
    block->targets = ir_reserve(block->function->module->arena, count * sizeof *targets);
    block->target_count = count;
    for (uint32_t i = 0; i < count; i++) {
        block->targets[i] = targets[i];
        const ir_block_array *preds = &targets[i]->preds;
        if (!is_fresh)
            add_pred(targets[i], block);
        else if (!preds->count || preds->at[preds->count - 1] != block)
            append_pred(targets[i], block);
    }
    block->function->analyzed = false;
}

static bool contains(struct ir_block *const *blocks, uint32_t count, const struct ir_block *block)
{
    for (uint32_t i = 0; i < count; i++)
        if (blocks[i] == block)
            return true;
    return false;
}

bool ir_branches_to(const struct ir_block *block, const struct ir_block *target)
{
    return contains(block->targets, block->target_count, target);
}

struct ir_block *ir_target_for(const struct ir_block *block, uint64_t selector)
{
    const struct ir_inst *branch = block->last;
    if (branch->op == SpvOpBranchConditional)
        return block->targets[!selector];
    uint32_t width = ir_bit_width(ir_arg(branch, 0)->type);
    const uint32_t *words = branch->literals;
    for (uint32_t i = 1; i < block->target_count; i++) {
        uint64_t value = *words++;
        if (width > 32)
            value |= (uint64_t)*words++ << 32;
        if (ir_truncate(value, width) == selector)
            return block->targets[i];
    }
    return block->targets[0];
}

void ir_terminate(struct ir_block *block, uint32_t op, struct ir_inst *operand,
                  struct ir_block *const *targets, uint32_t count)
{
    struct ir_module *module = block->function->module;
    for (uint32_t i = 0; i < block->target_count; i++) {
        uint32_t index = ir_pred_index(block->targets[i], block);
        if (index != IR_NONE && !contains(targets, count, block->targets[i]))
            ir_remove_pred(block->targets[i], index);
    }
    ir_set_targets(block, targets, count);

    if (!ir_is_terminated(block))
        ir_insert(block, NULL, ir_new_inst(module, op, NULL, 0, 0));
    ir_rewrite(module, block->last, op, &operand, operand ? 1 : 0, NULL, 0);
}

void ir_set_merge(struct ir_block *block, struct ir_block *merge, struct ir_block *continue_target)
{
    if (!merge || !continue_target != !block->continue_target)
        block->control = NULL;
    if (block->merge && block->merge->merge_of == block)
        block->merge->merge_of = NULL;
    if (block->continue_target && block->continue_target->continue_of == block)
        block->continue_target->continue_of = NULL;
    block->merge = merge;
    block->continue_target = continue_target;
    if (merge)
        merge->merge_of = block;
    if (continue_target)
        continue_target->continue_of = block;
    block->function->analyzed = false;
}

static void replace_target(struct ir_block *block, const struct ir_block *old,
                           struct ir_block *target)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        if (block->targets[i] == old)
            block->targets[i] = target;
    block->function->analyzed = false;
}

void ir_retarget(struct ir_block *block, struct ir_block *old, struct ir_block *target)
{
    ir_remove_pred(old, ir_pred_index(old, block));
    replace_target(block, old, target);
    add_pred(target, block);
}

void ir_bypass(struct ir_block *block)
{
    struct ir_block *pred = block->preds.at[0];
    struct ir_block *target = block->targets[0];
    assert(block->preds.count == 1 && ir_pred_index(target, pred) == IR_NONE);
    replace_target(pred, block, target);
    rename_pred(target, block, pred);
    block->preds.count = 0;
    block->target_count = 0;
}

/* Hands `from`'s outgoing edges to `to`, and the selection that they make. */
static void move_exits(struct ir_block *from, struct ir_block *to)
{
    to->targets = from->targets;
    to->target_count = from->target_count;
    from->target_count = 0;
    for (uint32_t i = 0; i < to->target_count; i++)
        rename_pred(to->targets[i], from, to);
    if (from->merge && !from->continue_target) {
        struct ir_inst *control = from->control;
        ir_set_merge(to, from->merge, NULL);
        ir_set_merge(from, NULL, NULL);
        to->control = control;
    }
    to->function->analyzed = false;
}

static void move_to_end(struct ir_inst *first, struct ir_block *to)
{
    for (struct ir_inst *inst = first, *next = NULL; inst; inst = next) {
        next = inst->next;
        ir_remove(inst);
        ir_insert(to, NULL, inst);
    }
}

/* A DebugFunctionDefinition must stay in its function's first block. */
static void take_back_definition(struct ir_block *entry, const struct ir_block *tail)
{
    IR_EACH_INST (inst, tail) {
        if (inst->op == IR_DEBUG(FunctionDefinition)) {
            ir_remove(inst);
            ir_insert(entry, NULL, inst);
            return;
        }
    }
}

struct ir_block *ir_split_block(struct ir_block *block, struct ir_inst *first)
{
    struct ir_block *tail = ir_new_block(block->function);
    tail->in_continue = block->in_continue;
    move_to_end(first, tail);
    if (block == block->function->entry)
        take_back_definition(block, tail);
    move_exits(block, tail);
    ir_branch(block, tail);
    block->last->origin = first->origin;
    return tail;
}

void ir_join_blocks(struct ir_block *block)
{
    struct ir_block *tail = block->targets[0];
    assert(block->target_count == 1 && tail->preds.count == 1 && !tail->continue_target);
    while (tail->first->op == SpvOpPhi)
        ir_replace(tail->first, ir_arg(tail->first, 0));
    ir_remove(block->last);
    move_to_end(tail->first, block);
    move_exits(tail, block);
    tail->preds.count = 0;
}

struct ir_block *ir_insert_merge(struct ir_block *header)
{
    struct ir_block *old = header->merge;
    struct ir_block *merge = ir_new_block(header->function);
    for (uint32_t i = 0; i < old->preds.count; i++) {
        struct ir_block *pred = old->preds.at[i];
        bool is_back_edge = old->continue_target && ir_dominates(old, pred);
        bool from_outside = old->continue_of && !ir_dominates(header, pred);
        if (!is_back_edge && !from_outside)
            append_pred(merge, pred);
    }
    ir_branch(merge, old);

    EACH_PHI (phi, old) {
        struct ir_inst *collected = ir_build_phi(merge, phi->type);
        collected->flags = phi->flags;
        collected->notes = phi->flags & IR_DECORATED ? phi->notes : NULL;
        for (uint32_t i = 0; i < merge->preds.count; i++)
            collected->args[i] = ir_arg(phi, ir_pred_index(old, merge->preds.at[i]));
        phi->args[phi->arg_count - 1] = collected;
    }
    /* From the last, so that no removal shifts the others. */
    for (uint32_t i = merge->preds.count; i-- > 0;) {
        ir_remove_pred(old, ir_pred_index(old, merge->preds.at[i]));
        replace_target(merge->preds.at[i], old, merge);
    }
    ir_set_merge(header, merge, header->continue_target);
    return merge;
}

struct ir_block *ir_split_edge(struct ir_block *from, struct ir_block *to)
{
    struct ir_block *middle = ir_new_block(from->function);
    rename_pred(to, from, middle);
    replace_target(from, to, middle);
    add_pred(middle, from);
    ir_branch(middle, to);
    return middle;
}

void ir_copy_edges(struct ir_block *copy, const struct ir_block *block,
                   struct ir_block *const *copies)
{
    struct ir_arena *arena = copy->function->module->arena;
    copy->targets = ir_reserve(arena, block->target_count * sizeof *copy->targets);
    copy->target_count = block->target_count;
    for (uint32_t i = 0; i < block->target_count; i++)
        copy->targets[i] = copies[block->targets[i]->id];
    for (uint32_t i = 0; i < block->preds.count; i++) {
        IR_PUSH(arena, copy->preds, copies[block->preds.at[i]->id]);
        note_edge(copy, i);
    }
    if (block->merge)
        ir_set_merge(copy, copies[block->merge->id],
                     block->continue_target ? copies[block->continue_target->id] : NULL);
    copy->control = block->control;
}

void ir_swap_targets(struct ir_block *block)
{
    struct ir_block *first = block->targets[0];
    block->targets[0] = block->targets[1];
    block->targets[1] = first;
    if (block->last->literal_count) {
        uint32_t weight = block->last->literals[0];
        block->last->literals[0] = block->last->literals[1];
        block->last->literals[1] = weight;
    }
    block->function->analyzed = false;
}
