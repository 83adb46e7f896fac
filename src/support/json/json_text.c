#include "support/json/json_text.h"

#include "support/escape.h"

static void begin_value(struct text *text, const char *key)
{
    const char *last = text->length > 0 ? &text->bytes[text->length - 1] : "[";
    if (*last != '[' && *last != '{')
        text_append(text, ",", 1);
    if (key) {
        text_append(text, "\"", 1);
        text_append_string(text, key);
        text_append(text, "\":", 2);
    }
}

void json_text_open(struct text *text, const char *key, char bracket)
{
    begin_value(text, key);
    text_append(text, &bracket, 1);
}

void json_text_close(struct text *text, char bracket)
{
    text_append(text, &bracket, 1);
}

void json_text_string(struct text *text, const char *key, const char *string)
{
    begin_value(text, key);
    if (string)
        escape_as_json(text, string);
    else
        text_append_string(text, "null");
}

void json_text_count(struct text *text, const char *key, size_t count)
{
    char digits[24];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    begin_value(text, key);
    text_append(text, digits + first, sizeof digits - first);
}

void json_text_literal(struct text *text, const char *key, const char *value)
{
    begin_value(text, key);
    text_append_string(text, value);
}
