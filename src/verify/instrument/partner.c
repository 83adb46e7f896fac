#include "verify/instrument/partner.h"

enum {
    NUMBER_COUNT = 127, /* a prime, so that no stride repeats early */
    INDEX_STRIDE = 37,
    VECTOR_BYTES = 16,
    PARTNER_SET = 0xFFFF,
    MAIN = 0x6E69616D /* "main" */
};

struct partner *begin_partner(const struct module *lone, uint32_t model)
{
    struct partner *partner = VERIFICATION_NEW(lone->verification, struct partner, 1);
    *partner = (struct partner){{lone, .bound = 2}, model, .function = 1};
    begin_function(&partner->editor, partner->function);
    return partner;
}

/* The lone module's capabilities cover every type in its interface. */
struct module finish_partner(struct partner *partner)
{
    struct editor *editor = &partner->editor;
    const struct module *lone = editor->module;
    end_function(editor);

    word_list words = {0};
    append_words(editor, &words, WORDS(SpvMagicNumber, lone->words[1], 0, editor->bound, 0));
    emit(editor, &words, SpvOpCapability, WORDS(SpvCapabilityShader));
    EACH_INSTRUCTION (inst, lone)
        if (opcode_of(inst) == SpvOpCapability || opcode_of(inst) == SpvOpExtension ||
            opcode_of(inst) == SpvOpMemoryModel)
            copy_instruction(editor, &words, inst);
    word_list entry = {0};
    append_words(editor, &entry, WORDS(partner->model, partner->function, MAIN, 0));
    append_words(editor, &entry, editor->listed.at, editor->listed.count);
    emit(editor, &words, SpvOpEntryPoint, entry.at, entry.count);
    append_words(editor, &words, partner->modes.at, partner->modes.count);
    append_sections(editor, &words);
    return module_open(lone->verification, "the partner stage", words.at, words.count,
                       partner->model, NULL, VERDICT_UNSUPPORTED);
}

void add_mode(struct partner *partner, const uint32_t *operands, size_t count)
{
    word_list mode = {0};
    append_words(&partner->editor, &mode, &partner->function, 1);
    append_words(&partner->editor, &mode, operands, count);
    emit(&partner->editor, &partner->modes, SpvOpExecutionMode, mode.at, mode.count);
}

uint32_t add_descriptor(struct partner *partner, uint32_t storage, uint32_t type, uint32_t binding)
{
    struct editor *editor = &partner->editor;
    uint32_t variable = add_variable(editor, storage, type, 0);
    DECORATE(variable, SpvDecorationDescriptorSet, PARTNER_SET);
    DECORATE(variable, SpvDecorationBinding, binding);
    return variable;
}

uint32_t load_builtin(struct partner *partner, uint32_t builtin, uint32_t type)
{
    struct editor *editor = &partner->editor;
    uint32_t variable = add_variable(editor, SpvStorageClassInput, type, 0);
    DECORATE(variable, SpvDecorationBuiltIn, builtin);
    return VALUE(Load, type, variable);
}

uint32_t type_of_shape(struct partner *partner, struct shape shape)
{
    struct editor *editor = &partner->editor;
    uint32_t scalar =
        shape.kind == NUMBER_FLOAT
            ? type_id(editor, SpvOpTypeFloat, WORDS(shape.width))
            : type_id(editor, SpvOpTypeInt, WORDS(shape.width, shape.kind == NUMBER_SIGNED));
    return shape.count > 1 ? vector_type(editor, scalar, shape.count) : scalar;
}

struct shape shape_of_sum(uint32_t sum)
{
    return (struct shape){sum == INTEGER_SUM ? NUMBER_UNSIGNED : NUMBER_FLOAT, 32, 4};
}

/* The shape of 32-bit floats or unsigned integers that stands for `shape` in calculations. */
static struct shape plain(struct shape shape, uint32_t count)
{
    return (struct shape){shape.kind == NUMBER_FLOAT ? NUMBER_FLOAT : NUMBER_UNSIGNED, 32, count};
}

static uint32_t convert(struct partner *partner, uint32_t value, struct shape from, struct shape to)
{
    struct editor *editor = &partner->editor;
    if (from.width == to.width && from.kind == to.kind)
        return value;
    uint32_t op = from.width == to.width    ? SpvOpBitcast
                  : to.kind == NUMBER_FLOAT ? SpvOpFConvert
                                            : SpvOpSConvert;
    return emit_value(editor, &editor->code, op, type_of_shape(partner, to), &value, 1);
}

