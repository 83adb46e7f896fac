/*
 * Which outputs the tessellator, the rasterizer and the attachments read. State that is not given
 * may be anything.
 */
#ifndef SPVLTO_LINK_FIXED_FUNCTION_H
#define SPVLTO_LINK_FIXED_FUNCTION_H

#include "link/linker.h"

/* Whether they read it under any state that fits the options. */
bool fixed_function_reads(const struct linker *linker, const struct stage *stage,
                          const struct io_slot *output);

/* Whether the stage's PointSize stays only because the state leaves something open. */
bool point_size_is_in_doubt(const struct linker *linker, const struct stage *stage);

#endif
