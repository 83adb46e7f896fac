/* Which loops unroll_loops() should unroll: an estimate of the code before and after. */
#include "analysis/alias.h"
#include "analysis/loops.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/pointers.h"
#include "ir/structure.h"
#include "passes/control/control.h"

enum {
    MAX_SIZE_FOR_VARYINGS = 512 /* of the unrolled code, in instructions */
};

/* What becomes of an instruction when the loop is unrolled. */
enum outcome {
    INVARIANT, /* it is the same in every trip, so the copies merge */
    FOLDED,
    REPEATED
};

struct estimate {
    const struct shader *shader;
    const struct counted_loop *loop;
    uint8_t *outcomes; /* by id */
    struct ir_uses *uses;
    uint32_t before, after;
    bool frees_varying;
};

static enum outcome outcome_of_phi(const struct counted_loop *loop, const struct ir_inst *phi)
{
    for (uint32_t i = 0; i < loop->counters.count; i++)
        if (loop->counters.assumptions[i].phi == phi)
            return FOLDED;
    return REPEATED;
}

static enum outcome outcome_of(const struct estimate *estimate, const struct ir_inst *inst)
{
    if (inst->op == SpvOpPhi)
        return outcome_of_phi(estimate->loop, inst);
    if (!ir_is_pure(inst) && !ir_is_constant_load(estimate->shader->module, inst))
        return REPEATED;
    bool all_invariant = true;
    bool all_known = !ir_is_glsl_function(inst) && !ir_is_chain(inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = ir_arg(inst, i);
        all_invariant &= estimate->outcomes[operand->id] == INVARIANT;
        all_known &= estimate->outcomes[operand->id] == FOLDED || ir_is_constant(operand);
    }
    return all_invariant ? INVARIANT : all_known ? FOLDED : REPEATED;
}

static bool is_partly_needed(const struct io_variable *output)
{
    for (uint32_t i = 0; i < output->slot_count; i++)
        if (!io_is_needed(&output->slots[i], IO_OBSERVED))
            return true;
    return false;
}

/*
 * Whether unrolling may let part of a varying go: the counter indexes an input that has more
 * elements than the loop has trips, or an output that is partly dead.
 */
static bool frees_varying(const struct estimate *estimate, const struct ir_inst *chain,
                          uint32_t runs)
{
    const struct shader *shader = estimate->shader;
    const struct io_variable *input = io_find_variable(&shader->inputs, ir_arg(chain, 0));
    const struct io_variable *variable =
        input ? input : io_find_variable(&shader->outputs, ir_arg(chain, 0));
    if (!variable || variable->fixed || (!input && shader->module->stage == SPVLTO_STAGE_FRAGMENT))
        return false;
    const struct ir_inst *type = variable->type;
    for (uint32_t i = 1U + variable->per_vertex; i < chain->arg_count && ir_is_composite(type);
         i++) {
        uint32_t member = 0;
        if (estimate->outcomes[ir_arg(chain, i)->id] == FOLDED && !ir_is_vector(type))
            return input ? runs < ir_member_count(type) : is_partly_needed(variable);
        ir_constant_index(ir_arg(chain, i), &member);
        type = ir_member_type(shader->module, type, member);
    }
    return false;
}

static bool has_known_indices(const struct estimate *estimate, struct ir_inst *pointer)
{
    for (; ir_is_chain(pointer); pointer = ir_arg(pointer, 0))
        for (uint32_t i = 1; i < pointer->arg_count; i++)
            if (estimate->outcomes[ir_arg(pointer, i)->id] != FOLDED &&
                !ir_is_constant(ir_arg(pointer, i)))
                return false;
    return true;
}

/*
 * Whether `inst` accesses a local that only the counter indexes. After unrolling, SSA construction
 * removes such accesses.
 */
static bool will_be_promoted(struct estimate *estimate, struct ir_inst *inst)
{
    bool is_access = inst->op == SpvOpLoad || inst->op == SpvOpStore;
    const struct ir_inst *root = ir_pointer_root(is_access ? ir_arg(inst, 0) : inst);
    if (root->op != SpvOpVariable || ir_storage_of(root) != SpvStorageClassFunction)
        return false;
    if (!estimate->uses->by_id)
        *estimate->uses = ir_find_uses(estimate->shader->module);
    const struct ir_variable_uses *uses = ir_uses_of(estimate->uses, root);
    for (uint32_t i = 0; i < uses->accesses.count; i++)
        if (!has_known_indices(estimate, ir_arg(uses->accesses.at[i], 0)))
            return false;
    return !uses->escapes;
}

static void estimate_block(struct estimate *estimate, const struct ir_block *block)
{
    const struct counted_loop *loop = estimate->loop;
    uint32_t runs = loop->repeats + (block->index <= loop->exit->index);
    bool is_header = block == loop->header;
    /*
     * A block costs a label and a branch, and a header also a merge instruction. Only the blocks of
     * inner constructs remain after unrolling.
     */
    uint32_t overhead = block->merge ? 3 : 2;
    estimate->before += overhead;
    if (!is_header && (block->merge || block->header != loop->header))
        estimate->after += runs * overhead;

    for (struct ir_inst *inst = block->first; inst != block->last; inst = inst->next) {
        if (ir_is_debug(inst))
            continue;
        enum outcome outcome = estimate->outcomes[inst->id];
        estimate->before++;
        if (outcome != FOLDED && !(is_header && inst->op == SpvOpPhi) &&
            !will_be_promoted(estimate, inst))
            estimate->after += outcome == INVARIANT ? 1 : runs;
        if (ir_is_chain(inst))
            estimate->frees_varying |= frees_varying(estimate, inst, runs);
    }
}

/* Returns false if that many more instructions would take the stage past twice its original size.
 */
static bool take_room(const struct ir_module *module, struct unroll_tables *tables, int64_t growth)
{
    for (uint32_t i = 0; i < module->functions.count && !tables->has_size; i++)
        tables->size += ir_function_size(module->functions.at[i]);
    tables->has_size = true;
    if (tables->size + growth > 2 * (int64_t)module->original_size)
        return false;
    tables->size += growth;
    return true;
}

bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget)
{
    if (!tables->outcomes)
        tables->outcomes = IR_TABLE(shader->module, uint8_t);
    struct estimate estimate = {shader, loop, tables->outcomes, .uses = &tables->uses};
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (inst, loop_block(loop, i))
            estimate.outcomes[inst->id] = (uint8_t)outcome_of(&estimate, inst);
    for (uint32_t i = 0; i < loop->block_count; i++)
        estimate_block(&estimate, loop_block(loop, i));
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (inst, loop_block(loop, i))
            estimate.outcomes[inst->id] = INVARIANT;
    uint64_t copies = (uint64_t)estimate.before * loop->repeats;
    bool shrinks = estimate.after <= estimate.before && !ir_may_be_exact(loop->header->last);
    bool frees_enough = estimate.frees_varying && estimate.after <= MAX_SIZE_FOR_VARYINGS;
    if (copies > *budget ||
        !(shrinks || loop_has_hint(loop->header, SpvLoopControlUnrollMask) ||
          (frees_enough &&
           take_room(shader->module, tables, (int64_t)estimate.after - estimate.before))))
        return false;
    *budget -= (uint32_t)copies;
    return true;
}
