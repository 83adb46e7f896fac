#include "verify/compare/specialize.h"

#include <string.h>

#include "verify/read/formats.h"

enum {
    BLIND_VARIANTS = 2, /* in these, a constant with no landmark changes too */
    BOOLEAN_VARIANTS = 3
};

/* The low bit of `words[0]` is a boolean's value. */
struct setting {
    uint32_t spec_id;
    uint32_t words[2];
};

typedef LIST(struct setting) setting_list;

static uint32_t spec_id_of(const struct module *module, const uint32_t *inst)
{
    uint32_t op = opcode_of(inst);
    return op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant
               ? decoration_of(module, inst[2], NONE, SpvDecorationSpecId)
               : NONE;
}

/* Literal operands may mark an id by accident, which only makes the answer more careful. */
static void mark_sizing(const struct module *module, bool *sizes, uint32_t id)
{
    if (id >= module->bound || !module->definitions[id] || sizes[id])
        return;
    const uint32_t *inst = module->definitions[id];
    sizes[id] = true;
    if (opcode_of(inst) == SpvOpSpecConstantOp || opcode_of(inst) == SpvOpSpecConstantComposite)
        for (uint32_t i = 3; i < length_of(inst); i++)
            mark_sizing(module, sizes, inst[i]);
}

/* glslang gives one SpecId to two constants: one for LocalSizeId, and one that the code reads. */
static void mark_namesakes(const struct module *module, bool *sizes, uint32_t spec_id)
{
    EACH_INSTRUCTION (inst, module)
        if (spec_id_of(module, inst) == spec_id)
            sizes[inst[2]] = true;
}

static const bool *find_sizing_constants(const struct module *module)
{
    bool *sizes = VERIFICATION_NEW(module->verification, bool, module->bound);
    EACH_INSTRUCTION (inst, module) {
        if (opcode_of(inst) == SpvOpTypeArray)
            mark_sizing(module, sizes, word_of(inst, 3));
        if (opcode_of(inst) == SpvOpDecorate && word_of(inst, 2) == SpvDecorationBuiltIn)
            mark_sizing(module, sizes, inst[1]);
        for (uint32_t i = 3; opcode_of(inst) == SpvOpExecutionModeId && i < length_of(inst); i++)
            mark_sizing(module, sizes, inst[i]);
    }
    EACH_INSTRUCTION (inst, module)
        if (spec_id_of(module, inst) != NONE && sizes[inst[2]])
            mark_namesakes(module, sizes, spec_id_of(module, inst));
    return sizes;
}

static const spvlto_constant *find_given(const struct module *module, const struct stage *stage,
                                         const uint32_t *constant)
{
    for (size_t i = 0; stage && i < stage->specialization_count; i++) {
        const spvlto_constant *given = &stage->specializations[i];
        if (given->name ? strcmp(given->name, name_of(module, constant[2])) == 0
                        : given->id == spec_id_of(module, constant))
            return given;
    }
    return NULL;
}

static void set_given(struct setting *setting, const uint32_t *type, const spvlto_constant *given)
{
    int64_t integer =
        given->type == SPVLTO_CONSTANT_BOOLEAN ? given->value.boolean : given->value.integer;
    if (opcode_of(type) == SpvOpTypeFloat)
        store_float(setting->words, word_of(type, 2) / 8 % 16,
                    given->type == SPVLTO_CONSTANT_REAL ? given->value.real : (double)integer);
    else
        store_integer(setting->words, sizeof setting->words, (uint64_t)integer);
}

/* Each variant takes the next landmark other than the default, and the last flips every flag. */
static bool set_landmark(struct setting *setting, const uint32_t *type, const uint32_t *constant,
                         const struct landmarks *landmarks, uint32_t variant)
{
    if (!landmarks || word_of(type, 2) != 32)
        return false;
    for (size_t i = 0; i < landmarks->values.count + (landmarks->flags != 0); i++) {
        if (i == landmarks->values.count)
            setting->words[0] = word_of(constant, 3) ^ landmarks->flags;
        else if (opcode_of(type) == SpvOpTypeFloat)
            store_float(setting->words, 4, landmarks->values.at[i]);
        else
            store_integer(setting->words, 4, (uint64_t)(int64_t)landmarks->values.at[i]);
        if (setting->words[0] != word_of(constant, 3) && --variant == 0)
            return true;
    }
    return false;
}

