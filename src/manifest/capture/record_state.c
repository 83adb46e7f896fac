/* Reads fixed-function state and render passes. A value counts only where no draw can change it. */
#include "manifest/capture/records.h"

/* Vulkan's numbers. spvlto builds without its headers. */
enum {
    TYPE_RENDERING = 1000044002,
    TYPE_ATTACHMENT_LOCATIONS = 1000232001,
    TYPE_COLOR_WRITE = 1000381001,
    DYNAMIC_TOPOLOGY = 1000267002,
    DYNAMIC_RASTERIZER_DISCARD = 1000377001,
    DYNAMIC_COLOR_WRITE_ENABLE = 1000381000,
    DYNAMIC_POLYGON_MODE = 1000455004,
    DYNAMIC_ALPHA_TO_COVERAGE = 1000455007,
    DYNAMIC_LOGIC_OP_ENABLE = 1000455009,
    DYNAMIC_BLEND_ENABLE = 1000455010,
    DYNAMIC_WRITE_MASK = 1000455012,
    FORMAT_UNDEFINED = 0,
    ALL_CHANNELS = 0xF
};

#define ATTACHMENT_UNUSED UINT32_MAX

/* By VkPrimitiveTopology. */
static const spvlto_topology topologies[] = {
    SPVLTO_TOPOLOGY_POINTS,    SPVLTO_TOPOLOGY_LINES,     SPVLTO_TOPOLOGY_LINES,
    SPVLTO_TOPOLOGY_TRIANGLES, SPVLTO_TOPOLOGY_TRIANGLES, SPVLTO_TOPOLOGY_TRIANGLES,
    SPVLTO_TOPOLOGY_LINES,     SPVLTO_TOPOLOGY_LINES,     SPVLTO_TOPOLOGY_TRIANGLES,
    SPVLTO_TOPOLOGY_TRIANGLES, SPVLTO_TOPOLOGY_PATCHES,
};

/* By VkPolygonMode. */
static const spvlto_polygon_mode polygon_modes[] = {
    SPVLTO_POLYGON_MODE_FILL,
    SPVLTO_POLYGON_MODE_LINE,
    SPVLTO_POLYGON_MODE_POINT,
};

static void add_target(struct captured_targets *targets, bool is_used)
{
    if (is_used && targets->count < MAX_CAPTURED_ATTACHMENTS)
        targets->used |= 1U << targets->count;
    targets->count++;
}

void record_render_pass(struct fields *fields, const json_t *object,
                        struct captured_render_pass *pass)
{
    const json_t *list = field_list(fields, object, "subpasses");
    struct captured_targets *subpasses =
        storage_array(fields->storage, json_array_size(list), sizeof *subpasses);
    if (!subpasses)
        return;
    *pass = (struct captured_render_pass){subpasses, json_array_size(list)};
    for (size_t i = 0; i < pass->subpass_count; i++) {
        field_expect(fields, "subpasses", json_is_object(json_array_get(list, i)));
        const json_t *colors = field_list(fields, json_array_get(list, i), "colorAttachments");
        for (size_t color = 0; color < json_array_size(colors); color++) {
            uint64_t attachment = field_number(fields, json_array_get(colors, color), "attachment");
            add_target(&subpasses[i], attachment != ATTACHMENT_UNUSED);
        }
    }
}

