/*
 * The command line, with each @FILE replaced by the arguments in that file.
 *
 * White space separates them, and quotes of either kind keep it in. A backslash escapes a space
 * or a quote outside single quotes, and is otherwise itself, as in a Windows path. A ' that
 * follows a letter is an apostrophe, and an error if another on its line could pair up with it.
 */
#ifndef SPVLTO_CLI_ARGUMENTS_H
#define SPVLTO_CLI_ARGUMENTS_H

#include "support/diagnostics.h"
#include "support/storage.h"

struct arguments {
    char **words; /* like argv */
    int count;
    const char **files; /* that were read */
    size_t file_count;
    struct storage storage;
};

/* Borrows `argv`. Returns false after an error; free the arguments either way. */
bool arguments_expand(struct arguments *arguments, int argc, char **argv,
                      struct diagnostics *diagnostics);

void arguments_free(struct arguments *arguments);

#endif
