/*
 * Errors and warnings, in the form that editors and build logs recognize:
 *
 *     forest.json:4:7: error: unknown key "stat"; did you mean "state"?
 *     sky.frag.spv: word 212: error: ...
 *
 * They are collected, not printed, so that their order does not depend on the threads. Whatever a
 * message quotes is escaped.
 */
#ifndef SPVLTO_SUPPORT_DIAGNOSTICS_H
#define SPVLTO_SUPPORT_DIAGNOSTICS_H

#include <stdbool.h>
#include <stddef.h>

#include "support/text.h"

/* A place in a manifest, a word of a module, or else a whole file. */
struct place {
    const char *file;
    size_t line, column; /* from 1, in characters; 0 outside a manifest */
    size_t word;
    bool has_word;
};

struct place place_of_file(const char *file);
struct place place_of_word(const char *file, size_t word);

/* Each program defines this as the name that users type. */
extern const char program_name[];

/* For a message that concerns no particular file. It starts with the program's name. */
struct place place_of_program(void);

/* Zero is an empty list. */
struct diagnostics {
    struct text text;
    size_t error_count;
    size_t muted_length; /* so many bytes at the start of the text are not printed */
};

void diagnose_error(struct diagnostics *diagnostics, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_warning(struct diagnostics *diagnostics, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_note(struct diagnostics *diagnostics, struct place place, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diagnose_out_of_memory(struct diagnostics *diagnostics, struct place place);

/* Reports why the file could not be written, unless `failure` is NULL. Returns whether it was. */
bool check_written(const char *path, const char *failure, struct diagnostics *diagnostics);

/*
 * Stops the messages so far from being printed, for when another list has the same ones. Errors
 * among them still count.
 */
void diagnostics_mute(struct diagnostics *diagnostics);

/* Prints the list on standard error and empties it. Returns false if it held an error. */
bool diagnostics_flush(struct diagnostics *diagnostics);

#endif