/*
 * Booleans flip: all, then the odd ones, then the even ones. Small integers are often modes, so
 * they go up. Larger ones are often bounds, so they shrink.
 */
static bool set_blindly(struct setting *setting, const uint32_t *type, const uint32_t *constant,
                        uint32_t variant)
{
    uint32_t value = word_of(constant, 3);
    if (opcode_of(type) == SpvOpTypeBool) {
        setting->words[0] = opcode_of(constant) != SpvOpSpecConstantTrue;
        return variant == 1 || (variant <= BOOLEAN_VARIANTS && setting->spec_id % 2 != variant % 2);
    }
    if (opcode_of(type) == SpvOpTypeFloat)
        store_float(setting->words, word_of(type, 2) / 8 % 16, 0.6875 * variant);
    else
        setting->words[0] = value < 4     ? (value + variant) % 4
                            : value >> 31 ? variant
                                          : value - variant;
    return variant <= BLIND_VARIANTS;
}

static setting_list choose_settings(const struct module *module, const struct stage *stage,
                                    const struct survey *survey, uint32_t variant,
                                    size_t *varied_count)
{
    setting_list settings = {0};
    const bool *sizes = find_sizing_constants(module);
    EACH_INSTRUCTION (inst, module) {
        struct setting setting = {.spec_id = spec_id_of(module, inst)};
        if (setting.spec_id == NONE)
            continue;
        const spvlto_constant *given = find_given(module, stage, inst);
        const uint32_t *type = operand_of(module, inst, 1);
        const struct landmarks *landmarks = landmarks_of(survey, module, inst[2], NONE);
        if (given)
            set_given(&setting, type, given);
        else if (!variant || sizes[inst[2]] ||
                 !(set_landmark(&setting, type, inst, landmarks, variant) ||
                   set_blindly(&setting, type, inst, variant)))
            continue;
        *varied_count += !given;
        APPEND(module->verification, settings, setting);
    }
    return settings;
}

static struct module apply(const struct module *module, const setting_list *settings)
{
    if (!settings->count)
        return *module;
    uint32_t *words = VERIFICATION_NEW(module->verification, uint32_t, module->word_count);
    memcpy(words, module->words, module->word_count * sizeof *words);
    EACH_INSTRUCTION (inst, module) {
        uint32_t *copy = words + (inst - module->words);
        for (size_t i = 0; i < settings->count; i++) {
            const struct setting *setting = &settings->at[i];
            if (setting->spec_id != spec_id_of(module, inst))
                continue;
            if (opcode_of(inst) != SpvOpSpecConstant)
                copy[0] = length_of(inst) << SpvWordCountShift |
                          (setting->words[0] & 1 ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
            for (uint32_t j = 3; j < length_of(inst) && j < 5; j++)
                copy[j] = setting->words[j - 3];
        }
    }
    struct module applied =
        module_open(module->verification, module->path, words, module->word_count, module->model,
                    module->entry_name, module->if_malformed);
    applied.may_read = module->may_read;
    applied.may_read_count = module->may_read_count;
    return applied;
}

struct specialized specialize(const struct comparison *comparison, const struct survey *survey,
                              uint32_t variant)
{
    struct specialized result = {*comparison->original, *comparison->optimized, 0};
    for (size_t i = 0; i < result.original.stage_count; i++) {
        setting_list settings =
            choose_settings(&comparison->original->stages[i], comparison->descriptions[i], survey,
                            variant, &result.varied_count);
        result.original.stages[i] = apply(&result.original.stages[i], &settings);
        result.optimized.stages[i] = apply(&result.optimized.stages[i], &settings);
    }
    return result;
}
