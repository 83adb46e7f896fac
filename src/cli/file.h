/* Whole files in and out. Each function returns NULL on success, and else the cause as text. */
#ifndef SPVLTO_CLI_FILE_H
#define SPVLTO_CLI_FILE_H

#include <stddef.h>

struct file_contents {
    void *bytes; /* from malloc, and followed by a NUL that `size` does not count */
    size_t size;
};

/* Reads a regular file. On failure there is nothing to free. */
const char *file_read(const char *path, struct file_contents *contents);

/* Creates or truncates a file, and writes it in place. */
const char *file_write(const char *path, const void *bytes, size_t size);

/* Writes beside `path` and renames, so that a failure leaves the old file. A link or a device,
 * which the rename would destroy, is written through. */
const char *file_replace(const char *path, const void *bytes, size_t size);

/* Creates a folder and its missing parents. It may exist already. */
const char *file_create_folders(const char *path);

#endif
