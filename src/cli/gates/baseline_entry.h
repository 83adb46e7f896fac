/* Reads or copies one element of a report's "pipelines". */
#ifndef SPVLTO_CLI_GATES_BASELINE_ENTRY_H
#define SPVLTO_CLI_GATES_BASELINE_ENTRY_H

#include "cli/gates/baseline.h"

/* Returns NULL, or else what is wrong with the entry. Keys that it does not know are ignored. */
const char *baseline_entry_read(const json_t *entry, const struct baseline_pipeline **result,
                                struct storage *storage);

/* Adds the entry to a list of a new report, with all its keys. */
void baseline_entry_copy(struct text *list, struct baseline_text entry);

#endif
