/* The vertex buffer: one attribute for each location that the original declares. */
#ifndef SPVLTO_VERIFY_DRAW_INPUTS_H
#define SPVLTO_VERIFY_DRAW_INPUTS_H

#include "verify/draw/objects.h"
#include "verify/draw/plan.h"
#include "verify/draw/random.h"

/* A draw may start this many vertices into the buffer. */
enum {
    MAX_FIRST_VERTEX = 3
};

struct inputs {
    LIST(VkVertexInputAttributeDescription) attributes;
    VkVertexInputBindingDescription binding;
    struct buffer buffer;
};

struct inputs create_inputs(struct device *device, const struct plan *plan);
void fill_inputs(const struct inputs *inputs, const struct plan *plan, struct random *random);

#endif
