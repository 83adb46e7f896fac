/* Maps the file's ids to instructions, and decodes operands by the grammar's patterns. */
#include "ir/binary/read_state.h"
#include "ir/binary/unknown.h"
#include "ir/grammar.h"
#include "ir/opcodes.h"

_Noreturn void ir_reject(const struct ir_reader *reader, const char *what)
{
    ir_fail(reader->module->context, SPVLTO_ERROR_INVALID_MODULE,
            (size_t)(reader->inst - reader->binary->words),
            "invalid SPIR-V: %s; spirv-val will say more", what);
}

struct ir_file_id *ir_far_file_id(struct ir_reader *reader, uint32_t number)
{
    struct ir_arena *scratch = reader->module->scratch;
    if (number == 0 || number >= reader->binary->words[3])
        ir_reject(reader, "an id is outside the module's bound");
    uint32_t place = ir_add_id(scratch, &reader->far_places, number, reader->far_ids.count + 1);
    if (place > reader->far_ids.count)
        IR_PUSH(scratch, reader->far_ids, IR_NEW(scratch, struct ir_file_id, 1));
    return reader->far_ids.at[place - 1];
}

struct ir_inst *ir_read_value(struct ir_reader *reader, uint32_t number, bool may_follow)
{
    struct ir_file_id *id = ir_file_id(reader, number);
    if (id->defined && id->inst) {
        if (id->inst->block && id->inst->block->function != reader->function)
            ir_reject(reader, "an operand belongs to another function");
        return ir_resolve(id->inst);
    }
    if (id->defined || !may_follow)
        ir_reject(reader, "an operand is used before it is defined, or is no value");
    if (!id->inst) {
        id->inst = ir_new_inst(reader->module, SpvOpNop, NULL, 0, 0);
        reader->undefined_count++;
    }
    return id->inst;
}

inline struct ir_inst *ir_read_type(struct ir_reader *reader, uint32_t number)
{
    const struct ir_file_id *id = ir_file_id(reader, number);
    struct ir_inst *type = id->last_scope == IR_DECLARATION_SCOPE
                               ? ir_resolve(id->inst)
                               : ir_read_value(reader, number, false);
    if (!ir_is_type(type))
        ir_reject(reader, "a result type is not a type");
    return type;
}

/* Only a value is an operand in every function; types and strings are for declarations. */
static inline void bind(const struct ir_reader *reader, struct ir_file_id *id, struct ir_inst *inst)
{
    if (id->defined || (id->block && !id->is_function))
        ir_reject(reader, "an id is defined twice");
    if (reader->function)
        id->last_scope = inst->type && !id->is_function ? reader->scope : 0;
    else if (!id->is_function)
        id->last_scope = inst->type ? IR_EVERY_SCOPE : IR_DECLARATION_SCOPE;
    id->defined = true;
    id->inst = inst;
    inst->flags |= id->flags;
    inst->notes = id->notes;
}

struct ir_inst *ir_define(struct ir_reader *reader, uint32_t number, struct ir_inst *type)
{
    struct ir_file_id *id = ir_file_id(reader, number);
    struct ir_inst *inst = id->inst ? id->inst : ir_new_blank(reader->module);
    reader->undefined_count -= id->inst != NULL;
    inst->type = type;
    bind(reader, id, inst);
    return inst;
}

/* Types and strings are operands only of instructions that no pass looks into. */
static bool takes_only_values(const struct ir_reader *reader, uint32_t op)
{
    return reader->function && !ir_is_extension_opcode(op) && op < IR_FIRST_DEBUG &&
           op != SpvOpExtInst && op != SpvOpLine;
}

/* The slow half of read_operand(). */
static struct ir_inst *read_unusual_operand(struct ir_reader *reader, uint32_t op, uint32_t number)
{
    const struct ir_file_id *id = ir_file_id(reader, number);
    if (reader->function && id->is_function && ir_takes_callback(op))
        return ir_reach_function(reader, number)->definition;
    /* A type may name a pointer type that has only been forward-declared. */
    bool may_follow =
        !reader->function && (op >= IR_FIRST_DEBUG || (id->inst && ir_is_type(id->inst)));
    struct ir_inst *operand = ir_read_value(reader, number, may_follow);
    if (takes_only_values(reader, op) && (!operand->type || operand->op == SpvOpFunction))
        ir_reject(reader, "an operand is not a value");
    return operand;
}