/* struct { vec4 floats[NUMBER_COUNT]; uvec4 integers[NUMBER_COUNT]; } */
static uint32_t block_type(struct partner *partner)
{
    struct editor *editor = &partner->editor;
    uint32_t arrays[2];
    for (uint32_t i = 0; i < 2; i++) {
        arrays[i] = array_type(editor, type_of_shape(partner, shape_of_sum(i ? INTEGER_SUM : 0)),
                               NUMBER_COUNT);
        DECORATE(arrays[i], SpvDecorationArrayStride, VECTOR_BYTES);
    }
    uint32_t block = type_id(editor, SpvOpTypeStruct, arrays, 2);
    DECORATE(block, SpvDecorationBlock);
    for (uint32_t i = 0; i < 2; i++)
        emit(editor, &editor->decorations, SpvOpMemberDecorate,
             WORDS(block, i, SpvDecorationOffset, i * NUMBER_COUNT * VECTOR_BYTES));
    return block;
}

uint32_t take_value(struct partner *partner, struct shape shape, uint32_t index)
{
    struct editor *editor = &partner->editor;
    if (!partner->numbers)
        partner->numbers = add_descriptor(partner, SpvStorageClassUniform, block_type(partner), 0);
    uint32_t integer = uint_type(editor);
    uint32_t at = VALUE(IMul, integer, index, uint_constant(editor, INDEX_STRIDE));
    at = VALUE(IAdd, integer, at, uint_constant(editor, partner->taken++));
    at = VALUE(UMod, integer, at, uint_constant(editor, NUMBER_COUNT));

    uint32_t vector = type_of_shape(partner, plain(shape, 4));
    uint32_t pointer_type =
        type_id(editor, SpvOpTypePointer, WORDS(SpvStorageClassUniform, vector));
    uint32_t member = uint_constant(editor, shape.kind != NUMBER_FLOAT);
    uint32_t pointer = VALUE(AccessChain, pointer_type, partner->numbers, member, at);
    uint32_t value = VALUE(Load, vector, pointer);
    uint32_t type = type_of_shape(partner, plain(shape, shape.count));
    if (shape.count == 1)
        value = VALUE(CompositeExtract, type, value, 0);
    else if (shape.count < 4)
        value = emit_value(editor, &editor->code, SpvOpVectorShuffle, type,
                           (uint32_t[]){value, value, 0, 1, 2}, 2 + shape.count);
    return convert(partner, value, plain(shape, shape.count), shape);
}

/* The factors make the order count, so that two values cannot be swapped unseen. */
static uint32_t combine(struct partner *partner, struct shape shape, uint32_t sum, uint32_t value)
{
    struct editor *editor = &partner->editor;
    uint32_t vector = type_of_shape(partner, plain(shape, 4));
    if (shape.kind == NUMBER_FLOAT) {
        uint32_t scaled = VALUE(VectorTimesScalar, vector, sum, float_constant(editor, 0.9375));
        return VALUE(FAdd, vector, scaled, value);
    }
    uint32_t factor = uint_constant(editor, 31);
    uint32_t factors = VALUE(CompositeConstruct, vector, factor, factor, factor, factor);
    uint32_t scaled = VALUE(IMul, vector, sum, factors);
    return VALUE(IAdd, vector, scaled, value);
}

void fold_value(struct partner *partner, struct shape shape, uint32_t value)
{
    struct editor *editor = &partner->editor;
    uint32_t vector = type_of_shape(partner, plain(shape, 4));
    value = convert(partner, value, shape, plain(shape, shape.count));
    if (shape.count == 1)
        value = VALUE(CompositeConstruct, vector, value, value, value, value);
    else if (shape.count < 4)
        value = VALUE(VectorShuffle, vector, value, value, 0, 1, 2, 0);

    bool is_float = shape.kind == NUMBER_FLOAT;
    uint32_t *sum = &partner->sums[is_float ? partner->floats_folded++ % INTEGER_SUM : INTEGER_SUM];
    *sum = *sum ? combine(partner, shape, *sum, value) : value;
}

