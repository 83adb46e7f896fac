/* The module is not known to be valid. What cannot be made out here stays open. */
#include "manifest/capture/constants.h"

#include <inttypes.h>
#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "support/json/json_tree.h"

enum {
    HEADER_WORDS = 5
};

/* An instruction under a number: its result id, or the SpecId of a constant of that type. */
struct keyed {
    uint64_t key;
    const uint32_t *instruction; /* NULL if the constants with that SpecId have no one type */
};

struct constant_types {
    struct keyed *at; /* sorted */
    size_t count;
};

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = ((const struct keyed *)left)->key;
    uint64_t b = ((const struct keyed *)right)->key;
    return (a > b) - (a < b);
}

static const struct keyed *find(const struct constant_types *table, uint64_t key)
{
    return bsearch(&(struct keyed){.key = key}, table->at, table->count, sizeof *table->at,
                   compare_keys);
}

static uint32_t opcode_of(const uint32_t *instruction)
{
    return instruction[0] & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static bool is_constant(const uint32_t *instruction)
{
    uint32_t opcode = opcode_of(instruction);
    return opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant &&
           length_of(instruction) >= 3;
}

/* A float with a further operand has another encoding than IEEE 754. */
static bool is_scalar_type(const uint32_t *instruction)
{
    uint32_t opcode = opcode_of(instruction);
    uint32_t length = length_of(instruction);
    return (opcode == SpvOpTypeBool && length == 2) || (opcode == SpvOpTypeInt && length == 4) ||
           (opcode == SpvOpTypeFloat && length == 3);
}

static void add(struct constant_types *table, uint32_t key, const uint32_t *instruction)
{
    if (table->at)
        table->at[table->count] = (struct keyed){key, instruction};
    table->count++;
}

/* A table without room is only counted. */
static void collect(const struct captured_module *module, struct constant_types *definitions,
                    struct constant_types *decorations)
{
    definitions->count = decorations->count = 0;
    for (size_t at = HEADER_WORDS; at < module->word_count; at += length_of(&module->words[at])) {
        const uint32_t *words = &module->words[at];
        if (length_of(words) == 0 || length_of(words) > module->word_count - at)
            return;
        if (is_scalar_type(words))
            add(definitions, words[1], words);
        else if (is_constant(words))
            add(definitions, words[2], words);
        else if (opcode_of(words) == SpvOpDecorate && length_of(words) == 4 &&
                 words[2] == SpvDecorationSpecId)
            add(decorations, words[3], words);
    }
}

static const uint32_t *type_of_decorated(const struct constant_types *definitions,
                                         const uint32_t *decoration)
{
    const struct keyed *constant = find(definitions, decoration[1]);
    if (!constant || !is_constant(constant->instruction))
        return NULL;
    const struct keyed *type = find(definitions, constant->instruction[1]);
    return type && is_scalar_type(type->instruction) ? type->instruction : NULL;
}

/* NULL if memory runs out. */
static struct constant_types *find_types(const struct captured_module *module,
                                         struct storage *storage)
{
    struct constant_types definitions = {0};
    struct constant_types decorations = {0};
    collect(module, &definitions, &decorations);
    definitions.at = storage_array(storage, definitions.count, sizeof *definitions.at);
    decorations.at = storage_array(storage, decorations.count, sizeof *decorations.at);
    struct constant_types *types = storage_array(storage, 1, sizeof *types);
    if (!definitions.at || !decorations.at || !types)
        return NULL;
    collect(module, &definitions, &decorations);
    qsort(definitions.at, definitions.count, sizeof *definitions.at, compare_keys);
    qsort(decorations.at, decorations.count, sizeof *decorations.at, compare_keys);

    /* The types take the place of the decorations, one for each SpecId. */
    types->at = decorations.at;
    for (size_t i = 0; i < decorations.count; i++) {
        const uint32_t *type = type_of_decorated(&definitions, decorations.at[i].instruction);
        struct keyed *last = types->count > 0 ? &types->at[types->count - 1] : NULL;
        if (!last || last->key != decorations.at[i].key)
            types->at[types->count++] = (struct keyed){decorations.at[i].key, type};
        else if (last->instruction != type)
            last->instruction = NULL;
    }
    return types;
}

/* NaN for an infinity too, and for a width that IEEE 754 lacks. */
static double float_of(uint64_t bits, uint32_t width)
{
    if (width != 16 && width != 32 && width != 64)
        return NAN;
    int exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    int fraction_bits = (int)width - 1 - exponent_bits;
    int top_exponent = (1 << exponent_bits) - 1;
    int exponent = (int)(bits >> fraction_bits & (uint64_t)top_exponent);
    if (exponent == top_exponent)
        return NAN;
    uint64_t leading_one = UINT64_C(1) << fraction_bits;
    uint64_t significand = (bits & (leading_one - 1)) | (exponent ? leading_one : 0);
    double magnitude =
        ldexp((double)significand, (exponent ? exponent : 1) - top_exponent / 2 - fraction_bits);
    return bits >> (width - 1) ? -magnitude : magnitude;
}

/* Returns false if a manifest cannot hold the value. */
static bool encode(const struct captured_value *value, const uint32_t *type, json_t **encoded)
{
    uint32_t width = opcode_of(type) == SpvOpTypeBool ? 32 : type[2];
    if (value->size == 0 || value->size > sizeof value->bits || value->size * 8 != width)
        return false;
    if (opcode_of(type) == SpvOpTypeBool) {
        *encoded = json_boolean(value->bits);
    } else if (opcode_of(type) == SpvOpTypeFloat) {
        double number = float_of(value->bits, width);
        if (isnan(number))
            return false;
        *encoded = json_real(number);
    } else {
        bool is_signed = type[3] != 0;
        if (!is_signed && value->bits > INT64_MAX)
            return false;
        uint64_t sign = is_signed ? UINT64_C(1) << (width - 1) : 0;
        *encoded = json_integer((int64_t)((value->bits ^ sign) - sign));
    }
    return true;
}

json_t *constants_encode(const struct captured_stage *stage, struct captured_module *module,
                         struct storage *storage, size_t *open_count)
{
    if (!module->constant_types)
        module->constant_types = find_types(module, storage);
    json_t *object = module->constant_types ? json_object() : NULL;
    for (size_t i = 0; object && i < stage->value_count; i++) {
        const struct keyed *type = find(module->constant_types, stage->values[i].id);
        if (!type)
            continue;
        char key[sizeof "4294967295"];
        (void)snprintf(key, sizeof key, "%" PRIu32, (uint32_t)type->key);
        json_t *encoded = NULL;
        if (type->instruction && encode(&stage->values[i], type->instruction, &encoded))
            json_tree_set(&object, key, encoded);
        else
            ++*open_count;
    }
    return object;
}
