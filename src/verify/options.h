/* The command line, parsed. docs/verify.md describes each option. */
#ifndef SPVLTO_VERIFY_OPTIONS_H
#define SPVLTO_VERIFY_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/diagnostics.h"

#define PROGRAM_NAME "spvlto-verify"

enum action {
    ACTION_VERIFY,
    ACTION_HELP,
    ACTION_VERSION
};

struct options {
    enum action action;
    char **inputs;
    size_t input_count;
    const char *against;
    const char *picture_folder;
    const char *device; /* NULL: the default one */
    size_t worker_count;
    uint64_t seed;
    uint32_t rounds;
    unsigned timeout_seconds;
    bool strict;
    bool quiet;
};

void options_print_help(void);

/* Returns false on bad usage. Gathers the inputs at the front of `argv`, which it borrows. */
bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics);

#endif