/* What is there already is folded in, since a stage may run several times for one index. */
void store_sums(struct partner *partner, uint32_t index)
{
    struct editor *editor = &partner->editor;
    uint32_t block =
        add_descriptor(partner, SpvStorageClassStorageBuffer, block_type(partner), partner->model);
    uint32_t first = VALUE(IMul, uint_type(editor), index, uint_constant(editor, SUMS));
    for (uint32_t i = 0; i < SUMS; i++) {
        if (!partner->sums[i])
            continue;
        uint32_t vector = type_of_shape(partner, shape_of_sum(i));
        uint32_t type =
            type_id(editor, SpvOpTypePointer, WORDS(SpvStorageClassStorageBuffer, vector));
        uint32_t at = VALUE(IAdd, uint_type(editor), first, uint_constant(editor, i));
        uint32_t pointer =
            VALUE(AccessChain, type, block, uint_constant(editor, i == INTEGER_SUM), at);
        uint32_t earlier = VALUE(Load, vector, pointer);
        STATEMENT(Store, pointer, combine(partner, shape_of_sum(i), earlier, partner->sums[i]));
    }
}

static struct shape shape_of_scalar(const struct module *module, const uint32_t *type)
{
    if (opcode_of(type) != SpvOpTypeInt && opcode_of(type) != SpvOpTypeFloat)
        conclude(module->verification, VERDICT_UNSUPPORTED,
                 "the tool lacks payloads of SPIR-V type %u", opcode_of(type));
    return (struct shape){number_kind_of(type), word_of(type, 2), 1};
}

uint32_t copy_type(struct partner *partner, const uint32_t *type)
{
    struct editor *editor = &partner->editor;
    const struct module *lone = editor->module;
    if (!partner->copies)
        partner->copies = VERIFICATION_NEW(lone->verification, uint32_t, lone->bound);
    uint32_t *copy = &partner->copies[type[1]];
    uint32_t count = member_count(lone, type);
    if (*copy)
        return *copy;
    if (opcode_of(type) == SpvOpTypeBool)
        return *copy = bool_type(editor);
    if (count == 0)
        return *copy = type_of_shape(partner, shape_of_scalar(lone, type));

    uint32_t element = copy_type(partner, member_type(lone, type, 0));
    if (opcode_of(type) == SpvOpTypeArray)
        return *copy = array_type(editor, element, count);
    if (opcode_of(type) != SpvOpTypeStruct)
        return *copy = type_id(editor, opcode_of(type), WORDS(element, count));
    uint32_t *members = VERIFICATION_NEW(lone->verification, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = copy_type(partner, member_type(lone, type, i));
    return *copy = type_id(editor, SpvOpTypeStruct, members, count);
}

uint32_t take_composite(struct partner *partner, const uint32_t *type, uint32_t index)
{
    struct editor *editor = &partner->editor;
    const struct module *lone = editor->module;
    uint32_t count = member_count(lone, type);
    if (opcode_of(type) == SpvOpTypeBool) {
        uint32_t number = take_value(partner, (struct shape){NUMBER_UNSIGNED, 32, 1}, index);
        uint32_t zero = uint_constant(editor, 0);
        return VALUE(INotEqual, bool_type(editor), number, zero);
    }
    if (count == 0)
        return take_value(partner, shape_of_scalar(lone, type), index);
    uint32_t *parts = VERIFICATION_NEW(lone->verification, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = take_composite(partner, member_type(lone, type, i), index);
    return emit_value(editor, &editor->code, SpvOpCompositeConstruct, copy_type(partner, type),
                      parts, count);
}

void fold_composite(struct partner *partner, const uint32_t *type, uint32_t value)
{
    struct editor *editor = &partner->editor;
    const struct module *lone = editor->module;
    uint32_t count = member_count(lone, type);
    if (opcode_of(type) == SpvOpTypeBool) {
        uint32_t one = uint_constant(editor, 1);
        uint32_t zero = uint_constant(editor, 0);
        fold_value(partner, (struct shape){NUMBER_UNSIGNED, 32, 1},
                   VALUE(Select, uint_type(editor), value, one, zero));
    } else if (count == 0) {
        fold_value(partner, shape_of_scalar(lone, type), value);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *member = member_type(lone, type, i);
        fold_composite(partner, member,
                       VALUE(CompositeExtract, copy_type(partner, member), value, i));
    }
}
