/* The figures of a report. They are counted in the words, so that any module has them. */
#ifndef SPVLTO_LINK_MEASURE_H
#define SPVLTO_LINK_MEASURE_H

#include "ir/binary/binary.h"

/* Counts the outputs that `entry` lists, and the instructions and bytes of the whole module. */
spvlto_figures measure_module(struct ir_context *context, const struct ir_binary *binary,
                              const struct ir_entry_point *entry);

#endif
