/* The figures of a report. They are counted in the words, so that any module has them. */
#ifndef SPVLTO_LINK_MEASURE_H
#define SPVLTO_LINK_MEASURE_H

#include "ir/binary.h"

spvlto_figures measure_module(struct ir_context *context, const struct ir_binary *binary,
                              spvlto_stage_kind stage);

#endif
