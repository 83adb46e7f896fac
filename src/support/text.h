/*
 * A growing string. A failed allocation is remembered instead of returned, so that a writer
 * appends freely and checks once.
 */
#ifndef SPVLTO_SUPPORT_TEXT_H
#define SPVLTO_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index)
#endif

/* Zero is the empty text. */
struct text {
    char *bytes; /* ends in a NUL; NULL until something is appended */
    size_t length;
    size_t capacity;
    bool out_of_memory;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_append_string(struct text *text, const char *string);
void text_append_text(struct text *text, const struct text *other);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void text_free(struct text *text);

#endif
