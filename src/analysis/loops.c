#include "analysis/loops.h"

#include "analysis/alias.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "ir/types.h"

enum {
    MAX_BOUND_DEPTH = 6,
    MAX_REPEATS = 32,
    MAX_HINTED_REPEATS = 1024
};

uint32_t loop_back_edge(const struct ir_block *header)
{
    for (uint32_t i = 0; i < header->preds.count; i++)
        if (header->preds.at[i]->index >= header->index)
            return i;
    return IR_NONE;
}

uint32_t loop_entry_edge(const struct ir_block *header)
{
    return header->preds.count == 2 ? loop_back_edge(header) == 0 : IR_NONE;
}

/* The loop goes on while `counter` is below `bound`, or above it where `descending`. */
struct loop_test {
    struct ir_inst *counter, *bound;
    bool descending, inclusive, is_signed;
};

static bool decode_comparison(const struct ir_inst *comparison, struct loop_test *test)
{
    static const struct {
        uint16_t op;
        struct loop_test test;
    } orderings[] = {
        {SpvOpULessThan, {0}},
        {SpvOpSLessThan, {.is_signed = true}},
        {SpvOpULessThanEqual, {.inclusive = true}},
        {SpvOpSLessThanEqual, {.inclusive = true, .is_signed = true}},
        {SpvOpUGreaterThan, {.descending = true}},
        {SpvOpSGreaterThan, {.descending = true, .is_signed = true}},
        {SpvOpUGreaterThanEqual, {.descending = true, .inclusive = true}},
        {SpvOpSGreaterThanEqual, {.descending = true, .inclusive = true, .is_signed = true}},
    };
    for (size_t i = 0; i < sizeof orderings / sizeof *orderings; i++) {
        if (orderings[i].op == comparison->op) {
            *test = orderings[i].test;
            test->counter = ir_arg(comparison, 0);
            test->bound = ir_arg(comparison, 1);
            return test->counter->type->op == SpvOpTypeInt;
        }
    }
    return false;
}

static bool is_invariant(const struct ir_block *header, const struct ir_inst *value, int depth)
{
    if (ir_available_before(value, header))
        return true;
    bool constant_load = ir_is_constant_load(header->function->module, value);
    if (depth == MAX_BOUND_DEPTH || (!ir_is_pure(value) && !constant_load))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_invariant(header, ir_arg(value, i), depth + 1))
            return false;
    return true;
}

/* The phi that `value` adds a constant to, or NULL. */
static struct ir_inst *stepped_phi(const struct ir_inst *value, int64_t *step)
{
    uint64_t bits = 0;
    if (value->op != SpvOpIAdd && value->op != SpvOpISub)
        return NULL;
    uint32_t constant = value->op == SpvOpIAdd && ir_is_constant(ir_arg(value, 0)) ? 0 : 1;
    if (!ir_constant_bits(ir_arg(value, constant), 0, &bits))
        return NULL;
    *step = ir_sign_extend(value->op == SpvOpIAdd ? bits : -bits, ir_bit_width(value->type));
    return ir_arg(value, 1 - constant);
}

/*
 * The constant that each trip adds to `counter`, or 0 if `counter` is neither an induction variable
 * of this loop nor the next value of one.
 */
static int64_t step_of(const struct ir_block *header, uint32_t latch, struct ir_inst *counter)
{
    int64_t step = 0;
    struct ir_inst *phi = counter->op == SpvOpPhi ? counter : stepped_phi(counter, &step);
    if (!phi || phi->op != SpvOpPhi || phi->block != header)
        return 0;
    return stepped_phi(ir_arg(phi, latch), &step) == phi ? step : 0;
}

/* Whether the counter must fail the test before it wraps around. */
static bool reaches_bound(const struct loop_test *test, int64_t step)
{
    uint32_t width = ir_bit_width(test->counter->type);
    uint64_t stride = test->descending ? -(uint64_t)step : (uint64_t)step;
    uint64_t bound = 0;
    if (step == 0 || (step < 0) != test->descending)
        return false;
    if (!ir_constant_bits(test->bound, 0, &bound))
        return stride == 1 && !test->inclusive;
    if (test->is_signed)
        bound ^= ir_sign_bit(width);
    uint64_t room = test->descending ? bound : ir_truncate(~bound, width);
    return stride - !test->inclusive <= room;
}

static bool ends_loop(const struct ir_block *header, uint32_t latch, const struct ir_block *exit)
{
    struct loop_test test;
    if (exit->last->op != SpvOpBranchConditional || !ir_dominates(exit, header->preds.at[latch]) ||
        !decode_comparison(ir_arg(exit->last, 0), &test))
        return false;
    if (exit->targets[0] == header->merge) {
        test.descending = !test.descending;
        test.inclusive = !test.inclusive;
    }
    if (!step_of(header, latch, test.counter)) {
        test = (struct loop_test){test.bound, test.counter, !test.descending, test.inclusive,
                                  test.is_signed};
    }
    return reaches_bound(&test, step_of(header, latch, test.counter)) &&
           is_invariant(header, test.bound, 0);
}

bool loop_is_finite(const struct ir_block *header)
{
    uint32_t latch = loop_back_edge(header);
    if (!header->continue_target->reachable || latch == IR_NONE)
        return true;
    for (uint32_t i = 0; i < header->merge->preds.count; i++)
        if (ends_loop(header, latch, header->merge->preds.at[i]))
            return true;
    return false;
}

bool loop_has_hint(const struct ir_block *header, uint32_t hint)
{
    return header->control && (header->control->literals[0] & hint);
}

static bool find_shape(struct ir_block *header, struct counted_loop *loop)
{
    const struct ir_block *merge = header->merge;
    const struct ir_block *next = header->continue_target;
    uint32_t entry = loop_entry_edge(header);
    if (entry == IR_NONE || !next->reachable || merge->preds.count != 1 || next->preds.count != 1 ||
        loop_has_hint(header, SpvLoopControlDontUnrollMask))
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

    uint32_t limit =
        loop_has_hint(header, SpvLoopControlUnrollMask) ? MAX_HINTED_REPEATS : MAX_REPEATS;
    for (; counters->count && loop->repeats <= limit; loop->repeats++) {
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
