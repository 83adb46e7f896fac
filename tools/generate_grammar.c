/*
 * Turns SPIRV-Headers' grammar files into the functions that ir/grammar.h declares,
 * and prints them. Newer headers thus bring newer opcodes with no change to the sources.
 */
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_at(object, key), text) == 0;
}

/* Masks are hexadecimal strings; everything else is an integer. */
static unsigned long number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? strtoul(json_string_value(value), NULL, 0)
                                 : (unsigned long)json_integer_value(value);
}

/* Older grammars list each alias as an entry of its own. */
static bool is_alias(const json_t *entries, size_t index, const char *key)
{
    for (size_t i = 0; i < index; i++)
        if (number_at(json_array_get(entries, i), key) ==
            number_at(json_array_get(entries, index), key))
            return true;
    return false;
}

static bool has_parameters(const json_t *kind)
{
    const json_t *enumerants = json_object_get(kind, "enumerants");
    for (size_t i = 0; i < json_array_size(enumerants); i++)
        if (json_object_get(json_array_get(enumerants, i), "parameters"))
            return true;
    return false;
}

static bool is_mask_with_parameters(const json_t *kind)
{
    return has_text(kind, "category", "BitEnum") && has_parameters(kind);
}

static const json_t *find_kind(const json_t *kinds, const char *name)
{
    for (size_t i = 0; i < json_array_size(kinds); i++)
        if (has_text(json_array_get(kinds, i), "kind", name))
            return json_array_get(kinds, i);
    return NULL;
}

static int mask_letter(const json_t *kinds, const json_t *mask)
{
    int letter = 'A';
    for (size_t i = 0; json_array_get(kinds, i) != mask; i++)
        letter += is_mask_with_parameters(json_array_get(kinds, i));
    return letter;
}

struct pattern {
    char letters[128];
};

static void append(struct pattern *pattern, const char *letters)
{
    size_t length = strlen(pattern->letters);
    snprintf(pattern->letters + length, sizeof pattern->letters - length, "%s", letters);
}

static void spell_operand(struct pattern *pattern, const json_t *kinds, const char *name)
{
    static const struct {
        const char *kind, *pattern;
    } special[] = {
        {"IdResultType", "t"},
        {"IdResult", "r"},
        {"LiteralString", "s"},
        {"LiteralContextDependentNumber", "l*l"},
        {"LiteralSpecConstantOpInteger", "o"},
        {"PairLiteralIntegerIdRef", "li"},
        {"PairIdRefLiteralInteger", "il"},
        {"PairIdRefIdRef", "ii"},
    };
    for (size_t i = 0; i < sizeof special / sizeof *special; i++) {
        if (strcmp(name, special[i].kind) == 0) {
            append(pattern, special[i].pattern);
            return;
        }
    }
    const json_t *kind = find_kind(kinds, name);
    if (has_text(kind, "category", "Id"))
        append(pattern, "i");
    else if (is_mask_with_parameters(kind))
        append(pattern, (char[]){(char)mask_letter(kinds, kind), '\0'});
    else
        append(pattern, has_parameters(kind) ? "l*l" : "l");
}

static struct pattern spell_operands(const json_t *kinds, const json_t *operands)
{
    struct pattern pattern = {""};
    for (size_t i = 0; i < json_array_size(operands); i++) {
        const json_t *operand = json_array_get(operands, i);
        append(&pattern, text_at(operand, "quantifier"));
        spell_operand(&pattern, kinds, text_at(operand, "kind"));
    }
    return pattern;
}

static void print_pattern(const json_t *kinds, const json_t *operands)
{
    printf("\"%s\"", spell_operands(kinds, operands).letters);
}

static void print_shape(const char *pattern)
{
    bool has_type = pattern[0] == 't';
    bool has_result = pattern[has_type] == 'r';
    const char *operands = pattern + has_type + has_result;
    size_t ids = strspn(operands, "i");
    size_t literals = strspn(operands + ids, "l");
    const char *rest = operands + ids + literals;
    size_t min_words = 1 + (size_t)(rest - pattern);
    bool more_ids = !literals && strcmp(rest, "*i") == 0;
    bool is_open = more_ids || strcmp(rest, "*l") == 0;
    bool may_end = !*rest || *rest == '?' || *rest == '*';
    size_t max_words = may_end ? min_words : 0;
    printf("{%d, %d, %zu, %zu, %zu}", has_type, has_result, min_words, is_open ? 0xFFFF : max_words,
           more_ids ? 0xFFFF : ids);
}

