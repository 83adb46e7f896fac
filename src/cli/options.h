/* The command line, parsed. docs/command-line.md describes each option. */
#ifndef SPVLTO_CLI_OPTIONS_H
#define SPVLTO_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/question.h"
#include "spvlto.h"
#include "support/diagnostics.h"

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
    const char *name;   /* of the pipeline that the modules form; NULL: after the modules */
    bool is_depth_only; /* those modules are meant to have no fragment stage */
    const char *output_folder;
    const char **report_paths;
    size_t report_count;
    const char *depfile_path, *stamp_path;   /* NULL: none */
    const char *budget_path, *baseline_path; /* NULL: none */
    size_t thread_count;
    size_t max_variants; /* 0: no limit */
    bool quiet, dedupe, emit_c, list_outputs;
    bool describes_each; /* the summary has each pipeline in full */
    bool has_colour;
    bool dry_run; /* no pipeline's files are written */
    struct question why;
    struct text skipped, printed; /* the names that `optimizer` points to */
    spvlto_options optimizer;
};

void options_print_help(void);

/* Returns false on bad usage. Borrows `argv`. Free the options either way. */
bool options_parse(struct options *options, int argc, char **argv, struct diagnostics *diagnostics);
void options_free(struct options *options);

/* Standard output, or standard error if a report goes there. */
FILE *options_summary_stream(const struct options *options);

/*
 * Whether each job must make its entry of the JSON report, and whether it needs the library's
 * details.
 */
bool options_need_report(const struct options *options);
bool options_need_details(const struct options *options);

/* Whether there is a budget or a baseline to hold the results against. */
bool options_have_gates(const struct options *options);

static inline bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0;
}

#endif
