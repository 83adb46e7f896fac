/* Turns the files named on the command line into pipelines. */
#ifndef SPVLTO_CLI_BATCH_INPUTS_H
#define SPVLTO_CLI_BATCH_INPUTS_H

#include <stdbool.h>
#include <stddef.h>

#include "cli/options.h"
#include "manifest/manifest.h"
#include "support/diagnostics.h"

struct mention {
    const char *path;
    const struct mention *next;
};

struct input {
    const char *path;
    bool was_read;
    struct file_identity identity; /* if it was */
    bool is_module;
    spvlto_stage_kind stage;  /* of a module: see stage_of_module() */
    struct manifest manifest; /* of modules, the first holds the pipeline that they all form */
    const struct mention *mentions; /* what a manifest with a mistake may have meant as modules */
    struct diagnostics diagnostics;
};

struct inputs {
    struct input *files;
    size_t count;
    bool are_modules; /* every one */
};

/* Reads the files in parallel. Returns false on bad usage, such as manifests among modules. */
bool inputs_load(struct inputs *inputs, const struct options *options,
                 struct diagnostics *diagnostics);

void inputs_free(struct inputs *inputs);

#endif
