/* analysis/loops and analysis/predict, on `for (i = start; i COMPARISON bound; i += step) {}`. */
#include "analysis/loops.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/check.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "sample_ir.h"
#include "suites.h"

enum {
    UNKNOWN = -1
};

struct counting {
    uint32_t start, comparison, bound, step;
    bool is_finite;
    int trips;
};

static const struct counting countings[] = {
    {0, SpvOpULessThan, 4, 1, true, 4},
    {0, SpvOpULessThanEqual, 4, 2, true, 3},
    {4, SpvOpULessThan, 4, 1, true, 0},
    {3, SpvOpSGreaterThanEqual, 0, -1U, true, 4},
    {0, SpvOpULessThan, 1000, 1, true, UNKNOWN},
    /* These never end: the counter stands still, or wraps around. */
    {0, SpvOpULessThan, 4, 0, false, UNKNOWN},
    {3, SpvOpUGreaterThanEqual, 0, -1U, false, UNKNOWN},
    {0, SpvOpULessThan, UINT32_MAX, 2, false, UNKNOWN},
    {0, SpvOpSLessThanEqual, INT32_MAX, 1, false, UNKNOWN},
};

static struct ir_block *header, *latch;
static struct ir_inst *counter, *next, *condition;

static struct ir_inst *build(struct ir_block *block, uint32_t op, struct ir_inst *type,
                             struct ir_inst *a, struct ir_inst *b)
{
    return ir_build(ir_before(block->last), op, type, (struct ir_inst *[]){a, b}, 2);
}

static struct ir_inst *build_loop_phi(uint32_t start)
{
    struct ir_inst *phi = ir_build_phi(header, ir_uint_type(module));
    phi->args[0] = phi->args[1] = ir_uint(module, start);
    return phi;
}

/* Puts the loop at the end of the sample. */
static void build_loop(const struct counting *counting)
{
    struct ir_block *after = ir_new_block(module->entry);
    header = ir_new_block(module->entry);
    latch = ir_new_block(module->entry);
    ir_branch(merge, header);
    ir_terminate(header, SpvOpBranchConditional, ir_bool(module, true),
                 (struct ir_block *[]){latch, after}, 2);
    ir_set_merge(header, after, latch);
    ir_branch(latch, header);
    ir_terminate(after, SpvOpReturn, NULL, NULL, 0);

    counter = build_loop_phi(counting->start);
    next = build(latch, SpvOpIAdd, counter->type, counter, ir_uint(module, counting->step));
    counter->args[ir_pred_index(header, latch)] = next;
    header->last->args[0] = condition = build(header, counting->comparison, ir_bool_type(module),
                                              counter, ir_uint(module, counting->bound));
    ir_analyze(module->entry);
    ck_assert_ptr_null(ir_check(module));
}

START_TEST(finds_the_edges)
{
    build_loop(&countings[0]);
    ck_assert_ptr_eq(header->preds.at[loop_back_edge(header)], latch);
    ck_assert_ptr_eq(header->preds.at[loop_entry_edge(header)], merge);
    ck_assert_uint_eq(loop_back_edge(merge), IR_NONE);
}
END_TEST

START_TEST(proves_termination_and_counts_trips)
{
    struct counted_loop loop;
    build_loop(&countings[_i]);
    ck_assert_int_eq(loop_is_finite(header), countings[_i].is_finite);
    ck_assert_int_eq(count_trips(header, &loop) ? (int)loop.repeats : UNKNOWN, countings[_i].trips);
}
END_TEST

START_TEST(a_bound_that_moves_proves_nothing)
{
    build_loop(&countings[0]);
    struct ir_inst *bound = build_loop_phi(4);
    bound->args[loop_back_edge(header)] =
        build(latch, SpvOpIAdd, bound->type, bound, ir_uint(module, 1));
    condition->args[1] = bound;
    ck_assert(!loop_is_finite(header));
    ck_assert(!count_trips(header, &(struct counted_loop){0}));
}
END_TEST

START_TEST(predicts_from_an_assumption)
{
    build_loop(&countings[0]);
    struct predictor predictor = {header, {{counter, ir_uint(module, 4)}}, .count = 1};
    ck_assert_ptr_eq(predict(&predictor, next), ir_uint(module, 5));
    ck_assert_ptr_eq(predict(&predictor, condition), ir_bool(module, false));
}
END_TEST

START_TEST(predicts_only_a_phi_that_keeps_its_first_value)
{
    build_loop(&countings[0]);
    struct ir_inst *one = build_loop_phi(1);
    one->args[loop_back_edge(header)] = build(latch, SpvOpIMul, one->type, one, one);
    struct predictor predictor = {.loop = header};
    ck_assert_ptr_eq(predict(&predictor, one), ir_uint(module, 1));
    ck_assert_ptr_null(predict(&predictor, counter));
}
END_TEST

TCase *loop_tests(void)
{
    TCase *tests = tcase_create("loops");
    tcase_add_checked_fixture(tests, read_sample, free_sample);
    tcase_add_test(tests, finds_the_edges);
    tcase_add_loop_test(tests, proves_termination_and_counts_trips, 0,
                        sizeof countings / sizeof *countings);
    tcase_add_test(tests, a_bound_that_moves_proves_nothing);
    tcase_add_test(tests, predicts_from_an_assumption);
    tcase_add_test(tests, predicts_only_a_phi_that_keeps_its_first_value);
    return tests;
}
