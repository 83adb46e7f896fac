#include "ir/binary/write.h"
#include "ir/cfg.h"
#include "ir/check.h"
#include "ir/structure.h"
#include "sample.h"
#include "sample_ir.h"
#include "suites.h"

START_TEST(derives_dominators_and_nesting)
{
    ck_assert_ptr_null(ir_check(module));
    ck_assert(ir_dominates(entry, merge) && ir_dominates(entry, then));
    ck_assert(!ir_dominates(then, merge) && !ir_dominates(merge, then));
    ck_assert_ptr_eq(then->header, entry);
    ck_assert_ptr_null(merge->header);
}
END_TEST

START_TEST(writing_and_reading_again_changes_nothing)
{
    struct ir_binary first = ir_write(module, false, module->arena);
    struct ir_binary second =
        ir_write(read_words(first.words, first.word_count), false, module->arena);
    ck_assert_uint_eq(first.word_count, sample_word_count);
    ck_assert_uint_eq(second.word_count, sample_word_count);
    ck_assert_mem_eq(first.words, second.words, sample_word_count * sizeof(uint32_t));
}
END_TEST

START_TEST(an_unreachable_arm_leaves_the_phi)
{
    ir_set_merge(entry, NULL, NULL);
    ir_branch(entry, merge);
    ck_assert_str_eq(ir_check(module), "a function's analysis is stale");
    ir_analyze(module->entry);
    ck_assert_ptr_null(ir_check(module));
    ck_assert_uint_eq(merge->first->arg_count, 1);
    ck_assert_uint_eq(ir_arg(merge->first, 0)->op, SpvOpLoad);
}
END_TEST

START_TEST(checker_sees_a_removed_operand)
{
    ir_remove(then->first);
    ck_assert_str_eq(ir_check(module),
                     "an operand has been removed, in @$1, b2, at %3 = Phi vec4 b0: %0, b1: %?");
}
END_TEST

START_TEST(checker_sees_a_value_that_does_not_dominate)
{
    ir_replace(merge->first, then->first);
    ck_assert_str_eq(ir_check(module),
                     "a value does not dominate its use, in @$1, b2, at Store @$2, %3");
}
END_TEST

START_TEST(checker_sees_a_lost_predecessor)
{
    merge->preds.count--;
    ck_assert_str_eq(ir_check(module), "a target does not know its predecessor, in @$1, b1");
}
END_TEST

TCase *ir_tests(void)
{
    TCase *tests = tcase_create("ir");
    tcase_add_checked_fixture(tests, read_sample, free_sample);
    tcase_add_test(tests, derives_dominators_and_nesting);
    tcase_add_test(tests, writing_and_reading_again_changes_nothing);
    tcase_add_test(tests, an_unreachable_arm_leaves_the_phi);
    tcase_add_test(tests, checker_sees_a_removed_operand);
    tcase_add_test(tests, checker_sees_a_value_that_does_not_dominate);
    tcase_add_test(tests, checker_sees_a_lost_predecessor);
    return tests;
}
