/*
 * One sweep in block order that folds each instruction, merges it with an equal one that dominates
 * it, and resolves branches on constants.
 *
 *     t = a * 1.0;  if (false) f();  u = a + b;  v = t + b;    =>    u = a + b;  (v is u)
 *
 * Must not merge loads across a write that they could see, nor anything convergent across blocks or
 * side effects. Images and samplers are made again in each block that uses them.
 */
#include "analysis/alias.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/pointers.h"
#include "ir/structure.h"
#include "passes/fold/fold.h"
#include "passes/fold/memory_states.h"
#include "passes/fold/value_table.h"
#include "passes/passes.h"

struct simplifier {
    struct ir_module *module;
    bool folds, numbers_values, folds_branches;
    struct value_table values;
    struct memory_sweep memory;
    uint32_t convergence; /* changes at each label and each side effect that others can see */
    uint32_t loop_end;    /* the index of the first block after the loops that the sweep is in */
    bool has_changed_loop;
    change_set changes;
};

static inline struct ir_inst *find_equal(struct simplifier *simplifier, struct ir_inst *inst,
                                         uint32_t scope)
{
    return value_table_find_or_add(&simplifier->values, inst, scope);
}

/* find_earlier_value() for a load or an image read. */
static struct ir_inst *find_earlier_read(struct simplifier *simplifier, struct ir_inst *read)
{
    const struct ir_module *module = simplifier->module;
    const struct memory_states *now = &simplifier->memory.now;
    if (read->op != SpvOpLoad)
        return module->has_coherent ? NULL : find_equal(simplifier, read, now->shared->number);
    enum ir_memory memory = ir_memory_of(module, read);
    if (memory == IR_MEMORY_CONSTANT)
        return find_equal(simplifier, read, ir_is_handle(read) ? read->block->index : 0);
    if (ir_is_handle(read) || (memory != IR_MEMORY_PRIVATE && memory != IR_MEMORY_SHARED))
        return NULL;

    const struct memory_state *state =
        memory_seen_by(module, memory == IR_MEMORY_PRIVATE ? now->own : now->shared, read);
    struct ir_inst *stored = memory_stored_value(module, state, read);
    return stored ? stored : find_equal(simplifier, read, state->number);
}

/* find_earlier_value() for what depends on more than its operands. */
static struct ir_inst *find_earlier_impure(struct simplifier *simplifier, struct ir_inst *inst)
{
    if (ir_has_trait(inst, OP_READS_MEMORY))
        return find_earlier_read(simplifier, inst);
    if (ir_has_trait(inst, OP_CONVERGENT))
        return find_equal(simplifier, inst, simplifier->convergence);
    return inst->op == SpvOpPhi ? find_equal(simplifier, inst, inst->block->index) : NULL;
}

/* Value numbering: returns an equal value that dominates `inst`, or else records `inst`. */
static struct ir_inst *find_earlier_value(struct simplifier *simplifier, struct ir_inst *inst)
{
    if (!ir_is_pure(inst))
        return find_earlier_impure(simplifier, inst);
    return find_equal(simplifier, inst, ir_is_handle(inst) ? inst->block->index : 0);
}

/*
 * An image or sampler must be made in the block that uses it. Copies one such operand from another
 * block to just before `inst`, and returns whether there was one.
 */
