#include "ir/evaluate.h"
#include "suites.h"

#define REFUSED UINT64_MAX

enum kind {
    INT32,
    FLOAT32
};

static const struct {
    uint32_t op;
    enum kind operand, result;
    uint64_t a, b, expected;
} cases[] = {
    {SpvOpIAdd, INT32, INT32, 0xFFFFFFFF, 2, 1},
    {SpvOpSDiv, INT32, INT32, 0xFFFFFFF9, 2, 0xFFFFFFFD},
    {SpvOpSDiv, INT32, INT32, 0x80000000, 0xFFFFFFFF, REFUSED},
    {SpvOpUDiv, INT32, INT32, 1, 0, REFUSED},
    {SpvOpSMod, INT32, INT32, 0xFFFFFFFF, 3, REFUSED},
    {SpvOpShiftRightArithmetic, INT32, INT32, 0x80000000, 31, 0xFFFFFFFF},
    {SpvOpShiftLeftLogical, INT32, INT32, 1, 32, REFUSED},
    {SpvOpSLessThan, INT32, INT32, 0xFFFFFFFF, 0, 1},
    {SpvOpULessThan, INT32, INT32, 0xFFFFFFFF, 0, 0},
    {SpvOpConvertSToF, INT32, FLOAT32, 0x01000001, 0, 0x4B800000},     /* ties to even */
    {SpvOpConvertFToS, FLOAT32, INT32, 0xBFC00000, 0, 0xFFFFFFFF},     /* -1.5 */
    {SpvOpConvertFToU, FLOAT32, INT32, 0x4F800000, 0, REFUSED},        /* 2^32 */
    {SpvOpFAdd, FLOAT32, FLOAT32, 0x4B800000, 0x3F800000, 0x4B800000}, /* 2^24 + 1 */
    {SpvOpFMul, FLOAT32, FLOAT32, 0x7F000000, 0x40000000, REFUSED},    /* overflows */
    {SpvOpFMul, FLOAT32, FLOAT32, 0x00800000, 0x3F000000, REFUSED},    /* becomes denormal */
    {SpvOpFAdd, FLOAT32, FLOAT32, 0x7FC00000, 0, REFUSED},             /* NaN */
    {SpvOpFDiv, FLOAT32, FLOAT32, 0x3F800000, 0x40400000, 0x3EAAAAAB},
    {SpvOpFMod, FLOAT32, FLOAT32, 0x40F00000, 0x40000000, 0x3FC00000}, /* 7.5 mod 2 */
    {SpvOpFRem, FLOAT32, FLOAT32, 0x429C774C, 0x4048F5C3, REFUSED},    /* 24 * 3.14 is rounded */
    {SpvOpFMod, FLOAT32, FLOAT32, 0x3F800000, 0x3DCCCCCD, REFUSED},    /* 1 / 0.1 rounds up to 10 */
    {SpvOpFNegate, FLOAT32, FLOAT32, 0, 0, 0x80000000},
    {SpvOpFUnordGreaterThan, FLOAT32, INT32, 0x40000000, 0x3F800000, 1},
    {IR_GLSL(Step), FLOAT32, FLOAT32, 0x3F800000, 0x3F800000, 0x3F800000},
    {IR_GLSL(Sin), FLOAT32, FLOAT32, 0x3F800000, 0, 0x3F576AA4},
    {IR_GLSL(Sin), FLOAT32, FLOAT32, 0x41000000, 0, REFUSED},          /* past one turn */
    {IR_GLSL(Pow), FLOAT32, FLOAT32, 0xC0000000, 0x40000000, REFUSED}, /* of a negative base */
    {IR_GLSL(Log), FLOAT32, FLOAT32, 0, 0, REFUSED},
    {IR_GLSL(Round), FLOAT32, FLOAT32, 0x3F000000, 0, REFUSED}, /* 0.5 */
};

START_TEST(gives_the_right_value_or_none)
{
    uint32_t width_and_sign[] = {32, 1};
    const struct ir_inst types[] = {
        [INT32] = {.op = SpvOpTypeInt, .literals = width_and_sign},
        [FLOAT32] = {.op = SpvOpTypeFloat, .literals = width_and_sign},
    };
    struct ir_evaluation evaluation = {cases[_i].op, &types[cases[_i].operand],
                                       &types[cases[_i].result],
                                       .operands = {cases[_i].a, cases[_i].b}};
    uint64_t result = ir_evaluate(&evaluation) ? (uint32_t)evaluation.result : REFUSED;
    ck_assert_uint_eq(result, cases[_i].expected);
}
END_TEST

TCase *evaluate_tests(void)
{
    TCase *tests = tcase_create("evaluate");
    tcase_add_loop_test(tests, gives_the_right_value_or_none, 0, sizeof cases / sizeof *cases);
    return tests;
}
