/*
 * Tells the files that spvlto writes from the user's own, by their contents. A run replaces a
 * report only with a report, a depfile only with a depfile, and so on. Each test must go on
 * accepting what earlier releases wrote.
 */
#ifndef SPVLTO_CLI_OUTPUT_FILE_KIND_H
#define SPVLTO_CLI_OUTPUT_FILE_KIND_H

#include "support/file.h"

typedef bool file_kind(const struct file_contents *contents);

file_kind file_is_json_report, file_is_page, file_is_depfile, file_is_stamp, file_is_c_header;

/*
 * Whether `path` can be replaced without losing a file of another kind: it is no regular file, is
 * empty, or is of the given kind.
 */
bool file_kind_may_replace(file_kind *is_of_kind, const char *path);

#endif
