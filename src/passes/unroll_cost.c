#include "passes/unroll_cost.h"

#include "ir/constants.h"
#include "ir/pointers.h"
#include "ir/structure.h"

enum {
    MAX_REPEATS = 32,
    MAX_SIZE_FOR_VARYINGS = 512, /* of the unrolled code, in instructions */
};

static bool find_shape(struct ir_block *header, struct counted_loop *loop)
{
    const struct ir_block *merge = header->merge;
    const struct ir_block *next = header->continue_target;
    uint32_t entry = loop_entry_edge(header);
    if (entry == IR_NONE || !next->reachable || merge->preds.count != 1 || next->preds.count != 1 ||
        (header->control && (header->control->literals[0] & SpvLoopControlDontUnrollMask)))
        return false;
    *loop = (struct counted_loop){header, header->preds.at[1 - entry], merge->preds.at[0],
                                  .block_count = merge->index - header->index};
    const struct ir_block *exit = loop->exit;
    const struct ir_block *body_end = next->preds.at[0];
    if (exit->last->op != SpvOpBranchConditional ||
        (exit != header && (exit->header != header || exit->merge)) ||
        !ir_dominates(exit, loop->latch) || exit->targets[0] == exit->targets[1])
        return false;
    if (ir_is_constant(ir_arg(exit->last, 0)))
        return false;
    loop->leaves_if_false = exit->targets[1] == merge;
    return (body_end == exit || body_end == header ||
            (body_end->header == header && body_end->target_count == 1)) &&
           (header == exit || header->target_count == 1) && !loop->latch->merge;
}

/* Moves the counters on by one trip, and forgets those that are no longer known. */
static void advance(struct predictor *counters, uint32_t back_edge)
{
    struct predictor before = *counters;
    counters->count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        const struct ir_inst *phi = before.assumptions[i].phi;
        struct ir_inst *next = predict(&before, ir_arg(phi, back_edge));
        if (next && ir_is_constant(next))
            counters->assumptions[counters->count++] = (struct assumption){phi, next};
    }
}

bool count_trips(struct ir_block *header, struct counted_loop *loop)
{
    if (!find_shape(header, loop))
        return false;
    struct predictor *counters = &loop->counters;
    uint32_t entry = loop_entry_edge(header);
    counters->loop = header;
    for (const struct ir_inst *phi = header->first; phi->op == SpvOpPhi; phi = phi->next)
        if (!phi->type->depth && ir_is_constant(ir_arg(phi, entry)) &&
            counters->count < MAX_ASSUMPTIONS)
            counters->assumptions[counters->count++] = (struct assumption){phi, ir_arg(phi, entry)};

    for (; counters->count && loop->repeats <= MAX_REPEATS; loop->repeats++) {
        const struct ir_inst *condition = predict(counters, ir_arg(loop->exit->last, 0));
        uint64_t bits = 0;
        if (!condition || !ir_constant_bits(condition, 0, &bits))
            return false;
        if (!bits == loop->leaves_if_false)
            return true;
        advance(counters, 1 - entry);
    }
    return false;
}

/* What becomes of an instruction when the loop is unrolled. */
enum fate {
    SHARED, /* it is the same in every trip, so the copies merge */
    FOLDED,
    REPEATED
};

struct estimate {
    const struct shader *shader;
    const struct counted_loop *loop;
    uint8_t *fates; /* by id */
    struct ir_uses *uses;
    uint32_t before, after;
    bool frees_varying;
};

static enum fate fate_of_phi(const struct counted_loop *loop, const struct ir_inst *phi)
{
    for (uint32_t i = 0; i < loop->counters.count; i++)
        if (loop->counters.assumptions[i].phi == phi)
            return FOLDED;
    return REPEATED;
}

