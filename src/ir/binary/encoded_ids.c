#include "ir/binary/encoded_ids.h"

#include "ir/binary/id_map.h"
#include "ir/grammar.h"

struct walk {
    struct ir_arena *arena;
    const uint32_t *words;
    uint8_t *roles;
    size_t at, end; /* the next word, and the end of its instruction */
    bool is_lost;
    struct ir_id_map wide;       /* 64-bit integer types, and their values */
    struct ir_id_map plain_sets; /* the imports whose instructions take nothing but ids */
};

static void follow_pattern(struct walk *walk, const char *pattern);

static void follow_mask(struct walk *walk, char kind, uint32_t bits)
{
    for (; bits; bits &= bits - 1)
        follow_pattern(walk, ir_parameter_pattern(kind, bits & -bits));
}

/* The operands of the operation in an OpSpecConstantOp. */
static const char *wrapped_pattern(uint32_t opcode)
{
    const char *pattern = ir_operand_pattern(opcode);
    return pattern && strncmp(pattern, "tr", 2) == 0 && opcode != SpvOpSpecConstantOp ? pattern + 2
                                                                                      : NULL;
}

static void follow_operand(struct walk *walk, char letter)
{
    size_t at = walk->at++;
    switch (letter) {
    case 't':
    case 'i':
        walk->roles[at] = IR_WORD_USE;
        break;
    case 'r':
        walk->roles[at] = IR_WORD_RESULT;
        break;
    case 'l':
        break;
    case 's':
        while (walk->words[walk->at - 1] >> 24 && walk->at < walk->end)
            walk->at++;
        break;
    case 'o':
        follow_pattern(walk, wrapped_pattern(walk->words[at]));
        break;
    default:
        follow_mask(walk, letter, walk->words[at]);
    }
}

static void follow_pattern(struct walk *walk, const char *pattern)
{
    walk->is_lost |= !pattern;
    for (; pattern && *pattern && walk->at < walk->end; pattern++) {
        if (*pattern == '*') {
            while (walk->at < walk->end)
                follow_pattern(walk, pattern + 1);
        } else if (*pattern != '?') {
            follow_operand(walk, *pattern);
        }
    }
}

/* The grammar's pattern, except where the operands depend on something that it does not see. */
static const char *pattern_of(const struct walk *walk, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpDecorateId:
    case SpvOpExecutionModeId:
        return "il*i";
    case IR_OP_MEMBER_DECORATE_ID:
        return "ill*i";
    case SpvOpSwitch:
        return ir_word_count(inst) > 1 && ir_look_up_id(&walk->wide, inst[1]) ? "ii*lli" : "ii*li";
    case SpvOpExtInst:
    case IR_OP_EXT_INST_WITH_FORWARD_REFS:
        return ir_word_count(inst) > 3 && ir_look_up_id(&walk->plain_sets, inst[3]) ? "tril*i"
                                                                                    : NULL;
    default:
        return ir_operand_pattern(ir_opcode(inst));
    }
}

static bool takes_only_ids(const char *set)
{
    return strcmp(set, "GLSL.std.450") == 0 || strstr(set, "NonSemantic.") == set ||
           strstr(set, "SPV_AMD_") == set;
}

/* Notes what pattern_of() will ask about. */
static void remember_result(struct walk *walk, const uint32_t *inst)
{
    uint32_t count = ir_word_count(inst);
    if (count < 3)
        return;
    if (ir_opcode(inst) == SpvOpTypeInt && inst[2] > 32)
        ir_add_id(walk->arena, &walk->wide, inst[1], true);
    else if (ir_opcode(inst) == SpvOpExtInstImport &&
             takes_only_ids(ir_decode_string(walk->arena, inst + 2, count - 2)))
        ir_add_id(walk->arena, &walk->plain_sets, inst[1], true);
    else if (walk->roles[inst + 2 - walk->words] == IR_WORD_RESULT &&
             ir_look_up_id(&walk->wide, inst[1]))
        ir_add_id(walk->arena, &walk->wide, inst[2], true);
}

uint8_t *ir_find_word_roles(struct ir_arena *arena, const struct ir_binary *binary)
{
    struct walk walk = {arena, binary->words, .roles = IR_NEW(arena, uint8_t, binary->word_count)};
    IR_EACH_ENCODED (inst, binary) {
        walk.at = (size_t)(inst - binary->words);
        walk.end = walk.at + ir_word_count(inst);
        walk.at++;
        follow_pattern(&walk, pattern_of(&walk, inst));
        if (walk.is_lost || walk.at != walk.end)
            return NULL;
        remember_result(&walk, inst);
    }
    return walk.roles;
}

struct ir_binary ir_compact_ids(struct ir_arena *scratch, const struct ir_binary *binary,
                                const uint8_t *roles, struct ir_arena *into)
{
    struct ir_id_map numbers = {0};
    uint32_t *words = ir_reserve(into, binary->word_count * sizeof *words);
    for (size_t i = 0; i < binary->word_count; i++)
        words[i] = roles[i] == IR_WORD_LITERAL
                       ? binary->words[i]
                       : ir_add_id(scratch, &numbers, binary->words[i], numbers.count + 1);
    words[3] = numbers.count + 1;
    return (struct ir_binary){words, binary->word_count};
}
