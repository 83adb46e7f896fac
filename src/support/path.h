/* Paths as strings. Results live in the given storage, and are NULL if memory runs out. */
#ifndef SPVLTO_SUPPORT_PATH_H
#define SPVLTO_SUPPORT_PATH_H

#include "support/storage.h"

/* A slash, and on Windows a backslash too. */
bool path_is_separator(char letter);

/* What follows the last separator, within `path` itself. */
const char *path_base_name(const char *path);

/* What precedes the base name: "a/b/c.spv" gives "a/b", and "c.spv" gives ".". */
char *path_folder(struct storage *storage, const char *path);

/* "out" and "sky" give "out/sky". */
char *path_join(struct storage *storage, const char *folder, const char *name);

/* `path` as seen from the folder of `file`: "a/b.json" and "c.spv" give "a/c.spv". Since `file`
 * may have been written on Windows, a backslash in `path` is a slash on every system. */
char *path_beside(struct storage *storage, const char *file, const char *path);

/* Without its folder and its last extension: "a/b.c.json" gives "b.c". */
char *path_stem(struct storage *storage, const char *path);

#endif
