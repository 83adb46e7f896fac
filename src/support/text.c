/* The growing string: its capacity doubles, and nothing is appended after a failure. */
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 256
};

/* Makes room for `extra` more bytes and the NUL. */
static bool reserve(struct text *text, size_t extra)
{
    if (text->out_of_memory)
        return false;
    size_t needed = text->length + extra + 1;
    if (needed <= text->capacity)
        return true;

    size_t capacity = text->capacity ? 2 * text->capacity : FIRST_CAPACITY;
    if (capacity < needed)
        capacity = needed;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->out_of_memory = true;
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append_string(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_append_text(struct text *text, const struct text *other)
{
    if (other->out_of_memory)
        text->out_of_memory = true;
    else if (other->bytes)
        text_append(text, other->bytes, other->length);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    if (length < 0)
        text->out_of_memory = true;
    else if (reserve(text, (size_t)length))
        text->length +=
            (size_t)vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}
