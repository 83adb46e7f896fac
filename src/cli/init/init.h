/* spvlto init: drafts a manifest from a folder of modules or from captures: see docs/manifest.md.
 */
#ifndef SPVLTO_CLI_INIT_INIT_H
#define SPVLTO_CLI_INIT_INIT_H

#include <stdbool.h>

#include "support/diagnostics.h"

struct init_options {
    char **inputs; /* one folder, or captures */
    size_t input_count;
    const char *manifest_path; /* NULL: standard output */
    bool bakes_constants;
    bool wants_help;
};

/*
 * `argv` starts at the word "init". It is borrowed, and the inputs are moved to its front. Returns
 * false on bad usage.
 */
bool init_parse_options(struct init_options *options, int argc, char **argv,
                        struct diagnostics *diagnostics);

/* Warns of each module that it leaves out. After an error, nothing has been written. */
void init_run(const struct init_options *options, struct diagnostics *diagnostics);

#endif