static bool is_dynamic(struct fields *fields, const json_t *pipeline, uint32_t state)
{
    const char *key = "dynamicState";
    const json_t *list = field_list(fields, field_object(fields, pipeline, key), key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (item_number(fields, json_array_get(list, i), key) == state)
            return true;
    return false;
}

#define UNKNOWN UINT64_MAX

/* A member of one of the pipeline's state structures, or UNKNOWN. */
static uint64_t fixed_number(struct fields *fields, const json_t *pipeline, const char *structure,
                             const char *key, uint32_t dynamic_state)
{
    const json_t *object = field_object(fields, pipeline, structure);
    return object && !is_dynamic(fields, pipeline, dynamic_state)
               ? field_number(fields, object, key)
               : UNKNOWN;
}

static spvlto_toggle toggle_of(uint64_t number)
{
    if (number == UNKNOWN)
        return SPVLTO_TOGGLE_ANY;
    return number ? SPVLTO_TOGGLE_ON : SPVLTO_TOGGLE_OFF;
}

static void record_targets(struct fields *fields, const json_t *pipeline,
                           struct captured_state *state)
{
    state->render_pass = field_hash(fields, pipeline, "renderPass");
    state->subpass = field_number(fields, pipeline, "subpass");

    const char *key = "colorAttachmentFormats";
    const json_t *formats =
        field_list(fields, field_extension(fields, pipeline, TYPE_RENDERING), key);
    for (size_t i = 0; i < json_array_size(formats); i++)
        add_target(&state->targets,
                   item_number(fields, json_array_get(formats, i), key) != FORMAT_UNDEFINED);

    const json_t *locations = field_extension(fields, pipeline, TYPE_ATTACHMENT_LOCATIONS);
    state->remaps_locations = field_list(fields, locations, "colorAttachmentLocations") != NULL;
}

/* A draw that switches an attachment off writes less than its mask, so the mask still holds. */
static void apply_write_enables(struct fields *fields, const json_t *pipeline, const json_t *blend,
                                struct captured_state *state)
{
    if (is_dynamic(fields, pipeline, DYNAMIC_COLOR_WRITE_ENABLE))
        return;
    const char *key = "colorWriteEnables";
    const json_t *enables =
        field_list(fields, field_extension(fields, blend, TYPE_COLOR_WRITE), key);
    for (size_t i = 0; i < json_array_size(enables) && i < state->attachment_count; i++)
        if (!item_number(fields, json_array_get(enables, i), key))
            state->masks[i] = 0;
}

static void record_attachments(struct fields *fields, const json_t *pipeline,
                               struct captured_state *state)
{
    const json_t *blend = field_object(fields, pipeline, "colorBlendState");
    const json_t *attachments = field_list(fields, blend, "attachments");
    if (!attachments || json_array_size(attachments) > MAX_CAPTURED_ATTACHMENTS)
        return;
    state->attachment_count = json_array_size(attachments);
    for (size_t i = 0; i < state->attachment_count; i++) {
        const json_t *attachment = json_array_get(attachments, i);
        state->masks[i] =
            (uint8_t)(field_number(fields, attachment, "colorWriteMask") & ALL_CHANNELS);
        state->blend[i] = field_number(fields, attachment, "blendEnable") != 0;
    }
    apply_write_enables(fields, pipeline, blend, state);

    /* A logic op takes the place of blending, and a manifest has no word for it. */
    uint64_t logic_op =
        fixed_number(fields, pipeline, "colorBlendState", "logicOpEnable", DYNAMIC_LOGIC_OP_ENABLE);
    state->knows_blend = logic_op == 0 && !is_dynamic(fields, pipeline, DYNAMIC_BLEND_ENABLE);
    state->knows_masks = !is_dynamic(fields, pipeline, DYNAMIC_WRITE_MASK);
}

void record_state(struct fields *fields, const json_t *object, struct captured_state *state)
{
    /* Some devices let a dynamic topology leave the class that the pipeline names. */
    uint64_t topology =
        fixed_number(fields, object, "inputAssemblyState", "topology", DYNAMIC_TOPOLOGY);
    if (topology < sizeof topologies / sizeof *topologies)
        state->topology = topologies[topology];
    uint64_t mode =
        fixed_number(fields, object, "rasterizationState", "polygonMode", DYNAMIC_POLYGON_MODE);
    if (mode < sizeof polygon_modes / sizeof *polygon_modes)
        state->polygon_mode = polygon_modes[mode];
    state->rasterizer_discard =
        toggle_of(fixed_number(fields, object, "rasterizationState", "rasterizerDiscardEnable",
                               DYNAMIC_RASTERIZER_DISCARD));
    state->alpha_to_coverage = toggle_of(fixed_number(
        fields, object, "multisampleState", "alphaToCoverageEnable", DYNAMIC_ALPHA_TO_COVERAGE));
    record_targets(fields, object, state);
    record_attachments(fields, object, state);
}
