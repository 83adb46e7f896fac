#include "ir/structure.h"

#include "ir/cfg.h"

enum {
    MAX_NESTING = 1023 /* as SPIR-V requires */
};

static bool visit_once(struct ir_block *block)
{
    bool first = block->visit != block->function->visit;
    block->visit = block->function->visit;
    return first;
}

static bool was_visited(const struct ir_block *block)
{
    return block->visit == block->function->visit;
}

static void collect(struct ir_block *block, bool reachable)
{
    struct ir_function *function = block->function;
    block->reachable = reachable;
    block->merge_of = block->continue_of = NULL;
    IR_PUSH(function->module->arena, function->blocks, block);
}

static void collect_reachable(struct ir_function *function)
{
    function->visit++;
    function->blocks.count = 0;
    visit_once(function->entry);
    collect(function->entry, true);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const struct ir_block *block = function->blocks.at[i];
        for (uint32_t j = 0; j < block->target_count; j++)
            if (visit_once(block->targets[j]))
                collect(block->targets[j], true);
    }
}

/* An unreachable continue block still branches to its header; a merge block goes nowhere. */
static void keep_as_stub(struct ir_block *block, struct ir_block *loop)
{
    if (!visit_once(block))
        return;
    while (block->first)
        ir_remove(block->first);
    block->merge = block->continue_target = NULL;
    ir_terminate(block, SpvOpUnreachable, NULL, NULL, 0);
    if (loop)
        ir_branch(block, loop);
    collect(block, false);
}

static void drop_unreachable(struct ir_function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        struct ir_block *block = function->blocks.at[i];
        if (block->continue_target) {
            keep_as_stub(block->continue_target, block);
            block->continue_target->continue_of = block;
        }
        if (block->merge) {
            keep_as_stub(block->merge, NULL);
            if (block->merge->merge_of)
                ir_malformed(function->module, "two constructs share a merge block");
            block->merge->merge_of = block;
        }
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        struct ir_block *block = function->blocks.at[i];
        for (uint32_t j = block->preds.count; j-- > 0;)
            if (!was_visited(block->preds.at[j]))
                ir_remove_pred(block, j);
    }
}

/* Searching the merge first puts it last in reverse postorder, behind its whole construct. */
static struct ir_block *next_unvisited(const struct ir_block *block, uint32_t *targets_left)
{
    if (block->merge && visit_once(block->merge))
        return block->merge;
    if (block->continue_target && visit_once(block->continue_target))
        return block->continue_target;
    while (*targets_left > 0)
        if (visit_once(block->targets[--*targets_left]))
            return block->targets[*targets_left];
    return NULL;
}

/* The search's stack grows from the front of the array, and the finished order from its back. */
static void sort_blocks(struct ir_function *function)
{
    struct ir_block **blocks = function->blocks.at;
    uint32_t depth = 1;
    uint32_t sorted = function->blocks.count;
    function->visit++;
    visit_once(function->entry);
    function->entry->index = function->entry->target_count;
    while (depth > 0) {
        struct ir_block *block = blocks[depth - 1];
        struct ir_block *next = next_unvisited(block, &block->index);
        if (next) {
            next->index = next->target_count;
            blocks[depth++] = next;
        } else {
            depth--;
            block->index = --sorted;
            blocks[sorted] = block;
        }
    }
}

/* `a` dominates each visited block, so no block is climbed through twice for one join. */
static struct ir_block *common_dominator(struct ir_block *a, struct ir_block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else if (visit_once(b))
            b = b->dominator;
        else
            break;
    }
    return a;
}

/* One pass is exact, because a back edge can only lead to a block that dominates it. */
static void find_dominator(struct ir_block *block)
{
    struct ir_block *dominator = NULL;
    block->function->visit++;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        struct ir_block *pred = block->preds.at[i];
        if (pred->index < block->index)
            dominator = dominator ? common_dominator(dominator, pred) : pred;
        else if (!block->continue_target)
            ir_malformed(block->function->module, "a branch leads back to no loop header");
    }
    if (!block->reachable)
        dominator = block->continue_of ? block->continue_of : block->merge_of;
    if (!dominator || dominator->index >= block->index)
        ir_malformed(block->function->module, "control flow is not structured");
    block->dominator = dominator;
}

