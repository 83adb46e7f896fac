/* Whole files in and out. A function that can fail returns NULL, or else the cause as text. */
#ifndef SPVLTO_SUPPORT_FILE_H
#define SPVLTO_SUPPORT_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "support/platform.h"

#define INPUT_TOO_LARGE "it is larger than the limit of 256 MiB"

enum {
    MAX_INPUT_BYTES = 256 << 20
};

struct file_contents {
    void *bytes; /* from malloc, and followed by a NUL that `size` does not count */
    size_t size;
    struct file_identity identity;
};

/* Reads a regular file. On failure there is nothing to free. */
const char *file_read(const char *path, struct file_contents *contents);

/* The same for a module or a manifest, whose size has a limit. */
const char *file_read_input(const char *path, struct file_contents *contents);

/* Where the text starts: after the byte-order mark of UTF-8, if there is one. */
const char *file_text(const struct file_contents *contents);

/* Whether there is a regular file with just these bytes. It opens whatever is at `path`. */
bool file_holds(const char *path, const void *bytes, size_t size);

/* A draft is a file's new contents, under a temporary name beside it. */
#define DRAFT_SUFFIX ".spvlto-new"

/*
 * Makes a new file. An existing file or link of that name is removed first, so a link's target is
 * never written.
 */
const char *file_create(const char *path, const void *bytes, size_t size);

/*
 * Writes a draft and renames it, so that a failure leaves the old file. A link or a device is
 * written directly, since the rename would destroy it.
 */
const char *file_replace(const char *path, const void *bytes, size_t size);

/* Removes the draft that a killed file_replace() may have left. */
void file_remove_draft(const char *path);

/* Standard output or standard error, if `path` is a link to it, as /dev/stdout is. Else NULL. */
FILE *file_linked_stream(const char *path);

/* Creates a folder and its missing parents. It may exist already. */
const char *file_create_folders(const char *path);

/* The same, where the parent exists. */
const char *file_create_folder(const char *path, bool *is_new);

/* Whether both exist and are one file or folder, however they are spelled. */
bool file_is_same(const char *path, const char *other_path);

/* Whether writing both paths would write one regular file, which need not exist yet. */
bool file_is_same_target(const char *path, const char *other_path);

bool file_exists(const char *path);
void file_remove(const char *path);

bool file_is_folder(const char *path);
/* Only an empty one. */
void file_remove_folder(const char *path);

#endif