static inline struct ir_inst *read_operand(struct ir_reader *reader, uint32_t op, uint32_t number)
{
    const struct ir_file_id *id = ir_file_id(reader, number);
    return id->last_scope >= reader->scope ? ir_resolve(id->inst)
                                           : read_unusual_operand(reader, op, number);
}

struct decoder {
    struct ir_reader *reader;
    const uint32_t *word, *end;
    uint32_t arg_count, literal_count;
    uint32_t layout; /* of the operands up to the last id */
    uint32_t seen;   /* of all operands so far */
    uint32_t op;
};

static uint32_t next_word(struct decoder *decoder)
{
    if (decoder->word == decoder->end)
        ir_reject(decoder->reader, "an instruction has too few operands");
    return *decoder->word++;
}

static uint32_t decode_literal(struct decoder *decoder)
{
    uint32_t position = decoder->arg_count + decoder->literal_count;
    decoder->seen |= 1U << (position < 16 ? position : 16);
    return decoder->reader->literals[decoder->literal_count++] = next_word(decoder);
}

static inline void decode_id(struct decoder *decoder)
{
    struct ir_reader *reader = decoder->reader;
    reader->args[decoder->arg_count++] = read_operand(reader, decoder->op, next_word(decoder));
    decoder->layout = decoder->seen;
}

static void decode_pattern(struct decoder *decoder, const char *pattern);

static void decode_mask(struct decoder *decoder, char kind)
{
    for (uint32_t bits = decode_literal(decoder); bits; bits &= bits - 1) {
        const char *parameters = ir_parameter_pattern(kind, bits & -bits);
        if (!parameters)
            ir_reject(decoder->reader, "a mask has a bit that the grammar does not know");
        decode_pattern(decoder, parameters);
    }
}

static void decode_wrapped_opcode(struct decoder *decoder)
{
    uint32_t opcode = decode_literal(decoder);
    const char *pattern = ir_operand_pattern(opcode);
    if (!pattern || strncmp(pattern, "tr", 2) != 0 || opcode == SpvOpSpecConstantOp)
        ir_reject(decoder->reader, "a specialization constant has an impossible operation");
    decode_pattern(decoder, pattern + 2);
}

static void decode_repeated(struct decoder *decoder, const char *pattern)
{
    while (decoder->word != decoder->end) {
        if (pattern[0] == 'i' && !pattern[1])
            decode_id(decoder);
        else
            decode_pattern(decoder, pattern);
    }
}

static void decode_pattern(struct decoder *decoder, const char *pattern)
{
    for (; *pattern; pattern++) {
        switch (*pattern) {
        case 'i':
            decode_id(decoder);
            break;
        case 'l':
            decode_literal(decoder);
            break;
        case 's':
            while (decode_literal(decoder) >> 24) {
            }
            break;
        case 'o':
            decode_wrapped_opcode(decoder);
            break;
        case '?':
            if (decoder->word == decoder->end)
                return;
            break;
        case '*':
            decode_repeated(decoder, pattern + 1);
            return;
        default:
            decode_mask(decoder, *pattern);
        }
    }
}

static inline uint32_t glsl_operand_count(uint32_t number)
{
    switch (number) {
    case GLSLstd450FClamp:
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
    case GLSLstd450NClamp:
    case GLSLstd450FMix:
    case GLSLstd450SmoothStep:
    case GLSLstd450Fma:
        return 3;
    case GLSLstd450Pow:
    case GLSLstd450Step:
    case GLSLstd450NMin:
    case GLSLstd450NMax:
        return 2;
    default:
        return number >= GLSLstd450FMin && number <= GLSLstd450SMax ? 2 : 1;
    }
}

/* Gives the sets that passes look into their own opcodes. SpvOpNop means "drop it". */
static uint32_t decode_extended(struct decoder *decoder, const char **pattern)
{
    struct ir_reader *reader = decoder->reader;
    uint32_t number = ir_read_word(reader, 4);
    enum ir_set set = ir_file_id(reader, reader->inst[3])->set;
    if (set == IR_SET_IGNORED)
        return SpvOpNop;
    if (set == IR_SET_EFFECTS)
        return SpvOpExtInst;
    if (set == IR_SET_UNKNOWN || number >= IR_SET_SIZE)
        ir_reject(reader, "an extended instruction is in no imported set");

    decoder->word += 2;
    *pattern = "*i";
    if (set == IR_SET_DEBUG_INFO)
        return IR_FIRST_DEBUG + number;
    if (set >= IR_SET_AMD_MINMAX)
        return IR_FIRST_AMD + (set - IR_SET_AMD_MINMAX) * IR_SET_SIZE + number;
    if ((uint32_t)(decoder->end - decoder->word) < glsl_operand_count(number))
        ir_reject(reader, "an instruction has too few operands");
    return IR_FIRST_GLSL + number;
}