static void find_header(struct ir_block *block)
{
    const struct ir_block *owner = block->merge_of ? block->merge_of : block->continue_of;
    if (owner && owner->index >= block->index)
        ir_malformed(block->function->module, "a construct ends before it begins");
    if (block->continue_of) {
        block->header = block->continue_of;
        block->in_continue = true;
    } else if (block->merge_of) {
        block->header = block->merge_of->header;
        block->in_continue = block->merge_of->in_continue;
    } else {
        block->header = block->dominator->merge ? block->dominator : block->dominator->header;
        block->in_continue = block->dominator->in_continue;
    }
    block->depth = block->header ? block->header->depth + 1 : 0;
    if (block->depth > MAX_NESTING)
        ir_fail(block->function->module->context, SPVLTO_ERROR_LIMIT, SPVLTO_NO_WORD,
                "control flow, with calls inlined, nests deeper than the limit of %d", MAX_NESTING);
}

static void number_dominator_tree(struct ir_function *function)
{
    struct ir_block **blocks = function->blocks.at;
    /* Backwards, `tree_index` is first the distance from the end of the parent's range. */
    for (uint32_t i = function->blocks.count; i-- > 1;) {
        blocks[i]->dominator->tree_size += blocks[i]->tree_size;
        blocks[i]->tree_index = blocks[i]->dominator->tree_size - 1;
    }
    for (uint32_t i = 1; i < function->blocks.count; i++) {
        const struct ir_block *parent = blocks[i]->dominator;
        blocks[i]->tree_index = parent->tree_index + parent->tree_size - blocks[i]->tree_index;
    }
    function->locals->tree_size = UINT32_MAX;
}

void ir_analyze(struct ir_function *function)
{
    if (function->analyzed)
        return;
    if (function->entry->preds.count)
        ir_malformed(function->module, "a branch leads to a function's first block");
    collect_reachable(function);
    drop_unreachable(function);
    sort_blocks(function);
    IR_EACH_BLOCK (block, function) {
        block->tree_size = 1;
        if (block != function->entry) {
            find_dominator(block);
            find_header(block);
        }
    }
    number_dominator_tree(function);
    function->analyzed = true;
}

void ir_connect_stubs(struct ir_function *function)
{
    IR_EACH_BLOCK (stub, function) {
        if (stub->reachable || stub->target_count || !ir_loop_around(stub))
            continue;
        struct ir_block *around = stub->header;
        if (!around->continue_target)
            ir_branch(stub, around->merge);
        else if (ir_dominates(around->continue_target, stub))
            ir_branch(stub, around);
        else
            ir_branch(stub, around->continue_target);
    }
}

struct ir_block **ir_dominator_order(const struct ir_function *function)
{
    struct ir_block **order =
        ir_reserve(function->module->scratch, function->blocks.count * sizeof *order);
    IR_EACH_BLOCK (block, function)
        order[block->tree_index] = block;
    return order;
}

uint32_t ir_forward_edge_count(const struct ir_block *block)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->preds.count; i++)
        count += block->preds.at[i]->index < block->index;
    return count;
}

struct ir_block *ir_loop_around(const struct ir_block *block)
{
    struct ir_block *header = block->header;
    while (header && !header->continue_target)
        header = header->header;
    return header;
}

struct ir_block *ir_breakable_around(const struct ir_block *block)
{
    struct ir_block *header = block->header;
    while (header && !header->continue_target && header->last->op != SpvOpSwitch)
        header = header->header;
    return header;
}

bool ir_has_early_exit(const struct ir_block *header, const struct ir_block *target)
{
    for (uint32_t i = 0; i < target->preds.count; i++) {
        const struct ir_block *pred = target->preds.at[i];
        if (pred == header || (target->continue_target && ir_dominates(target, pred)))
            continue;
        if (pred->header != header || pred->merge || pred->target_count > 1)
            return true;
    }
    return false;
}
