/* The fixed-function set-up for a pipeline, from the manifest and the original's declarations. */
#ifndef SPVLTO_VERIFY_DRAW_PLAN_H
#define SPVLTO_VERIFY_DRAW_PLAN_H

#include "verify/draw/device.h"
#include "verify/read/bindings.h"
#include "verify/read/dispatch.h"
#include "verify/read/interface.h"
#include "verify/read/landmarks.h"

enum {
    TARGET_SIZE = 32,
    MAX_ATTACHMENTS = 8,
    MAX_FEEDBACK_BUFFERS = 4,
    MAX_VIEWPORTS = 4
};

struct attachment_plan {
    bool present;
    enum number_kind kind;
    VkColorComponentFlags mask;
    bool blends, has_second_source;
};

struct plan {
    const struct side *original;
    const struct survey *survey;
    binding_list bindings;
    VkShaderStageFlags stages;
    VkPipelineBindPoint bind_point;
    struct dispatch dispatch; /* of a compute stage */
    varying_list attributes;

    VkPrimitiveTopology topology;
    VkPolygonMode polygon_mode;
    uint32_t patch_size, vertex_count;
    bool topology_is_open;
    bool may_draw_points; /* the shader sets a point size, and the manifest leaves room for it */

    struct attachment_plan attachments[MAX_ATTACHMENTS];
    uint32_t attachment_count;
    VkSampleCountFlagBits samples;
    uint32_t layers, view_mask, viewports;
    uint32_t feedback_buffers; /* a bit for each one that captures */
    bool exports_stencil, alpha_to_coverage, discards_primitives;
};

struct plan make_plan(const struct device *device, const struct side *original,
                      const spvlto_state *state);

#endif
