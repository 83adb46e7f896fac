/* The rows of the opcode table agree with each other, and with SPIR-V's grammar. */
#include "ir/grammar.h"
#include "ir/opcodes.h"
#include "suites.h"

/* An opcode with any of the traits `any` has all of `all`, and none of `none`. */
static const struct {
    uint32_t any, all, none;
} rules[] = {
    {OP_PURE | OP_READS_MEMORY | OP_CONVERGENT | OP_PLACED, .all = OP_REMOVABLE},
    {OP_PURE, .none = OP_READS_MEMORY | OP_CONVERGENT | OP_PLACED},
    {OP_SPECULATABLE | OP_LANEWISE | OP_COMMUTATIVE | OP_COMPARES, .all = OP_PURE},
    {OP_MAY_OVERFLOW | OP_SHIFTS | OP_BIT_FIELD | OP_DIVIDES_INTEGERS, .all = OP_PURE},
    {OP_MOVES_DATA, .all = OP_SPECULATABLE},
    {OP_ASSOCIATIVE, .all = OP_COMMUTATIVE},
    {OP_DERIVATIVE | OP_INTERPOLATES, .all = OP_CONVERGENT},
    {OP_ENDS_BLOCK, .none = OP_REMOVABLE},
    {OP_TAKES_SPEC_ID, .all = OP_SPEC_CONSTANT},
    {OP_CONSTANT, .none = OP_SPEC_CONSTANT},
};

static uint32_t traits_of(uint32_t op)
{
    return ir_opcode_facts(op)->traits;
}

/* Fails with the opcode. A passing ck_assert() is too slow to run for each of them. */
static void require(bool holds, uint32_t op, const char *what)
{
    if (!holds)
        ck_abort_msg("opcode %u: %s", op, what);
}

START_TEST(traits_imply_each_other)
{
    for (uint32_t op = 0; op <= IR_FIRST_DEBUG; op++)
        if (traits_of(op) & rules[_i].any)
            require((traits_of(op) & (rules[_i].all | rules[_i].none)) == rules[_i].all, op,
                    "its traits break a rule");
}
END_TEST

START_TEST(only_moving_data_is_free)
{
    for (uint32_t op = 0; op <= IR_FIRST_DEBUG; op++)
        if ((traits_of(op) & (OP_SPECULATABLE | OP_MOVES_DATA)) == OP_SPECULATABLE)
            require(ir_opcode_facts(op)->cost > 0, op, "it has no cost");
}
END_TEST

START_TEST(traits_fit_the_grammar)
{
    for (uint32_t op = 0; op < IR_CORE_OPCODE_COUNT; op++) {
        const char *pattern = ir_operand_pattern(op);
        uint32_t traits = traits_of(op);
        if (!pattern) {
            require(!traits, op, "it has a row, and is no opcode");
            continue;
        }
        const char *name = ir_opcode_name(op);
        if (traits & (OP_PURE | OP_READS_MEMORY | OP_CONVERGENT))
            require(strncmp(pattern, "tr", 2) == 0, op, "it has no result");
        if (traits & (OP_COMMUTATIVE | OP_COMPARES))
            require(strcmp(pattern, "trii") == 0, op, "it does not have two operands");
        if (strstr(name, "ImplicitLod") || strstr(name, "OpGroup") || strstr(name, "OpDPd"))
            require(!(traits & (OP_PURE | OP_READS_MEMORY)), op, "it is convergent");
        if (strstr(name, "Atomic") || strstr(name, "Barrier") || strstr(name, "Write"))
            require(!(traits & OP_REMOVABLE), op, "it has a side effect");
    }
}
END_TEST

TCase *opcode_tests(void)
{
    TCase *tests = tcase_create("opcodes");
    tcase_add_loop_test(tests, traits_imply_each_other, 0, sizeof rules / sizeof *rules);
    tcase_add_test(tests, only_moving_data_is_free);
    tcase_add_test(tests, traits_fit_the_grammar);
    return tests;
}
