#include "ir/loops.h"

#include "ir/constants.h"
#include "ir/structure.h"
#include "ir/types.h"

enum {
    MAX_BOUND_DEPTH = 6
};

/* The loop goes on while `counter` is below `bound`, or above it where `descending`. */
struct loop_test {
    struct ir_inst *counter, *bound;
    bool descending, inclusive, is_signed;
};

static bool decode_comparison(const struct ir_inst *comparison, struct loop_test *test)
{
    if (comparison->op < SpvOpUGreaterThan || comparison->op > SpvOpSLessThanEqual)
        return false;
    /* The eight opcodes run U and S within > and >= within greater and less. */
    uint32_t bits = comparison->op - (uint32_t)SpvOpUGreaterThan;
    *test = (struct loop_test){.counter = ir_arg(comparison, 0),
                               .bound = ir_arg(comparison, 1),
                               .is_signed = bits & 1,
                               .inclusive = bits & 2,
                               .descending = !(bits & 4)};
    return test->counter->type->op == SpvOpTypeInt;
}

static bool is_invariant(const struct ir_block *header, const struct ir_inst *value, int depth)
{
    if (ir_available_before(value, header))
        return true;
    bool constant_load = ir_is_constant_load(header->function->module, value);
    if (depth == MAX_BOUND_DEPTH || (value->effect > IR_GUARDED && !constant_load))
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

/* What each trip adds to `counter`, which is a phi of the header or its next value. Else 0. */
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

bool ir_loop_is_finite(const struct ir_block *header)
{
    if (!header->continue_target->reachable)
        return true;
    uint32_t latch = 0;
    while (latch < header->preds.count && header->preds.at[latch]->index < header->index)
        latch++;
    if (latch == header->preds.count)
        return true;
    for (uint32_t i = 0; i < header->merge->preds.count; i++)
        if (ends_loop(header, latch, header->merge->preds.at[i]))
            return true;
    return false;
}
