/* Everything that the shaders can read: descriptors, push constants and buffer references. */
#ifndef SPVLTO_VERIFY_DRAW_RESOURCES_H
#define SPVLTO_VERIFY_DRAW_RESOURCES_H

#include "verify/draw/fill.h"
#include "verify/draw/observe.h"
#include "verify/draw/plan.h"

struct texel_buffer {
    struct format format;
    struct buffer buffer;
};

/* What the instrumented shaders read from the binding after the plan's last one. */
struct controls {
    uint32_t force_position;
    float position_scale;
};

/* A storage buffer's descriptor. Its memory goes on past `buffer.size`. */
struct storage_range {
    uint32_t binding, element;
    struct buffer buffer;
};

struct resources {
    struct device *device;
    const struct plan *plan;
    LIST(struct block) blocks;
    LIST(struct image) images;
    LIST(struct texel_buffer) texel_buffers;
    LIST(struct storage_range) storage_ranges;
    uint32_t past_the_end; /* see set_past_the_end() */
    struct heap heap;
    struct buffer push_constants; /* in host memory only; empty if there are none */
    struct buffer controls;
    VkAccelerationStructureKHR ray_scene; /* made on first use */
    struct aligned_buffer binding_table;
    struct image input_attachments[MAX_ATTACHMENTS];
    uint32_t input_attachment_count;
    VkDescriptorSet set;
    VkPipelineLayout layout;
};

/* Commands must have been begun. What shaders can write is added to the observer. */
void create_resources(struct resources *resources, struct observer *observer);

void fill_resources(struct resources *resources, struct random *random);

/* These record commands, for before, inside and after the render pass. */
void upload_resources(const struct resources *resources);
void bind_resources(const struct resources *resources);
void download_resources(const struct resources *resources);

#endif
