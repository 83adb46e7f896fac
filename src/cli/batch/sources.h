/* The module files of a batch, each path once, with what is needed to tell them apart. */
#ifndef SPVLTO_CLI_BATCH_SOURCES_H
#define SPVLTO_CLI_BATCH_SOURCES_H

#include "support/digest.h"
#include "support/file.h"

struct source {
    const char *path;
    bool is_valid; /* it was read, and has whole words; else there is no digest */
    struct digest digest;
    struct file_contents contents; /* has no bytes unless they were worth keeping */
};

struct sources {
    struct source *files; /* sorted by path */
    size_t count;
};

struct batch;

/* Gives each stage of the batch its source. Returns false if memory runs out. */
bool sources_load(struct batch *batch, size_t thread_count);

void sources_free(struct sources *sources);

#endif
