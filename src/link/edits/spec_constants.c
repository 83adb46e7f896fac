/*
 * Gives specialization constants new defaults, and freezes them at their defaults.
 *
 *     OpDecorate %n SpecId 3             3:64, and freeze
 *     %n = OpSpecConstant %uint 1              =>             %n = OpConstant %uint 64
 *
 * No id changes, so LocalSizeId and the WorkgroupSize still name the same constants. What is
 * computed from frozen constants stays as it is, and is evaluated when the module is read.
 */
#include "link/edits/spec_constants.h"

#include "ir/binary/id_map.h"
#include "link/specialization.h"

enum {
    OP_CONSTANT_DATA = 5147,
    OP_SPEC_CONSTANT_DATA = 5148,
    FIRST_VALUE_WORD = 3
};

struct setter {
    struct ir_context *context;
    const spvlto_constant *defaults;
    const uint32_t *words;
    /* The first two give a position in `defaults`, from 1. */
    struct ir_id_map by_spec_id, by_result;
    struct ir_id_map types; /* the offset of each numeric type in `words` */
};

static bool is_spec_id(const uint32_t *inst)
{
    return ir_opcode(inst) == SpvOpDecorate && ir_word_at(inst, 2) == SpvDecorationSpecId;
}

static void change_opcode(uint32_t *inst, uint32_t opcode)
{
    *inst = (*inst & ~SpvOpCodeMask) | opcode;
}

static _Noreturn void refuse(const struct setter *setter, const spvlto_constant *given,
                             const char *why)
{
    ir_fail(setter->context, SPVLTO_ERROR_SPECIALIZATION, SPVLTO_NO_WORD,
            "cannot set the default of specialization constant %u: %s", given->id, why);
}

/* A signed integer that is narrower than a word is extended to one. */
static uint64_t encode_number(const struct setter *setter, const spvlto_constant *given,
                              const uint32_t *type)
{
    uint32_t width = ir_word_at(type, 2);
    bool is_float = ir_opcode(type) == SpvOpTypeFloat;
    bool is_signed = ir_word_at(type, 3);
    if (width == 0 || width > 64 || (is_float && ir_word_count(type) > 3))
        refuse(setter, given, "its type is not supported");
    uint64_t bits = (uint64_t)given->value.integer;
    if (is_float ? !encode_float(given, width, &bits) : !fits_integer(given, width, is_signed))
        refuse(setter, given,
               ir_format(&setter->context->scratch, "the value does not fit its type, a %u-bit %s",
                         width,
                         is_float    ? "float"
                         : is_signed ? "integer"
                                     : "unsigned integer"));
    return bits;
}

static void set_default(const struct setter *setter, const spvlto_constant *given, uint32_t *inst)
{
    if (ir_opcode(inst) == SpvOpSpecConstantTrue || ir_opcode(inst) == SpvOpSpecConstantFalse) {
        if (given->type != SPVLTO_CONSTANT_BOOLEAN)
            refuse(setter, given, "it is a boolean, so give true or false");
        change_opcode(inst, given->value.boolean ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return;
    }
    uint32_t type_at = ir_look_up_id(&setter->types, inst[1]);
    if (!type_at)
        refuse(setter, given, "it is no number or boolean");
    uint64_t bits = encode_number(setter, given, setter->words + type_at);
    for (uint32_t i = FIRST_VALUE_WORD; i < ir_word_count(inst); i++, bits >>= 32)
        inst[i] = (uint32_t)bits;
}

static void select_result(struct setter *setter, uint32_t result, uint32_t position)
{
    if (position)
        ir_add_id(&setter->context->scratch, &setter->by_result, result, position);
}

/* Decorations come before types, and types before constants. */
static void visit(struct setter *setter, uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpDecorate:
        if (is_spec_id(inst))
            select_result(setter, inst[1], ir_look_up_id(&setter->by_spec_id, ir_word_at(inst, 3)));
        break;
    case SpvOpGroupDecorate:
        for (uint32_t i = 2; i < ir_word_count(inst); i++)
            select_result(setter, inst[i], ir_look_up_id(&setter->by_result, inst[1]));
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        ir_add_id(&setter->context->scratch, &setter->types, ir_word_at(inst, 1),
                  (uint32_t)(inst - setter->words));
        break;
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
    case OP_SPEC_CONSTANT_DATA: {
        uint32_t position =
            ir_word_count(inst) > 2 ? ir_look_up_id(&setter->by_result, inst[2]) : 0;
        if (position)
            set_default(setter, &setter->defaults[position - 1], inst);
        break;
    }
    default:
        break;
    }
}

struct ir_binary set_spec_defaults(struct ir_context *context, const struct ir_binary *binary,
                                   const spvlto_constant *defaults, size_t count)
{
    size_t size = binary->word_count * sizeof *binary->words;
    uint32_t *words = memcpy(ir_reserve(&context->lasting, size), binary->words, size);
    struct setter setter = {context, defaults, .words = words};
    for (size_t i = count; i > 0; i--) {
        if (defaults[i - 1].name)
            ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                    "`spec_defaults` selects constants by id, not by name");
        ir_add_id(&context->scratch, &setter.by_spec_id, defaults[i - 1].id, (uint32_t)i);
    }
    IR_EACH_ENCODED (inst, binary)
        visit(&setter, words + (inst - binary->words));
    return (struct ir_binary){words, binary->word_count};
}

static uint32_t frozen_opcode(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpSpecConstantTrue:
        return SpvOpConstantTrue;
    case SpvOpSpecConstantFalse:
        return SpvOpConstantFalse;
    case SpvOpSpecConstant:
        return SpvOpConstant;
    case OP_SPEC_CONSTANT_DATA:
        return OP_CONSTANT_DATA;
    default:
        return opcode;
    }
}

struct ir_binary freeze_spec_constants(const struct ir_binary *binary, struct ir_arena *into)
{
    uint32_t *words = ir_reserve(into, binary->word_count * sizeof *words);
    memcpy(words, binary->words, IR_HEADER_WORDS * sizeof *words);
    size_t count = IR_HEADER_WORDS;
    IR_EACH_ENCODED (inst, binary) {
        if (is_spec_id(inst))
            continue;
        memcpy(words + count, inst, ir_word_count(inst) * sizeof *words);
        change_opcode(words + count, frozen_opcode(ir_opcode(inst)));
        count += ir_word_count(inst);
    }
    return (struct ir_binary){words, count};
}
