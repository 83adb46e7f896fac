#include "passes/unroll_trips.h"

#include "ir/constants.h"
#include "ir/structure.h"

enum {
    MAX_REPEATS = 32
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
