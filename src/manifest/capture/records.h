/* What is kept of the entries of a capture. Records refer to each other by their Fossilize hash. */
#ifndef SPVLTO_MANIFEST_CAPTURE_RECORDS_H
#define SPVLTO_MANIFEST_CAPTURE_RECORDS_H

#include "manifest/capture/fields.h"
#include "manifest/pipeline.h"

enum {
    MAX_CAPTURED_ATTACHMENTS = 32 /* the colour state of a pipeline with more is unknown */
};

struct captured_module {
    const uint32_t *words;
    size_t word_count;

    /* These are set once a listed pipeline uses the module. */
    const char *path; /* from the folder of the manifest */
    const struct constant_types *constant_types;
};

/* The colour attachments that a pipeline draws to. */
struct captured_targets {
    size_t count;
    uint32_t used; /* a bit for each */
};

struct captured_render_pass {
    const struct captured_targets *subpasses;
    size_t subpass_count;
};

/* The raw value of a specialization constant. */
struct captured_value {
    uint64_t id;
    uint64_t size; /* in bytes */
    uint64_t bits;
};

struct captured_stage {
    spvlto_stage_kind kind; /* SPVLTO_STAGE_ANY if a manifest cannot name it */
    uint64_t module;        /* 0 if it was given by identifier or inline */
    const char *entry;
    const struct captured_value *values;
    size_t value_count;
};

/* The parts of a graphics pipeline that a library can hold, in the order of Vulkan's bits. */
enum pipeline_part {
    PART_VERTEX_INPUT,
    PART_PRE_RASTERIZATION,
    PART_FRAGMENT_SHADER,
    PART_FRAGMENT_OUTPUT,
    PART_COUNT
};

/* The state that one create info fixes. What is dynamic or absent is zero, and so unknown. */
struct captured_state {
    spvlto_topology topology;
    spvlto_polygon_mode polygon_mode;
    spvlto_toggle rasterizer_discard;
    spvlto_toggle alpha_to_coverage;

    uint64_t render_pass; /* 0 for dynamic rendering, whose attachments are `targets` */
    uint64_t subpass;
    struct captured_targets targets;
    bool remaps_locations;

    size_t attachment_count;
    bool knows_masks, knows_blend;
    uint8_t masks[MAX_CAPTURED_ATTACHMENTS];
    bool blend[MAX_CAPTURED_ATTACHMENTS];
};

struct captured_pipeline {
    bool is_library;
    unsigned parts; /* a bit for each part that it holds itself; a compute pipeline has none */
    const uint64_t *libraries;
    size_t library_count;
    struct captured_stage stages[STAGE_KIND_COUNT];
    size_t stage_count;
    struct captured_state state;
};

/* Each takes the JSON object of its kind. `binary` is what follows the JSON in the entry. */
void record_module(struct fields *fields, const json_t *object, const uint8_t *binary,
                   size_t binary_size, struct captured_module *module);
void record_render_pass(struct fields *fields, const json_t *object,
                        struct captured_render_pass *pass);
void record_compute(struct fields *fields, const json_t *object,
                    struct captured_pipeline *pipeline);
void record_graphics(struct fields *fields, const json_t *object,
                     struct captured_pipeline *pipeline);
void record_state(struct fields *fields, const json_t *object, struct captured_state *state);

#endif