static enum fate fate_of(const struct estimate *estimate, const struct ir_inst *inst)
{
    bool is_constant_load =
        inst->op == SpvOpLoad && ir_memory_of(estimate->shader->module, inst) == IR_MEMORY_CONSTANT;
    if (inst->op == SpvOpPhi)
        return fate_of_phi(estimate->loop, inst);
    if (inst->effect > IR_GUARDED && !is_constant_load)
        return REPEATED;
    bool all_shared = true;
    bool all_known = inst->op < IR_FIRST_GLSL && !ir_is_chain(inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const struct ir_inst *operand = ir_arg(inst, i);
        all_shared &= estimate->fates[operand->id] == SHARED;
        all_known &= estimate->fates[operand->id] == FOLDED || ir_is_constant(operand);
    }
    return all_shared ? SHARED : all_known ? FOLDED : REPEATED;
}

static const struct io_variable *find_variable(const struct io_interface *interface,
                                               const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < interface->variable_count; i++)
        if (interface->variables[i].inst == inst)
            return &interface->variables[i];
    return NULL;
}

static bool is_partly_needed(const struct io_variable *output)
{
    for (uint32_t i = 0; i < output->slot_count; i++)
        if (!output->slots[i].needed[IO_OBSERVED])
            return true;
    return false;
}

/* The counter picks from an input that has more elements than trips, or from a partly dead output.
 */
static bool frees_varying(const struct estimate *estimate, const struct ir_inst *chain,
                          uint32_t runs)
{
    const struct shader *shader = estimate->shader;
    const struct io_variable *input = find_variable(&shader->inputs, ir_arg(chain, 0));
    const struct io_variable *variable =
        input ? input : find_variable(&shader->outputs, ir_arg(chain, 0));
    if (!variable || variable->fixed || (!input && shader->module->stage == SPVLTO_STAGE_FRAGMENT))
        return false;
    const struct ir_inst *type = variable->type;
    for (uint32_t i = 1U + variable->per_vertex; i < chain->arg_count && ir_is_composite(type);
         i++) {
        uint32_t member = 0;
        if (estimate->fates[ir_arg(chain, i)->id] == FOLDED && !ir_is_vector(type))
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
            if (estimate->fates[ir_arg(pointer, i)->id] != FOLDED &&
                !ir_is_constant(ir_arg(pointer, i)))
                return false;
    return true;
}

/* A local array that only the counter indexes becomes values, and its accesses go. */
static bool is_lifted(struct estimate *estimate, struct ir_inst *inst)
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
    /* A label and a branch, and in a header a merge. Only those of inner constructs stay. */
    uint32_t frame = block->merge ? 3 : 2;
    estimate->before += frame;
    if (!is_header && (block->merge || block->header != loop->header))
        estimate->after += runs * frame;

    for (struct ir_inst *inst = block->first; inst != block->last; inst = inst->next) {
        if (ir_is_debug(inst))
            continue;
        enum fate fate = estimate->fates[inst->id];
        estimate->before++;
        if (fate != FOLDED && !(is_header && inst->op == SpvOpPhi) && !is_lifted(estimate, inst))
            estimate->after += fate == SHARED ? 1 : runs;
        if (ir_is_chain(inst))
            estimate->frees_varying |= frees_varying(estimate, inst, runs);
    }
}

bool is_worth_unrolling(const struct shader *shader, const struct counted_loop *loop,
                        struct unroll_tables *tables, uint32_t *budget)
{
    if (!tables->fates)
        tables->fates = IR_TABLE(shader->module, uint8_t);
    struct estimate estimate = {shader, loop, tables->fates, .uses = &tables->uses};
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (inst, loop_block(loop, i))
            estimate.fates[inst->id] = (uint8_t)fate_of(&estimate, inst);
    for (uint32_t i = 0; i < loop->block_count; i++)
        estimate_block(&estimate, loop_block(loop, i));
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (inst, loop_block(loop, i))
            estimate.fates[inst->id] = SHARED;
    uint64_t copies = (uint64_t)estimate.before * loop->repeats;
    if (copies > *budget || (estimate.after > estimate.before &&
                             !(estimate.frees_varying && estimate.after <= MAX_SIZE_FOR_VARYINGS)))
        return false;
    *budget -= (uint32_t)copies;
    return true;
}
