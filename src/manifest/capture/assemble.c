/*
 * Each part of a graphics pipeline has one owner: the pipeline itself, or a library that it links.
 * Stages and state come from the owner of their part alone, since Vulkan ignores the others.
 */
#include "manifest/capture/assemble.h"

#include <spirv/unified1/spirv.h>

enum {
    MAX_LINKED = 32 /* far more than four parts need; it ends libraries that link in a circle */
};

static enum omission find_owners(const struct capture *capture,
                                 const struct captured_pipeline *pipeline,
                                 const struct captured_pipeline *owners[PART_COUNT])
{
    const struct captured_pipeline *linked[MAX_LINKED] = {pipeline};
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        for (unsigned part = 0; part < PART_COUNT; part++)
            if (!owners[part] && (linked[i]->parts & 1U << part))
                owners[part] = linked[i];
        for (size_t each = 0; each < linked[i]->library_count; each++) {
            const struct record *library =
                capture_find(capture, TAG_GRAPHICS, linked[i]->libraries[each]);
            if (!library)
                return OMIT_MISSING_LIBRARY;
            if (count == MAX_LINKED)
                return OMIT_INCOMPLETE;
            linked[count++] = &library->pipeline;
        }
    }
    return OMIT_NOTHING;
}

static enum omission add_stage(const struct capture *capture, const struct captured_stage *stage,
                               struct assembly *assembly)
{
    if (stage->kind == SPVLTO_STAGE_ANY)
        return OMIT_UNKNOWN_STAGE;
    if (!stage->module)
        return OMIT_UNRECORDED_MODULE;
    struct record *record = capture_find(capture, TAG_MODULE, stage->module);
    if (!record)
        return OMIT_MISSING_MODULE;
    if (record->module.word_count == 0 || record->module.words[0] != SpvMagicNumber)
        return OMIT_FOREIGN_MODULE;
    assembly->stages[stage->kind] = stage;
    assembly->modules[stage->kind] = &record->module;
    return OMIT_NOTHING;
}

static enum omission add_stages(const struct capture *capture,
                                const struct captured_pipeline *owner, enum pipeline_part part,
                                struct assembly *assembly)
{
    enum omission omission = OMIT_NOTHING;
    for (size_t i = 0; owner && i < owner->stage_count && !omission; i++)
        if ((owner->stages[i].kind == SPVLTO_STAGE_FRAGMENT) == (part == PART_FRAGMENT_SHADER))
            omission = add_stage(capture, &owner->stages[i], assembly);
    return omission;
}

/* NULL if the render pass is not in the capture. */
static const struct captured_targets *find_targets(const struct capture *capture,
                                                   const struct captured_state *output)
{
    if (!output->render_pass)
        return &output->targets;
    const struct record *pass = capture_find(capture, TAG_RENDER_PASS, output->render_pass);
    if (!pass || output->subpass >= pass->render_pass.subpass_count)
        return NULL;
    return &pass->render_pass.subpasses[output->subpass];
}

static void add_output_state(const struct capture *capture, const struct captured_state *output,
                             struct assembly *assembly)
{
    spvlto_state *state = &assembly->state;
    state->alpha_to_coverage = output->alpha_to_coverage;
    const struct captured_targets *targets = find_targets(capture, output);
    if (!targets || output->remaps_locations)
        return;
    /* Without colour attachments, Vulkan ignores the blend state. */
    if (targets->count <= MAX_CAPTURED_ATTACHMENTS && !targets->used)
        state->color_write_masks = assembly->masks;
    if (!targets->used || targets->count != output->attachment_count)
        return;

    if (output->knows_masks) {
        for (size_t i = 0; i < targets->count; i++)
            assembly->masks[i] = targets->used & 1U << i ? output->masks[i] : 0;
        state->color_write_masks = assembly->masks;
        state->color_write_mask_count = targets->count;
    }
    if (output->knows_blend) {
        state->blend = output->blend;
        state->blend_count = targets->count;
    }
}

static enum omission assemble_graphics(const struct capture *capture,
                                       const struct captured_pipeline *pipeline,
                                       struct assembly *assembly)
{
    const struct captured_pipeline *owners[PART_COUNT] = {0};
    enum omission omission = find_owners(capture, pipeline, owners);
    for (enum pipeline_part part = PART_PRE_RASTERIZATION;
         part <= PART_FRAGMENT_SHADER && !omission; part++)
        omission = add_stages(capture, owners[part], part, assembly);
    if (omission)
        return omission;
    bool has_vertex_stage = assembly->stages[SPVLTO_STAGE_VERTEX] != NULL;
    if (!owners[PART_PRE_RASTERIZATION] ||
        (!has_vertex_stage && !assembly->stages[SPVLTO_STAGE_MESH]))
        return OMIT_INCOMPLETE;

    spvlto_state *state = &assembly->state;
    if (has_vertex_stage && owners[PART_VERTEX_INPUT])
        state->topology = owners[PART_VERTEX_INPUT]->state.topology;
    state->polygon_mode = owners[PART_PRE_RASTERIZATION]->state.polygon_mode;
    state->rasterizer_discard = owners[PART_PRE_RASTERIZATION]->state.rasterizer_discard;
    if (state->rasterizer_discard == SPVLTO_TOGGLE_ON)
        return OMIT_NOTHING;
    /* Without its fragment part, the pipeline would pass for depth-only. */
    if (!owners[PART_FRAGMENT_SHADER])
        return OMIT_INCOMPLETE;
    if (owners[PART_FRAGMENT_OUTPUT])
        add_output_state(capture, &owners[PART_FRAGMENT_OUTPUT]->state, assembly);
    return OMIT_NOTHING;
}

enum omission assemble_pipeline(const struct capture *capture, const struct record *record,
                                struct assembly *assembly)
{
    *assembly = (struct assembly){0};
    if (record->tag == TAG_RAY_TRACING)
        return OMIT_RAY_TRACING;
    if (record->tag == TAG_GRAPHICS)
        return assemble_graphics(capture, &record->pipeline, assembly);
    const struct captured_stage *stage = &record->pipeline.stages[0];
    return stage->kind == SPVLTO_STAGE_COMPUTE ? add_stage(capture, stage, assembly)
                                               : OMIT_UNKNOWN_STAGE;
}
