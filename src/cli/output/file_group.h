/*
 * Replaces files of one folder that work only with each other. A file whose bytes would not change
 * is not touched. The others change in four steps:
 *
 *     1. each new file is written as a draft, NAME.spvlto-new
 *     2. each old file is set aside as NAME.spvlto-old, the index first
 *     3. each draft takes its name, the index last
 *     4. the files that were set aside are removed
 *
 * So wherever the program is killed, the folder never shows an old file beside a new one, and it
 * has its index only if it is complete. After a failure, the old files are put back.
 *
 * Nothing is synced to the disk: a power cut may lose outputs, as it may a compiler's.
 */
#ifndef SPVLTO_CLI_OUTPUT_FILE_GROUP_H
#define SPVLTO_CLI_OUTPUT_FILE_GROUP_H

#include "support/diagnostics.h"
#include "support/file_set.h"
#include "support/storage.h"

#define SET_ASIDE_SUFFIX ".spvlto-old"

struct group_file {
    const char *path;
    const void *bytes; /* NULL: the file is to be removed */
    size_t size;
    bool is_index; /* it tells readers that the group is complete; at most one file is */

    /* From file_group_open(). */
    bool exists, is_unchanged;
};

struct file_group {
    const char *folder; /* is created if its parent exists */
    struct group_file *files;
    size_t count, capacity;

    /* From file_group_open(). */
    struct folder_lock lock;
    bool folder_is_new;
};

/*
 * If memory runs out, `storage` says so. An open group takes only an existing file without bytes,
 * which is removed when the others are replaced.
 */
void file_group_add(struct file_group *group, struct group_file file, struct storage *storage);

/* Locks the folder against other runs, and compares the files with those that are there. Refuses to
 * replace one of `input_files`. Close the group either way. */
bool file_group_open(struct file_group *group, const struct file_set *input_files,
                     struct diagnostics *diagnostics);

bool file_group_replace(const struct file_group *group, struct diagnostics *diagnostics);

/* Removes the temporary files that a killed run left in the folder of an open group. */
void file_group_clear_leftovers(const struct file_group *group);

void file_group_close(struct file_group *group);

#endif
