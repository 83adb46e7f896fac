#include "link/fixed_function.h"

#include "link/shared/junction.h"

enum {
    ALPHA = 3
};

/* Blending can mix any channel of the source into any other. */
static bool attachment_reads(const spvlto_state *state, const struct io_slot *output)
{
    uint32_t at = output->location;
    if (state->rasterizer_discard == SPVLTO_TOGGLE_ON)
        return false;
    if (!state->color_write_masks ||
        (at == 0 && output->component == ALPHA && state->alpha_to_coverage != SPVLTO_TOGGLE_OFF))
        return true;
    uint32_t mask = at < state->color_write_mask_count ? state->color_write_masks[at] : 0;
    bool may_blend = at >= state->blend_count || state->blend[at];
    return may_blend ? mask != 0 : mask >> output->component & 1;
}

/* What surrounds a stage in one pipeline. */
struct setting {
    const spvlto_state *state;
    bool is_rasterized;
    bool follows_point_mode; /* the stage before it may ask the tessellator for points */
};

static uint32_t count_settings(const struct stage *stage)
{
    return stage->uses.count ? stage->uses.count : 1;
}

static struct setting setting_of(const struct linker *linker, const struct stage *stage,
                                 uint32_t index)
{
    if (stage->uses.count) {
        const struct use *use = &stage->uses.at[index];
        return (struct setting){
            use->state, ir_is_graphics_stage(stage->kind) && leads_to_rasterizer(use->after),
            use->before && use->before->has_point_mode};
    }
    const struct stage *control =
        stage->kind == SPVLTO_STAGE_TESS_EVALUATION ? previous_stage(stage) : NULL;
    return (struct setting){
        &linker->options.state, stage->kind == SPVLTO_STAGE_FRAGMENT || feeds_rasterizer(stage),
        control && (!control->shader.module ||
                    ir_find_mode(control->shader.module, SpvExecutionModePointMode))};
}

static bool may_make_points(struct setting setting, const struct stage *stage)
{
    const spvlto_state *state = setting.state;
    const struct ir_module *module = stage->shader.module;
    if (state->polygon_mode != SPVLTO_POLYGON_MODE_FILL &&
        state->polygon_mode != SPVLTO_POLYGON_MODE_LINE)
        return true;
    if (module->stage == SPVLTO_STAGE_VERTEX)
        return state->topology != SPVLTO_TOPOLOGY_LINES &&
               state->topology != SPVLTO_TOPOLOGY_TRIANGLES;
    if (module->stage != SPVLTO_STAGE_TESS_EVALUATION)
        return ir_find_mode(module, SpvExecutionModeOutputPoints);
    return setting.follows_point_mode || ir_find_mode(module, SpvExecutionModePointMode);
}

static bool is_read_in(struct setting setting, const struct stage *stage,
                       const struct io_slot *output)
{
    if (stage->kind == SPVLTO_STAGE_FRAGMENT)
        return output->builtin != IR_NONE || attachment_reads(setting.state, output);
    switch (output->builtin) {
    case IR_NONE:
    case SpvBuiltInPrimitiveId:
        return false;
    case SpvBuiltInPointSize:
        return setting.is_rasterized && may_make_points(setting, stage);
    case SpvBuiltInPosition:
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
    case SpvBuiltInPrimitiveShadingRateKHR:
        return setting.is_rasterized;
    default:
        return true;
    }
}

bool fixed_function_reads(const struct linker *linker, const struct stage *stage,
                          const struct io_slot *output)
{
    for (uint32_t i = 0; i < count_settings(stage); i++)
        if (is_read_in(setting_of(linker, stage, i), stage, output))
            return true;
    return false;
}

static bool are_points_in_doubt(struct setting setting, const struct stage *stage)
{
    bool may_make_them = setting.is_rasterized && may_make_points(setting, stage);
    spvlto_state hopeful = *setting.state;
    hopeful.topology = hopeful.topology ? hopeful.topology : SPVLTO_TOPOLOGY_TRIANGLES;
    hopeful.polygon_mode = hopeful.polygon_mode ? hopeful.polygon_mode : SPVLTO_POLYGON_MODE_FILL;
    setting.state = &hopeful;
    return may_make_them && !may_make_points(setting, stage);
}

bool point_size_is_in_doubt(const struct linker *linker, const struct stage *stage)
{
    for (uint32_t i = 0; i < count_settings(stage); i++)
        if (are_points_in_doubt(setting_of(linker, stage, i), stage))
            return true;
    return false;
}
