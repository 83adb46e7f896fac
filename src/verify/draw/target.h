/* Everything that fixed function writes: colour, depth, stencil and transform feedback. */
#ifndef SPVLTO_VERIFY_DRAW_TARGET_H
#define SPVLTO_VERIFY_DRAW_TARGET_H

#include "verify/draw/resources.h"

struct target {
    struct device *device;
    const struct plan *plan;
    struct image colours[MAX_ATTACHMENTS], depth; /* with one sample: resolved, if need be */
    struct buffer stencil;
    struct buffer feedback[MAX_FEEDBACK_BUFFERS];
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    LIST(VkClearValue) clear_values;
};

/* Commands must have been begun. */
void create_target(struct target *target, const struct resources *resources,
                   struct observer *observer);

/* These record commands. */
void begin_target(const struct target *target, VkPipeline pipeline);
void end_target(const struct target *target);

#endif
