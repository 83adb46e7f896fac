/* The command line, parsed. docs/command-line.md describes each option. */
#ifndef SPVLTO_CLI_OPTIONS_H
#define SPVLTO_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/diagnostics.h"
#include "spvlto.h"

enum action {
    ACTION_OPTIMIZE,
    ACTION_HELP,
    ACTION_VERSION
};

struct options {
    enum action action;
    char **inputs;
    size_t input_count;
    const char *output_folder;
    const char *report_path; /* NULL: no report */
    size_t thread_count;
    bool quiet;
    spvlto_options optimizer;
};

extern const char options_help[];

/* Returns false on bad usage. Gathers the inputs at the front of `argv`, which it borrows. */
bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics);

bool options_report_to_stdout(const struct options *options);

#endif
