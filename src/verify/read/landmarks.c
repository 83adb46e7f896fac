/* A test of a value gives its constant to all that the value may be a copy of. */
#include "verify/read/landmarks.h"

#include <math.h>

#include "verify/read/copies.h"
#include "verify/read/formats.h"

enum {
    MAX_VALUES = 64,     /* of one class */
    MAX_THRESHOLD = 1024 /* a larger input may count a loop's turns, or drown other floats */
};

/* How the shaders use one class of copies. */
struct uses {
    struct landmarks landmarks;
    bool is_unchecked_index; /* into memory where the device does not check bounds */
};

struct survey {
    struct copies copies;
    struct uses *uses; /* by class */
};

struct surveyor {
    const struct survey *survey;
    const struct module *module;
};

static struct uses *uses_of(const struct surveyor *surveyor, const uint32_t *word)
{
    return &surveyor->survey->uses[copy_class(&surveyor->survey->copies, surveyor->module, word)];
}

static void add_value(const struct surveyor *surveyor, const uint32_t *tested, double value)
{
    struct landmarks *landmarks = &uses_of(surveyor, tested)->landmarks;
    for (size_t i = 0; i < landmarks->values.count; i++)
        if (landmarks->values.at[i] == value)
            return;
    if (landmarks->values.count < MAX_VALUES)
        APPEND(surveyor->module->verification, landmarks->values, value);
}

/* The 32-bit OpConstant that a value is, or that a constant vector starts with. Or NULL. */
static const uint32_t *scalar_constant(const struct module *module, const uint32_t *value)
{
    if (opcode_of(value) == SpvOpConstantComposite)
        value = operand_of(module, value, 3);
    return opcode_of(value) == SpvOpConstant && word_of(operand_of(module, value, 1), 2) == 32
               ? value
               : NULL;
}

/* Ordinary inputs are small, so a threshold needs a landmark only on its far side. */
static void note_integer_test(const struct surveyor *surveyor, uint32_t op, const uint32_t *tested,
                              uint32_t bits)
{
    double value = (int32_t)bits;
    bool is_equality = op == SpvOpIEqual || op == SpvOpINotEqual;
    bool is_signed = (op - SpvOpUGreaterThan) % 2;
    if (is_equality || fabs(value) <= MAX_THRESHOLD)
        add_value(surveyor, tested, value);
    if (is_equality || fabs(value) > MAX_THRESHOLD)
        return;
    if (value >= 0)
        add_value(surveyor, tested, value + 1);
    if (value <= 0 && is_signed)
        add_value(surveyor, tested, value - 1);
}

/* No input lands on a threshold, where rounding would decide the test. */
static void note_float_test(const struct surveyor *surveyor, uint32_t op, const uint32_t *tested,
                            uint32_t bits)
{
    double rounding = 0;
    struct format format = wide_format(NUMBER_FLOAT);
    uint8_t bytes[sizeof bits];
    store_integer(bytes, sizeof bytes, bits);
    double value = load_channel(&format, bytes, &rounding);
    if (!(fabs(value) <= MAX_THRESHOLD))
        return;
    if (op <= SpvOpFUnordNotEqual) {
        add_value(surveyor, tested, value);
        return;
    }
    double margin = fmax(0.37 * fabs(value), 0.13);
    if (value <= 1)
        add_value(surveyor, tested, value - margin);
    if (value >= 0)
        add_value(surveyor, tested, value + margin);
}

/* The two operands of `op` start at word `first_operand`. */
static void note_test(const struct surveyor *surveyor, uint32_t op, const uint32_t *inst,
                      uint32_t first_operand)
{
    bool is_integer_test = op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
    bool is_float_test = op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual;
    bool is_shift = op == SpvOpShiftRightLogical || op == SpvOpShiftRightArithmetic ||
                    op == SpvOpBitFieldUExtract;
    if (!is_integer_test && !is_float_test && !is_shift && op != SpvOpBitwiseAnd)
        return;
    const struct module *module = surveyor->module;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t *tested = operand_of(module, inst, first_operand + i);
        const uint32_t *constant =
            scalar_constant(module, operand_of(module, inst, first_operand + 1 - i));
        if (!constant)
            continue;
        uint32_t bits = word_of(constant, 3);
        /* Only the lowest bit of a field is a flag, so that a packed count stays small. */
        if (is_integer_test)
            note_integer_test(surveyor, op, tested, bits);
        else if (is_float_test)
            note_float_test(surveyor, op, tested, bits);
        else if (!is_shift)
            uses_of(surveyor, tested)->landmarks.flags |= bits & ~(bits << 1);
        else if (i == 0)
            uses_of(surveyor, tested)->landmarks.flags |= 1U << bits % 32;
    }
}

static void note_cases(const struct surveyor *surveyor, const uint32_t *inst)
{
    const uint32_t *selector = operand_of(surveyor->module, inst, 1);
    if (word_of(operand_of(surveyor->module, selector, 1), 2) != 32)
        return;
    for (uint32_t i = 3; i < length_of(inst); i += 2)
        add_value(surveyor, selector, (int32_t)inst[i]);
}

static void note_indices(const struct surveyor *surveyor, const uint32_t *chain)
{
    uint32_t storage = word_of(operand_of(surveyor->module, chain, 1), 2);
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
        storage == SpvStorageClassUniformConstant)
        return;
    for (uint32_t i = 4; i < length_of(chain); i++)
        uses_of(surveyor, operand_of(surveyor->module, chain, i))->is_unchecked_index = true;
}

static void note_uses(const struct surveyor *surveyor)
{
    EACH_INSTRUCTION (inst, surveyor->module) {
        uint32_t op = opcode_of(inst);
        if (op == SpvOpSwitch)
            note_cases(surveyor, inst);
        else if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain)
            note_indices(surveyor, inst);
        else if (op == SpvOpSpecConstantOp)
            note_test(surveyor, word_of(inst, 3), inst, 4);
        else
            note_test(surveyor, op, inst, 3);
    }
}

const struct survey *survey_side(const struct side *side)
{
    struct verification *verification = side->stages[0].verification;
    struct survey *survey = VERIFICATION_NEW(verification, struct survey, 1);
    survey->copies = find_copies(side);
    survey->uses = VERIFICATION_NEW(verification, struct uses, survey->copies.node_count);
    for (size_t i = 0; i < side->stage_count; i++)
        note_uses(&(struct surveyor){survey, &side->stages[i]});
    return survey;
}

const struct landmarks *landmarks_of(const struct survey *survey, const struct module *module,
                                     uint32_t id, uint32_t member)
{
    const uint32_t *word = definition_of(module, id) + (member == NONE ? 0 : 2 + member);
    const struct uses *uses = uses_of(&(struct surveyor){survey, module}, word);
    bool has_any = uses->landmarks.values.count || uses->landmarks.flags;
    return has_any && !uses->is_unchecked_index ? &uses->landmarks : NULL;
}
