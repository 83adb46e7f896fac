/* The messages for a value of the wrong type, an unknown key and an unknown word. */
#include "support/json/reader.h"

#include <string.h>

#include "support/nearest_word.h"

static const char *describe(const json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return json_array_size(value) > 0 ? "a list" : "an empty list";
    case JSON_STRING:
        return json_string_length(value) > 0 ? "a string" : "an empty string";
    case JSON_INTEGER:
        return json_integer_value(value) < 0 ? "a negative number" : "a number";
    case JSON_REAL:
        return "a floating-point number";
    case JSON_TRUE:
    case JSON_FALSE:
        return "a boolean";
    default:
        return "null";
    }
}

bool reader_expect(struct reader *reader, const struct node *node, bool holds, const char *expected)
{
    if (holds)
        return true;
    if (node->key)
        diagnose_error(reader->diagnostics, node->start.place, "in \"%s\": expected %s, found %s",
                       node->key, expected, describe(node->value));
    else
        diagnose_error(reader->diagnostics, node->start.place, "expected %s, found %s", expected,
                       describe(node->value));
    return false;
}

void reader_refuse_word(struct reader *reader, struct place place, const char *what,
                        const char *word, const char *meant, const char *const *known)
{
    struct text advice = {0};
    if (meant)
        text_printf(&advice, "; did you mean \"%s\"?", meant);
    for (size_t i = 0; known[i]; i++)
        text_printf(&advice, "%s%s", i > 0 ? ", " : " (known here: ", known[i]);
    if (advice.out_of_memory)
        diagnose_out_of_memory(reader->diagnostics, place);
    else
        diagnose_error(reader->diagnostics, place, "unknown %s \"%s\"%s)", what, word,
                       advice.bytes);
    text_free(&advice);
}

static int look_up(struct reader *reader, struct place place, const char *what, const char *word,
                   const char *const *known)
{
    for (int i = 0; known[i]; i++)
        if (strcmp(word, known[i]) == 0)
            return i;
    reader_refuse_word(reader, place, what, word, nearest_word(word, known), known);
    return -1;
}

int reader_key(struct reader *reader, const struct node *member, const char *const *known)
{
    return look_up(reader, member->key_place, "key", member->key, known);
}

unsigned reader_choice(struct reader *reader, const struct node *node, const char *const *words)
{
    if (!reader_expect(reader, node, json_is_string(node->value), "a string"))
        return 0;
    const char *word = json_string_value(node->value);
    return (unsigned)(look_up(reader, node->start.place, node->key, word, words) + 1);
}

void reader_version(struct reader *reader, const struct node *node, const char *noun)
{
    if (reader_expect(reader, node, json_is_number(node->value), "the number 1") &&
        json_number_value(node->value) != 1)
        diagnose_error(reader->diagnostics, node->start.place,
                       "this spvlto reads %ss of version 1 only; use a newer spvlto", noun);
}

bool reader_boolean(struct reader *reader, const struct node *node)
{
    reader_expect(reader, node, json_is_boolean(node->value), "true or false");
    return json_is_true(node->value);
}

const char *reader_string(struct reader *reader, const struct node *node, const char *expected)
{
    if (!reader_expect(reader, node, json_string_length(node->value) > 0, expected))
        return NULL;
    return storage_copy(reader->storage, json_string_value(node->value));
}

void *reader_list(struct reader *reader, const struct node *node, size_t element_size,
                  const char *expected)
{
    if (!reader_expect(reader, node, json_is_array(node->value), expected))
        return NULL;
    return storage_array(reader->storage, json_array_size(node->value), element_size);
}