static void print_shapes(const json_t *kinds, const json_t *instructions)
{
    printf("const struct ir_shape ir_shapes[IR_SHAPE_COUNT] = {\n");
    for (size_t i = 0; i < json_array_size(instructions); i++) {
        const json_t *instruction = json_array_get(instructions, i);
        unsigned long opcode = number_at(instruction, "opcode");
        if (is_alias(instructions, i, "opcode"))
            continue;
        printf("#if %lu < IR_SHAPE_COUNT\n    [%lu] = ", opcode, opcode);
        print_shape(spell_operands(kinds, json_object_get(instruction, "operands")).letters);
        printf(",\n#endif\n");
    }
    printf("};\n\n");
}

/* A table, because a switch would cost the reader a mispredicted jump for most instructions. */
static void print_opcodes(const json_t *kinds, const json_t *instructions)
{
    printf("static const char *const patterns[] = {\n");
    for (size_t i = 0; i < json_array_size(instructions); i++) {
        const json_t *instruction = json_array_get(instructions, i);
        if (is_alias(instructions, i, "opcode"))
            continue;
        printf("    [%lu] = /* %s */ ", number_at(instruction, "opcode"),
               text_at(instruction, "opname"));
        print_pattern(kinds, json_object_get(instruction, "operands"));
        printf(",\n");
    }
    printf(
        "};\n\nconst char *ir_operand_pattern(uint32_t opcode)\n{\n"
        "    return opcode < sizeof patterns / sizeof *patterns ? patterns[opcode] : NULL;\n}\n\n");
}

static void print_masks(const json_t *kinds)
{
    printf("const char *ir_parameter_pattern(char mask, uint32_t bit)\n{\n");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i);
        const json_t *bits = json_object_get(kind, "enumerants");
        if (!is_mask_with_parameters(kind))
            continue;
        printf("    if (mask == '%c') switch (bit) { /* %s */\n", mask_letter(kinds, kind),
               text_at(kind, "kind"));
        for (size_t j = 0; j < json_array_size(bits); j++) {
            if (is_alias(bits, j, "value"))
                continue;
            printf("    case %luu: return ", number_at(json_array_get(bits, j), "value"));
            print_pattern(kinds, json_object_get(json_array_get(bits, j), "parameters"));
            printf(";\n");
        }
        printf("    }\n");
    }
    printf("    return NULL;\n}\n\n");
}

static void print_names(const char *function, const json_t *entries, const char *number_key,
                        const char *name_key)
{
    printf("const char *%s(uint32_t value)\n{\n    switch (value) {\n", function);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!is_alias(entries, i, number_key))
            printf("    case %lu: return \"%s\";\n", number_at(entry, number_key),
                   text_at(entry, name_key));
    }
    printf("    }\n    return NULL;\n}\n\n");
}

static void print_enumerants(const char *function, const json_t *kinds, const char *kind)
{
    print_names(function, json_object_get(find_kind(kinds, kind), "enumerants"), "value",
                "enumerant");
}

static bool is_named(const json_t *enumerant, const json_t *name)
{
    const json_t *aliases = json_object_get(enumerant, "aliases");
    for (size_t i = 0; i < json_array_size(aliases); i++)
        if (json_equal(json_array_get(aliases, i), name))
            return true;
    return json_equal(json_object_get(enumerant, "enumerant"), name);
}

static void print_capability_numbers(const json_t *kinds, const json_t *names)
{
    const json_t *all = json_object_get(find_kind(kinds, "Capability"), "enumerants");
    for (size_t i = 0; i < json_array_size(names); i++)
        for (size_t j = 0; j < json_array_size(all); j++)
            if (is_named(json_array_get(all, j), json_array_get(names, i)))
                printf("%lu, ", number_at(json_array_get(all, j), "value"));
}

/* Joins the lists at `key` of all entries with that number, since aliases may differ. */
static json_t *gather(const json_t *entries, const char *number_key, unsigned long number,
                      const char *key)
{
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (number_at(json_array_get(entries, i), number_key) == number)
            json_array_extend(names, json_object_get(json_array_get(entries, i), key));
    return names;
}

