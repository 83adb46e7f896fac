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

uint32_t ir_read_word(const struct ir_reader *reader, uint32_t index)
{
    if (index >= ir_word_count(reader->inst))
        ir_reject(reader, "an instruction has too few operands");
    return reader->inst[index];
}

/* Dense ids never collide in this table, and sparse ones cost no more memory than dense ones. */
struct ir_file_id *ir_probe_file_id(struct ir_reader *reader, uint32_t number)
{
    if (number == 0 || number >= reader->binary->words[3])
        ir_reject(reader, "an id is outside the module's bound");
    uint32_t at = number & reader->id_mask;
    while (reader->ids[at].number != number) {
        if (reader->ids[at].number == 0) {
            if (reader->id_room-- == 0)
                ir_reject(reader, "more ids are used than defined");
            reader->ids[at].number = number;
        } else {
            at = (at * 5 + (number >> 8 | 1)) & reader->id_mask;
        }
    }
    return &reader->ids[at];
}

inline struct ir_inst *ir_read_value(struct ir_reader *reader, uint32_t number, bool may_follow)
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
    struct ir_inst *type = ir_read_value(reader, number, false);
    if (!ir_is_type(type))
        ir_reject(reader, "a result type is not a type");
    return type;
}

inline struct ir_inst *ir_define(struct ir_reader *reader, uint32_t number)
{
    struct ir_file_id *id = ir_file_id(reader, number);
    if (id->defined || id->block)
        ir_reject(reader, "an id is defined twice");
    if (id->inst)
        reader->undefined_count--;
    else
        id->inst = ir_new_blank(reader->module);
    id->defined = true;
    id->inst->flags |= id->flags;
    id->inst->notes = id->notes;
    return id->inst;
}

struct decoder {
    struct ir_reader *reader;
    const uint32_t *word, *end;
    uint32_t arg_count, literal_count;
    uint32_t layout; /* of the operands up to the last id */
    uint32_t seen;   /* of all operands so far */
    bool may_follow, takes_callback;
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
    uint32_t number = next_word(decoder);
    /* A type may name a pointer type that has only been forward-declared. */
    bool may_follow = decoder->may_follow;
    if (!reader->function && !may_follow) {
        const struct ir_inst *declared = ir_file_id(reader, number)->inst;
        may_follow = declared && ir_is_type(declared);
    }
    reader->args[decoder->arg_count++] = decoder->takes_callback && ir_file_id(reader, number)->body
                                             ? ir_reach_function(reader, number)->definition
                                             : ir_read_value(reader, number, may_follow);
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

static uint32_t glsl_operand_count(uint32_t number)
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
    if (set == IR_SET_DEBUG_INFO) {
        decoder->may_follow = !reader->function;
        return IR_FIRST_DEBUG + number;
    }
    if (set >= IR_SET_AMD_MINMAX)
        return IR_FIRST_AMD + (set - IR_SET_AMD_MINMAX) * IR_SET_SIZE + number;
    if ((uint32_t)(decoder->end - decoder->word) < glsl_operand_count(number))
        ir_reject(reader, "an instruction has too few operands");
    return IR_FIRST_GLSL + number;
}

struct ir_inst *ir_read_inst(struct ir_reader *reader)
{
    const uint32_t *words = reader->inst;
    struct decoder decoder = {reader, .word = words + 1, .end = words + ir_word_count(words)};
    uint32_t op = ir_opcode(words);
    decoder.takes_callback = reader->function && ir_takes_callback(op);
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

    /* Most instructions have nothing but ids. */
    for (; *pattern == 'i'; pattern++)
        decode_id(&decoder);
    if (*pattern)
        decode_pattern(&decoder, pattern);
    if (decoder.word != decoder.end || decoder.layout > UINT16_MAX)
        ir_reject(reader, "an instruction has too many operands");

    struct ir_inst *inst = NULL;
    if (has_result) {
        inst = ir_define(reader, result);
        inst->type = type;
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