static bool rematerialize_handle(struct ir_module *module, struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count && (i < 2 || inst->op == SpvOpFunctionCall); i++) {
        struct ir_inst *handle = ir_arg(inst, i);
        if (!ir_is_handle(handle) || handle->block == inst->block)
            continue;
        bool can_move = handle->op == SpvOpSampledImage || handle->op == SpvOpCopyObject ||
                        handle->op == SpvOpLoad;
        if (!can_move ||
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
    if (!ir_has_trait(inst, OP_TAKES_NO_HANDLE) && rematerialize_handle(simplifier->module, inst))
        return true;
    struct ir_inst *result = NULL;
    bool may_change = !must_keep_form(simplifier->module, inst);
    if (may_change)
        result = simplifier->folds ? fold(simplifier->module, inst)
                                   : fold_out_of_bounds(simplifier->module, inst);
    if (!result && simplifier->numbers_values) {
        /* What must keep its form is recorded too, so that other code can reuse it. */
        struct ir_inst *earlier = find_earlier_value(simplifier, inst);
        result = may_change ? earlier : NULL;
    }
    if (result && result != inst)
        ir_replace(inst, result);
    if (!result && ir_may_write(inst))
        simplifier->convergence += memory_note_write(&simplifier->memory, inst);
    return result != NULL;
}

static void simplify_block(struct simplifier *simplifier, struct ir_block *block)
{
    if (block->continue_target && block->merge->index > simplifier->loop_end)
        simplifier->loop_end = block->merge->index;
    bool is_in_loop = block->index < simplifier->loop_end;
    simplifier->convergence++;

    /* After a change, the walk resumes after the last unchanged instruction. */
    struct ir_inst *settled = NULL;
    for (struct ir_inst *inst = block->first; inst; inst = settled ? settled->next : block->first) {
        uint32_t op = inst->op;
        if (!simplify_inst(simplifier, inst)) {
            settled = inst;
            continue;
        }
        /* A loop carries a change back to code that the sweep has passed, in memory or in a phi. */
        simplifier->changes |= op == SpvOpCopyMemory            ? CHANGED_MEMORY
                               : op == SpvOpStore && is_in_loop ? CHANGED_VALUES
                                                                : CHANGED_USERS;
        simplifier->has_changed_loop |= is_in_loop;
    }
    memory_leave_block(&simplifier->memory, block);
    if (simplifier->folds_branches && resolve_branch(block))
        simplifier->changes |= CHANGED_CFG;
}

/* Whether another sweep would replace one of its phis, now that the loop's body is simpler. */
static bool has_redundant_phi(struct simplifier *simplifier, const struct ir_block *loop)
{
    uint32_t unused_scope = loop->function->blocks.count + loop->index;
    for (struct ir_inst *phi = loop->first; phi->op == SpvOpPhi; phi = phi->next) {
        bool is_repeat = simplifier->numbers_values && find_equal(simplifier, phi, unused_scope);
        if (!ir_is_frozen(phi) &&
            (is_repeat || (simplifier->folds && fold_phi(simplifier->module, phi))))
            return true;
    }
    return false;
}

static void simplify_function(struct simplifier *simplifier, const struct ir_function *function)
{
    simplifier->loop_end = 0;
    simplifier->has_changed_loop = false;
    memory_enter_function(&simplifier->memory, function);
    IR_EACH_BLOCK (block, function) {
        if (!block->reachable)
            continue;
        if (memory_enter_block(&simplifier->memory, block))
            simplify_block(simplifier, block);
        else
            ir_terminate(block, SpvOpUnreachable, NULL, NULL, 0);
    }
    if (!simplifier->has_changed_loop || (simplifier->changes & CHANGED_CFG))
        return;
    IR_EACH_BLOCK (block, function)
        if (block->continue_target && has_redundant_phi(simplifier, block))
            simplifier->changes |= CHANGED_VALUES;
}

change_set simplify(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct simplifier simplifier = {
        .module = module,
        .folds = !is_skipped(optimizer->options, T_FOLD),
        .numbers_values = !is_skipped(optimizer->options, T_VALUE_NUMBERING),
        .folds_branches = !is_skipped(optimizer->options, T_BRANCH_FOLDING),
        .values = value_table_new(module),
        .memory = {.module = module},
    };
    for (uint32_t i = 0; i < module->functions.count; i++)
        simplify_function(&simplifier, module->functions.at[i]);
    if (simplifier.changes & CHANGED_CFG)
        ir_order_functions(module);
    return simplifier.changes;
}
