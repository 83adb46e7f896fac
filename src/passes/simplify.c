#include "passes/simplify.h"

#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/pointers.h"
#include "ir/structure.h"
#include "passes/fold.h"
#include "passes/resolve_branch.h"
#include "passes/value_table.h"

/* Equal numbers mean that nothing was written in between. */
struct epochs {
    uint32_t private_memory, shared_memory;
    struct ir_inst *last_store; /* the one that began the private epoch, if one did */
};

struct simplifier {
    struct ir_module *module;
    struct value_table values;
    struct epochs now;
    struct epochs *at_exit; /* by block index */
    uint32_t stretch;       /* of code with no label and no side effect in it */
    uint32_t clock;
    uint32_t loop_end;      /* the index of the first block after the loops that the sweep is in */
    uint32_t next_write[2]; /* for find_write() */
    enum progress progress;
};

static bool is_private_store(const struct simplifier *simplifier, const struct ir_inst *inst)
{
    return inst->op == SpvOpStore && ir_memory_of(simplifier->module, inst) == IR_MEMORY_PRIVATE;
}

static void note_write(struct simplifier *simplifier, struct ir_inst *inst)
{
    bool is_private = is_private_store(simplifier, inst);
    simplifier->clock++;
    if (!is_private) {
        simplifier->now.shared_memory = simplifier->clock;
        simplifier->stretch = simplifier->clock;
    }
    simplifier->now.private_memory = simplifier->clock;
    simplifier->now.last_store = is_private ? inst : NULL;
}

/* Loops are met in order, so the search goes on from where that of the loop around stopped. */
static struct ir_inst *find_write(struct simplifier *simplifier, const struct ir_block *loop,
                                  bool only_shared)
{
    uint32_t *at = &simplifier->next_write[only_shared];
    for (*at = *at > loop->index ? *at : loop->index; *at < loop->merge->index; ++*at)
        IR_EACH_INST (inst, loop->function->blocks.at[*at])
            if (inst->effect == IR_WRITES && !(only_shared && is_private_store(simplifier, inst)))
                return inst;
    return NULL;
}

/* What a loop writes, its next trip sees. */
static void note_loop_writes(struct simplifier *simplifier, const struct ir_block *header)
{
    struct ir_inst *write = find_write(simplifier, header, false);
    struct ir_inst *shared_write = write ? find_write(simplifier, header, true) : NULL;
    if (write)
        note_write(simplifier, shared_write ? shared_write : write);
    simplifier->now.last_store = NULL;
}

/* Returns false if every way into the block has been cut. */
static bool enter_block(struct simplifier *simplifier, const struct ir_block *block)
{
    struct epochs *now = &simplifier->now;
    uint32_t fresh = simplifier->stretch = ++simplifier->clock;
    bool reached = false;
    *now = (struct epochs){fresh, fresh, NULL};
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block->preds.at[i]->index >= block->index)
            continue;
        const struct epochs *before = &simplifier->at_exit[block->preds.at[i]->index];
        if (!reached)
            *now = *before;
        if (now->shared_memory != before->shared_memory)
            now->shared_memory = fresh;
        if (now->private_memory != before->private_memory)
            *now = (struct epochs){fresh, now->shared_memory, NULL};
        reached = true;
    }
    if (block->continue_target)
        note_loop_writes(simplifier, block);
    return reached || block == block->function->entry;
}

/* Two equal instructions give the same result if they also agree on this. IR_NONE: never. */
static uint32_t circumstance(const struct simplifier *simplifier, const struct ir_inst *inst)
{
    enum ir_memory memory =
        simplifier->module->has_coherent ? IR_MEMORY_COHERENT : IR_MEMORY_SHARED;
    if (inst->effect == IR_CONVERGENT)
        return simplifier->stretch;
    if (inst->op == SpvOpPhi)
        return inst->block->index;
    if (inst->effect > IR_CONVERGENT)
        return IR_NONE;
    if (inst->op == SpvOpLoad)
        memory = ir_memory_of(simplifier->module, inst);
    if (inst->effect != IR_READS || memory == IR_MEMORY_CONSTANT)
        return ir_is_handle(inst) ? inst->block->index : 0;
    if (ir_is_handle(inst))
        return IR_NONE;
    if (memory == IR_MEMORY_PRIVATE)
        return simplifier->now.private_memory;
    return memory == IR_MEMORY_SHARED ? simplifier->now.shared_memory : IR_NONE;
}

