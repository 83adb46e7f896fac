/* A SPIR-V module on disk. Only its magic number and its size are looked at here. */
#ifndef SPVLTO_MANIFEST_MODULE_FILE_H
#define SPVLTO_MANIFEST_MODULE_FILE_H

#include <stdbool.h>

#include "support/diagnostics.h"
#include "support/file.h"

/* In either byte order. */
bool module_file_has_magic(const struct file_contents *contents);

/* Reports what is wrong with contents that are no module of whole words. */
bool module_file_check(const char *path, const struct file_contents *contents,
                       struct diagnostics *diagnostics);

/* Reads a module of whole words. If the file cannot be read, the error is put at `named_at`.
 * On failure there is nothing to free. */
bool module_file_read(const char *path, struct place named_at, struct file_contents *contents,
                      struct diagnostics *diagnostics);

#endif
