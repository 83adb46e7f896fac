/* Parses the text of a manifest as JSON, and explains the usual ways in which that fails. */
#ifndef SPVLTO_CLI_DOCUMENT_H
#define SPVLTO_CLI_DOCUMENT_H

#include "cli/diagnostics.h"
#include "cli/file.h"
#include "cli/node.h"

/* The root, which borrows `contents`. Release its value with json_decref(); it is NULL after an
 * error. */
struct node document_parse(const char *path, const struct file_contents *contents,
                           struct diagnostics *diagnostics);

#endif
