/* Formats each diagnostic as one line: its place, its severity and its message. */
#include "support/diagnostics.h"

#include <stdio.h>

#include "support/escape.h"
#include "support/platform.h"

struct place place_of_file(const char *file)
{
    return (struct place){.file = file};
}

struct place place_of_word(const char *file, size_t word)
{
    return (struct place){.file = file, .word = word, .has_word = true};
}

struct place place_of_program(void)
{
    return place_of_file(program_name);
}

PRINTF_LIKE(4, 0)
static void add_line(struct text *text, struct place place, const char *severity,
                     const char *format, va_list arguments)
{
    struct text line = {0};
    text_append_string(&line, place.file);
    if (place.line > 0)
        text_printf(&line, ":%zu:%zu", place.line, place.column);
    if (place.has_word)
        text_printf(&line, ": word %zu", place.word);
    text_printf(&line, ": %s: ", severity);
    text_vprintf(&line, format, arguments);

    if (line.out_of_memory)
        text->out_of_memory = true;
    else
        escape_for_terminal(text, line.bytes);
    text_append_string(text, "\n");
    text_free(&line);
}

void diagnose_error(struct diagnostics *diagnostics, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&diagnostics->text, place, "error", format, arguments);
    va_end(arguments);
    diagnostics->error_count++;
}

void diagnose_warning(struct diagnostics *diagnostics, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&diagnostics->text, place, "warning", format, arguments);
    va_end(arguments);
}

void diagnose_note(struct diagnostics *diagnostics, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&diagnostics->text, place, "note", format, arguments);
    va_end(arguments);
}

bool check_written(const char *path, const char *failure, struct diagnostics *diagnostics)
{
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot write it: %s", failure);
    return !failure;
}

void diagnose_out_of_memory(struct diagnostics *diagnostics, struct place place)
{
    diagnose_error(diagnostics, place, "out of memory");
}

void diagnostics_mute(struct diagnostics *diagnostics)
{
    diagnostics->muted_length = diagnostics->text.length;
}

bool diagnostics_flush(struct diagnostics *diagnostics)
{
    struct text *text = &diagnostics->text;
    bool clean = diagnostics->error_count == 0 && !text->out_of_memory;
    if (text->out_of_memory)
        (void)fprintf(stderr, "%s: error: out of memory\n", program_name);
    else if (text->length > diagnostics->muted_length)
        (void)platform_print(text->bytes + diagnostics->muted_length, stderr);
    text_free(text);
    *diagnostics = (struct diagnostics){0};
    return clean;
}
