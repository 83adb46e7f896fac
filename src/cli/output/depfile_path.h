/* How a depfile spells a path, so that Make and Ninja both read it as that path. */
#ifndef SPVLTO_CLI_OUTPUT_DEPFILE_PATH_H
#define SPVLTO_CLI_OUTPUT_DEPFILE_PATH_H

#include <stdbool.h>

#include "support/diagnostics.h"
#include "support/text.h"

/* Reports a path for which Make and Ninja have no spelling in common. */
void depfile_path_check(const char *path, struct diagnostics *diagnostics);

/* Before a rule's colon, Make takes '=' for an assignment and '%' for a pattern. */
bool depfile_path_can_be_target(const char *path);

void depfile_path_append(struct text *text, const char *path);

#endif
