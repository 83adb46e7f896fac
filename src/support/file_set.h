/* A set of files by identity, so that two spellings of a path, or a link, are one file. */
#ifndef SPVLTO_SUPPORT_FILE_SET_H
#define SPVLTO_SUPPORT_FILE_SET_H

#include <stdbool.h>
#include <stddef.h>

#include "support/platform.h"

/* Zero is the empty set. Add the files, seal the set, and then any thread may query it. */
struct file_set {
    struct file_identity *files;
    size_t count;
    size_t capacity;
};

/* These return NULL on success, and else the cause as text. */
const char *file_set_add(struct file_set *set, const char *path);
const char *file_set_add_known(struct file_set *set, struct file_identity identity);

void file_set_seal(struct file_set *set);
bool file_set_contains(const struct file_set *set, const char *path);
bool file_set_contains_known(const struct file_set *set, struct file_identity identity);
void file_set_free(struct file_set *set);

#endif
