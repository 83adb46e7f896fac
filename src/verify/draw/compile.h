/* Compiles one side's instrumented stages with the scene's fixed-function state. */
#ifndef SPVLTO_VERIFY_DRAW_COMPILE_H
#define SPVLTO_VERIFY_DRAW_COMPILE_H

#include "verify/draw/draw.h"
#include "verify/instrument/poison.h"

struct compiled {
    VkResult status;
    VkPipeline handle;
    bool can_force_position;
};

/* `as_points` is for a plan that `may_draw_points`. */
struct compiled compile_side(const struct scene *scene, const struct side *side,
                             const struct poison *poison, bool as_points);

#endif
