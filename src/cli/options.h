/* The command line, parsed. docs/command-line.md describes each option. */
#ifndef SPVLTO_CLI_OPTIONS_H
#define SPVLTO_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/arguments.h"
#include "cli/diagnostics.h"
#include "spvlto.h"

enum action {
    ACTION_OPTIMIZE,
    ACTION_HELP,
    ACTION_VERSION
};

struct options {
    struct arguments arguments;
    enum action action;
    char **inputs;
    size_t input_count;
    const char *output_folder;
    const char *report_path, *depfile_path, *stamp_path; /* NULL: none */
    size_t thread_count;
    size_t max_variants; /* 0: no limit */
    bool quiet, dedupe, emit_c, list_outputs;
    bool dry_run; /* no pipeline's files are written */
    spvlto_options optimizer;
};

extern const char options_help[];

/* Returns false on bad usage. Borrows `argv`. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics);
void options_free(struct options *options);

bool options_report_to_stdout(const struct options *options);

#endif
