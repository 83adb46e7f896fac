/*
 * Replaces files of one folder that work only with each other. All are written under temporary
 * names first, and renamed only once all are complete. One whose bytes would not change is not
 * touched.
 */
#ifndef SPVLTO_CLI_OUTPUT_FILE_GROUP_H
#define SPVLTO_CLI_OUTPUT_FILE_GROUP_H

#include "cli/base/diagnostics.h"
#include "cli/base/file_set.h"
#include "cli/manifest/pipeline.h"

/* The modules, the manifest and the header. */
enum {
    MOST_GROUP_FILES = STAGE_KIND_COUNT + 2
};

struct group_file {
    const char *path;
    const void *bytes;
    size_t size;
};

struct file_group {
    const char *folder; /* is created if its parent exists */
    struct group_file files[MOST_GROUP_FILES];
    size_t count;
};

/* Refuses to replace one of `input_files`. */
bool file_group_replace(const struct file_group *group, const struct file_set *input_files,
                        struct diagnostics *diagnostics);

#endif
