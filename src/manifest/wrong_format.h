/* Files that are given by mistake for a SPIR-V module: shader source, DXIL, a Git LFS pointer. */
#ifndef SPVLTO_MANIFEST_WRONG_FORMAT_H
#define SPVLTO_MANIFEST_WRONG_FORMAT_H

#include "support/file.h"

/* For a file without SPIR-V's magic number: what it is and what to do, or NULL if it is not known.
 * A manifest is never one of them. */
const char *wrong_format_describe(const struct file_contents *contents);

#endif
