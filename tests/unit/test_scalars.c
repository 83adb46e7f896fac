/* analysis/scalars. The sample has `p = phi(a, a * a)`. */
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "sample_ir.h"
#include "suites.h"

static struct ir_inst *phi, *a, *square;

static void set_up(void)
{
    read_sample();
    phi = merge->first;
    a = ir_arg(phi, ir_pred_index(merge, entry));
    square = ir_arg(phi, ir_pred_index(merge, then));
}

static struct ir_inst *shuffle(struct ir_inst *x, struct ir_inst *y, const uint32_t *lanes)
{
    struct ir_inst *result = ir_build_copy(ir_before(merge->last), x);
    ir_rewrite(module, result, SpvOpVectorShuffle, (struct ir_inst *[]){x, y}, 2, lanes, 4);
    return result;
}

static bool comes_from(struct ir_inst *value, uint32_t index, struct scalar source)
{
    return is_same_scalar(source_of_scalar(module, (struct scalar){value, index}), source);
}

START_TEST(looks_through_shuffles)
{
    struct ir_inst *mixed = shuffle(a, phi, (uint32_t[]){3, 5, IR_NONE, 0});
    struct ir_inst *reversed = shuffle(mixed, mixed, (uint32_t[]){3, 2, 1, 0});
    ck_assert(comes_from(reversed, 3, (struct scalar){a, 3}));
    ck_assert(comes_from(reversed, 2, (struct scalar){phi, 1}));
    ck_assert(ir_is_undef(source_of_scalar(module, (struct scalar){reversed, 1}).value));

    struct scalar one_step = {reversed, 0};
    ck_assert(step_to_operand(module, &one_step));
    ck_assert(is_same_scalar(one_step, (struct scalar){mixed, 3}));
}
END_TEST

START_TEST(counts_the_scalars_of_a_nested_composite)
{
    struct ir_cursor at = ir_before(merge->last);
    struct ir_inst *type = ir_array_type(module, a->type, ir_uint(module, 2));
    struct ir_inst *pair =
        ir_build(at, SpvOpCompositeConstruct, type, (struct ir_inst *[]){a, phi}, 2);
    struct ir_inst *changed =
        ir_build_insert_scalar(at, ir_build_extract_scalar(at, a, 2), pair, 5);
    ck_assert(comes_from(changed, 4, (struct scalar){phi, 0}));
    ck_assert(comes_from(changed, 5, (struct scalar){a, 2}));
    ck_assert(comes_from(changed, 6, (struct scalar){phi, 2}));
    ck_assert(
        comes_from(ir_build_extract(at, changed, &(uint32_t){1}, 1), 1, (struct scalar){a, 2}));
}
END_TEST

START_TEST(looks_through_a_phi_only_where_its_operands_agree)
{
    struct ir_cursor at = ir_before(then->last);
    struct ir_inst *part = ir_build_extract_scalar(at, square, 0);
    phi->args[ir_pred_index(merge, then)] = ir_build_insert_scalar(at, part, a, 0);
    ck_assert(comes_from(phi, 0, (struct scalar){phi, 0}));
    ck_assert(comes_from(phi, 1, (struct scalar){a, 1}));
    ck_assert(!step_to_operand(module, &(struct scalar){square, 0}));
}
END_TEST

TCase *scalar_tests(void)
{
    TCase *tests = tcase_create("scalars");
    tcase_add_checked_fixture(tests, set_up, free_sample);
    tcase_add_test(tests, looks_through_shuffles);
    tcase_add_test(tests, counts_the_scalars_of_a_nested_composite);
    tcase_add_test(tests, looks_through_a_phi_only_where_its_operands_agree);
    return tests;
}