static struct ir_inst *read_by_pattern(struct ir_reader *reader)
{
    const uint32_t *words = reader->inst;
    struct decoder decoder = {reader, .word = words + 1, .end = words + ir_word_count(words)};
    uint32_t op = ir_opcode(words);
    const char *pattern = ir_operand_pattern(op);
    struct ir_inst *type = NULL;
    uint32_t result = 0;
    if (*pattern == 't') {
        type = ir_read_type(reader, next_word(&decoder));
        pattern++;
    }
    bool has_result = *pattern == 'r';
    if (has_result) {
        result = next_word(&decoder);
        pattern++;
    }
    if (op == SpvOpExtInst || op == IR_OP_EXT_INST_WITH_FORWARD_REFS)
        op = decode_extended(&decoder, &pattern);
    if (op == SpvOpNop)
        return NULL;

    decoder.op = op;
    decode_pattern(&decoder, pattern);
    if (decoder.word != decoder.end || decoder.layout > UINT16_MAX)
        ir_reject(reader, "an instruction has too many operands");

    struct ir_inst *inst = NULL;
    if (has_result) {
        inst = ir_define(reader, result, type);
        ir_reshape(reader->module, inst, op, decoder.arg_count, decoder.literal_count);
    } else {
        inst = ir_new_inst(reader->module, op, type, decoder.arg_count, decoder.literal_count);
    }
    for (uint32_t i = 0; i < decoder.arg_count; i++)
        inst->args[i] = reader->args[i];
    for (uint32_t i = 0; i < decoder.literal_count; i++)
        inst->literals[i] = reader->literals[i];
    inst->layout = (uint16_t)decoder.layout;
    if (ir_opcode(words) == IR_OP_EXT_INST_WITH_FORWARD_REFS)
        inst->flags |= IR_FORWARD_REFS;
    return inst;
}

static bool is_glsl_call(struct ir_reader *reader)
{
    uint32_t number = ir_read_word(reader, 4);
    return ir_file_id(reader, reader->inst[3])->set == IR_SET_GLSL && number < IR_SET_SIZE &&
           ir_word_count(reader->inst) - 5 >= glsl_operand_count(number);
}

struct ir_inst *ir_read_inst(struct ir_reader *reader)
{
    const uint32_t *words = reader->inst;
    uint32_t op = ir_opcode(words), word_count = ir_word_count(words);
    if (op >= IR_SHAPE_COUNT)
        return read_by_pattern(reader);
    struct ir_shape shape = ir_shapes[op];
    uint32_t first = 1U + shape.has_type + shape.has_result;
    if (op == SpvOpExtInst) {
        if (!is_glsl_call(reader))
            return read_by_pattern(reader);
        op = IR_FIRST_GLSL + words[4];
        first += 2;
        shape.max_ids = UINT16_MAX;
    } else if (word_count < shape.min_words || word_count > shape.max_words || op == SpvOpNop) {
        return read_by_pattern(reader);
    }
    struct ir_file_id *result =
        shape.has_result ? ir_file_id(reader, words[1 + shape.has_type]) : NULL;
    if (result && result->inst) /* it was named before this definition */
        return read_by_pattern(reader);

    /* A regular instruction, as most are: its size is known, so it is decoded in place. */
    uint32_t count = word_count - first;
    uint32_t arg_count = count < shape.max_ids ? count : shape.max_ids;
    struct ir_inst *type = shape.has_type ? ir_read_type(reader, words[1]) : NULL;
    struct ir_inst *inst = ir_new_inst(reader->module, op, type, arg_count, count - arg_count);
    const uint32_t *operands = words + first;
    for (uint32_t i = 0; i < arg_count; i++)
        inst->args[i] = read_operand(reader, op, operands[i]);
    for (uint32_t i = arg_count; i < count; i++)
        inst->literals[i - arg_count] = operands[i];
    if (result)
        bind(reader, result, inst);
    return inst;
}
