/* The figures of a report. They are counted in the binary, so even an unknown module has them. */
#ifndef SPVLTO_FACTS_MEASURE_H
#define SPVLTO_FACTS_MEASURE_H

#include "link/original.h"

/* Counts the outputs that `entry` lists, or every entry point if that is NULL, and the
 * instructions and bytes of the whole module. */
spvlto_figures measure_module(struct ir_context *context, const struct ir_binary *binary,
                              const struct ir_entry_point *entry);

/* Sets `figures` and `is_own`. Must come before the module is optimized. */
void measure_original(struct ir_context *context, struct original *original);

#endif
