#include "link/fixed_function.h"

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

static bool may_make_points(const spvlto_state *state, const struct stage *stage)
{
    const struct ir_module *module = stage->shader.module;
    if (state->polygon_mode != SPVLTO_POLYGON_MODE_FILL &&
        state->polygon_mode != SPVLTO_POLYGON_MODE_LINE)
        return true;
    if (module->stage == SPVLTO_STAGE_VERTEX)
        return state->topology != SPVLTO_TOPOLOGY_LINES &&
               state->topology != SPVLTO_TOPOLOGY_TRIANGLES;
    if (module->stage != SPVLTO_STAGE_TESS_EVALUATION)
        return ir_find_mode(module, SpvExecutionModeOutputPoints);
    const struct ir_module *control = previous_stage(stage)->shader.module;
    return !control || ir_find_mode(control, SpvExecutionModePointMode) ||
           ir_find_mode(module, SpvExecutionModePointMode);
}

bool fixed_function_reads(const struct linker *linker, const struct stage *stage,
                          const struct io_slot *output)
{
    const spvlto_state *state = &linker->options.state;
    if (stage->kind == SPVLTO_STAGE_FRAGMENT)
        return output->builtin != IR_NONE || attachment_reads(state, output);
    bool is_rasterized = feeds_rasterizer(stage);
    switch (output->builtin) {
    case IR_NONE:
    case SpvBuiltInPrimitiveId:
        return false;
    case SpvBuiltInPointSize:
        return is_rasterized && may_make_points(state, stage);
    case SpvBuiltInPosition:
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
    case SpvBuiltInPrimitiveShadingRateKHR:
        return is_rasterized;
    default:
        return true;
    }
}

bool point_size_is_in_doubt(const struct linker *linker, const struct stage *stage)
{
    spvlto_state hopeful = linker->options.state;
    hopeful.topology = hopeful.topology ? hopeful.topology : SPVLTO_TOPOLOGY_TRIANGLES;
    hopeful.polygon_mode = hopeful.polygon_mode ? hopeful.polygon_mode : SPVLTO_POLYGON_MODE_FILL;
    return feeds_rasterizer(stage) && may_make_points(&linker->options.state, stage) &&
           !may_make_points(&hopeful, stage);
}