static void print_enablers(const char *subject, const json_t *kinds, const json_t *entries,
                           const char *number_key)
{
    printf("const struct ir_enablers *ir_%s_enablers(uint32_t value)\n{\n    switch (value) {\n",
           subject);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        unsigned long number = number_at(json_array_get(entries, i), number_key);
        json_t *capabilities = gather(entries, number_key, number, "capabilities");
        json_t *extensions = gather(entries, number_key, number, "extensions");
        if (json_array_size(capabilities) + json_array_size(extensions) &&
            !is_alias(entries, i, number_key)) {
            printf("    case %lu: {\n        static const uint32_t list[] = {", number);
            print_capability_numbers(kinds, capabilities);
            printf("UINT32_MAX};\n        static const struct ir_enablers enablers = {list, \"");
            for (size_t j = 0; j < json_array_size(extensions); j++)
                printf("%s ", json_string_value(json_array_get(extensions, j)));
            printf("\"};\n        return &enablers;\n    }\n");
        }
        json_decref(capabilities);
        json_decref(extensions);
    }
    printf("    }\n    return NULL;\n}\n\n");
}

static void print_all_enablers(const json_t *kinds, const json_t *instructions)
{
    static const struct {
        const char *subject, *kind;
    } enumerations[] = {
        {"builtin", "BuiltIn"},
        {"capability", "Capability"},
        {"decoration", "Decoration"},
        {"dimension", "Dim"},
        {"execution_mode", "ExecutionMode"},
        {"execution_model", "ExecutionModel"},
        {"image_format", "ImageFormat"},
        {"image_operand", "ImageOperands"},
        {"storage_class", "StorageClass"},
    };
    print_enablers("opcode", kinds, instructions, "opcode");
    for (size_t i = 0; i < sizeof enumerations / sizeof *enumerations; i++)
        print_enablers(enumerations[i].subject, kinds,
                       json_object_get(find_kind(kinds, enumerations[i].kind), "enumerants"),
                       "value");
    printf("const char ir_image_operands_letter = '%c';\n\n",
           mask_letter(kinds, find_kind(kinds, "ImageOperands")));
}

/* The grammar has no list of extensions: each entry names the ones that bring it. */
static void collect_extensions(json_t *found, const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *names = json_object_get(entry, "extensions");
        for (size_t j = 0; j < json_array_size(names); j++)
            json_object_set_new(found, json_string_value(json_array_get(names, j)), json_true());
        collect_extensions(found, json_object_get(entry, "enumerants"));
    }
}

static void print_extensions(const json_t *kinds, const json_t *instructions)
{
    json_t *found = json_object();
    collect_extensions(found, kinds);
    collect_extensions(found, instructions);
    printf("const char *const ir_grammar_extensions[] = {\n");
    for (void *at = json_object_iter(found); at; at = json_object_iter_next(found, at))
        printf("    \"%s\",\n", json_object_iter_key(at));
    printf("    NULL,\n};\n\n");
    json_decref(found);
}

static json_t *load(const char *path)
{
    json_error_t error;
    json_t *grammar = json_load_file(path, 0, &error);
    if (!grammar) {
        fprintf(stderr, "%s:%d: error: %s\n", path, error.line, error.text);
        exit(1);
    }
    return grammar;
}

static void print_extended_set(const char *function, const char *path)
{
    json_t *grammar = load(path);
    print_names(function, json_object_get(grammar, "instructions"), "opcode", "opname");
    json_decref(grammar);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: generate_grammar CORE.json GLSL.json DEBUG-INFO.json\n");
        return 2;
    }
    json_t *grammar = load(argv[1]);
    const json_t *kinds = json_object_get(grammar, "operand_kinds");
    const json_t *instructions = json_object_get(grammar, "instructions");

    printf("/* Generated by tools/generate_grammar.c. */\n");
    printf("#include \"ir/grammar.h\"\n\n#include <stddef.h>\n\n");
    printf("const char ir_grammar_version[] = \"%lu.%lu revision %lu, %zu opcodes\";\n\n",
           number_at(grammar, "major_version"), number_at(grammar, "minor_version"),
           number_at(grammar, "revision"), json_array_size(instructions));
    print_opcodes(kinds, instructions);
    print_shapes(kinds, instructions);
    print_masks(kinds);
    print_names("ir_opcode_name", instructions, "opcode", "opname");
    print_enumerants("ir_builtin_name", kinds, "BuiltIn");
    print_enumerants("ir_capability_name", kinds, "Capability");
    print_enumerants("ir_decoration_name", kinds, "Decoration");
    print_enumerants("ir_execution_mode_name", kinds, "ExecutionMode");
    print_enumerants("ir_execution_model_name", kinds, "ExecutionModel");
    print_enumerants("ir_storage_class_name", kinds, "StorageClass");
    print_extended_set("ir_glsl_function_name", argv[2]);
    print_extended_set("ir_debug_info_name", argv[3]);
    print_all_enablers(kinds, instructions);
    print_extensions(kinds, instructions);
    json_decref(grammar);
    return fflush(stdout) == 0 ? 0 : 1;
}
