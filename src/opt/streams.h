/* A module in and a module out. The path "-" is standard input or standard output. */
#ifndef SPVLTO_OPT_STREAMS_H
#define SPVLTO_OPT_STREAMS_H

#include "spvlto.h"
#include "support/diagnostics.h"

/* Sets the module's name and words, which lie in `bytes`. A NULL path is standard input too. */
bool streams_read(const char *path, spvlto_stage *module, struct text *bytes,
                  struct diagnostics *diagnostics);

/* A file is replaced in one step, or not at all. */
void streams_write(const char *path, const spvlto_result *result, struct diagnostics *diagnostics);

#endif
