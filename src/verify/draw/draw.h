/* Everything around the shaders, built once from the original and used for both sides. */
#ifndef SPVLTO_VERIFY_DRAW_DRAW_H
#define SPVLTO_VERIFY_DRAW_DRAW_H

#include "verify/draw/inputs.h"
#include "verify/draw/target.h"

struct scene {
    struct device *device;
    struct plan plan;
    struct observer observer;
    struct resources resources;
    struct inputs inputs;
    struct target target;
};

struct scene *create_scene(struct device *device, const struct side *original,
                           const spvlto_state *state);

struct round {
    uint64_t seed;
    double nudge;          /* see struct random */
    uint32_t past_the_end; /* see set_past_the_end() */
    bool force_position;
    bool draws_nothing; /* to see the background */
};

VkResult draw(struct scene *scene, VkPipeline pipeline, struct round round,
              const struct snapshot *result);

#endif