static struct ir_inst *earlier_value(struct simplifier *simplifier, struct ir_inst *inst)
{
    uint32_t key = circumstance(simplifier, inst);
    const struct ir_inst *store = simplifier->now.last_store;
    if (key == IR_NONE)
        return NULL;
    if (inst->op == SpvOpLoad && store && ir_arg(store, 0) == ir_arg(inst, 0) &&
        !ir_stores_rounded_value(store))
        return ir_arg(store, 1);
    return value_table_find_or_add(&simplifier->values, inst, key);
}

/* Returns true if it put a copy of an image or sampler from another block before `inst`. */
static bool bring_handle(struct ir_module *module, struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count && i < 2; i++) {
        struct ir_inst *handle = ir_arg(inst, i);
        bool can_move = handle->op == SpvOpSampledImage || handle->op == SpvOpCopyObject ||
                        handle->op == SpvOpLoad;
        if (!can_move || handle->block == inst->block || !ir_is_handle(handle) ||
            (handle->op == SpvOpLoad && ir_memory_of(module, handle) != IR_MEMORY_CONSTANT))
            continue;
        inst->args[i] = ir_clone_inst(module, handle);
        ir_insert(inst->block, inst, inst->args[i]);
        return true;
    }
    return false;
}

/* Frozen code must keep its arithmetic, its phis and its reads of memory that can change. */
static bool must_keep_form(const struct ir_module *module, const struct ir_inst *inst)
{
    return ir_is_frozen(inst) && !ir_only_moves_data(inst) && !ir_is_chain(inst) &&
           !ir_is_constant_load(module, inst);
}

/* Returns true if the instruction, or what stands before it, has changed. */
static bool simplify_inst(struct simplifier *simplifier, struct ir_inst *inst)
{
    if (ir_is_debug(inst))
        return false;
    if (inst->effect != IR_LANEWISE && inst->op != SpvOpPhi &&
        bring_handle(simplifier->module, inst))
        return true;
    struct ir_inst *result = NULL;
    if (must_keep_form(simplifier->module, inst)) {
        earlier_value(simplifier, inst); /* so that other code can reuse it */
    } else {
        result = fold(simplifier->module, inst);
        result = result ? result : earlier_value(simplifier, inst);
    }
    if (result && result != inst)
        ir_replace(inst, result);
    if (!result && inst->effect == IR_WRITES)
        note_write(simplifier, inst);
    return result != NULL;
}

static void simplify_block(struct simplifier *simplifier, struct ir_block *block)
{
    if (block->continue_target && block->merge->index > simplifier->loop_end)
        simplifier->loop_end = block->merge->index;
    /* Only a loop can carry a change back to code that the sweep has passed. */
    enum progress step = block->index < simplifier->loop_end ? PROGRESS_MADE : PROGRESS_SETTLED;

    /* After a change the walk resumes behind the last settled instruction. */
    struct ir_inst *settled = NULL;
    for (struct ir_inst *inst = block->first; inst; inst = settled ? settled->next : block->first) {
        if (simplify_inst(simplifier, inst))
            note_progress(&simplifier->progress, step);
        else
            settled = inst;
    }
    simplifier->at_exit[block->index] = simplifier->now;
    if (resolve_branch(block))
        simplifier->progress = PROGRESS_MADE;
}

enum progress simplify(struct ir_module *module)
{
    struct simplifier simplifier = {module, .values = value_table_new(module)};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const struct ir_function *function = module->functions.at[i];
        simplifier.loop_end = simplifier.next_write[false] = simplifier.next_write[true] = 0;
        simplifier.at_exit = IR_NEW(module->scratch, struct epochs, function->blocks.count);
        IR_EACH_BLOCK (block, function) {
            if (!block->reachable)
                continue;
            if (enter_block(&simplifier, block))
                simplify_block(&simplifier, block);
            else
                ir_terminate(block, SpvOpUnreachable, NULL, NULL, 0);
        }
    }
    ir_order_functions(module);
    return simplifier.progress;
}
