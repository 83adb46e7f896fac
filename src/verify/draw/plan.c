#include "verify/draw/plan.h"

/* Draws two primitives: some faults do not show in the first one's vertices. */
static void plan_primitives(struct plan *plan, VkPrimitiveTopology topology, uint32_t vertices_each)
{
    plan->topology = topology;
    plan->vertex_count = vertices_each < 3 ? 6 : 2 * vertices_each;
}

static uint32_t patch_size_of(const struct module *control, const struct module *evaluation)
{
    const uint32_t *mode = mode_of(control, SpvExecutionModeOutputVertices);
    mode = mode ? mode : mode_of(evaluation, SpvExecutionModeOutputVertices);
    uint32_t size = mode ? word_of(mode, 3) : 3;
    /* glslang declares the largest possible patch; other compilers declare the real one. */
    for (size_t i = 0; i < control->variables.count; i++) {
        const uint32_t *type = pointee_of(control, control->variables.at[i]);
        if (control->variables.at[i][3] == SpvStorageClassInput && is_array(type) &&
            member_count(control, type) < 32 && member_count(control, type) > size)
            size = member_count(control, type);
    }
    return size;
}

static void plan_topology(struct plan *plan, spvlto_topology topology)
{
    const struct module *control = stage_of(plan->original, SPVLTO_STAGE_TESS_CONTROL);
    const struct module *evaluation = stage_of(plan->original, SPVLTO_STAGE_TESS_EVALUATION);
    const struct module *geometry = stage_of(plan->original, SPVLTO_STAGE_GEOMETRY);
    if (control && evaluation) {
        plan->patch_size = patch_size_of(control, evaluation);
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, plan->patch_size);
    } else if (geometry ? mode_of(geometry, SpvExecutionModeInputPoints) != NULL
                        : topology == SPVLTO_TOPOLOGY_POINTS) {
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1);
    } else if (geometry ? mode_of(geometry, SpvExecutionModeInputLines) != NULL
                        : topology == SPVLTO_TOPOLOGY_LINES) {
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2);
    } else if (geometry && mode_of(geometry, SpvExecutionModeInputLinesAdjacency)) {
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, 4);
    } else if (geometry && mode_of(geometry, SpvExecutionModeInputTrianglesAdjacency)) {
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY, 6);
    } else {
        plan_primitives(plan, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 3);
    }
}

/* A builtin block declares members that the shader never touches. */
static bool is_accessed(const struct module *module, const struct varying *builtin)
{
    if (!builtin || builtin->member == NONE)
        return builtin != NULL;
    uint32_t member_at = module->kind == SPVLTO_STAGE_MESH ? 5 : 4;
    EACH_INSTRUCTION (inst, module)
        if (opcode_of(inst) == SpvOpAccessChain && length_of(inst) > member_at &&
            inst[3] == builtin->variable[2] &&
            word_of(operand_of(module, inst, member_at), 3) == builtin->member)
            return true;
    return false;
}

static void plan_last_stage(struct plan *plan, const spvlto_state *state)
{
    const struct module *last = last_geometry_stage(plan->original);
    varying_list outputs = list_varyings(last, SpvStorageClassOutput);
    plan->topology_is_open =
        last->kind == SPVLTO_STAGE_VERTEX && state->topology == SPVLTO_TOPOLOGY_ANY;
    plan->may_draw_points =
        is_accessed(last, find_builtin(&outputs, SpvBuiltInPointSize)) &&
        (plan->topology_is_open || state->polygon_mode == SPVLTO_POLYGON_MODE_ANY);
    if (is_accessed(last, find_builtin(&outputs, SpvBuiltInLayer)))
        plan->layers = 4;
    if (is_accessed(last, find_builtin(&outputs, SpvBuiltInViewportIndex)))
        plan->viewports = MAX_VIEWPORTS;

    bool captures = mode_of(last, SpvExecutionModeXfb) != NULL;
    EACH_INSTRUCTION (inst, last) {
        uint32_t at = opcode_of(inst) == SpvOpDecorate ? 2 : 3;
        if (captures &&
            (opcode_of(inst) == SpvOpDecorate || opcode_of(inst) == SpvOpMemberDecorate) &&
            word_of(inst, at) == SpvDecorationXfbBuffer)
            plan->feedback_buffers |= 1U << word_of(inst, at + 1) % MAX_FEEDBACK_BUFFERS;
    }
}

static bool needs_samples(const struct plan *plan, const struct module *fragment)
{
    static const uint32_t storages[] = {SpvStorageClassInput, SpvStorageClassOutput};
    for (size_t side = 0; side < sizeof storages / sizeof *storages; side++) {
        varying_list varyings = list_varyings(fragment, storages[side]);
        for (size_t i = 0; i < varyings.count; i++) {
            const struct varying *varying = &varyings.at[i];
            if (varying->sample || varying->centroid ||
                (varying->builtin >= SpvBuiltInSampleId &&
                 varying->builtin <= SpvBuiltInSampleMask))
                return true;
        }
    }
    for (size_t i = 0; i < plan->bindings.count; i++)
        if (plan->bindings.at[i].kind == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT &&
            word_of(plan->bindings.at[i].type, IMAGE_MULTISAMPLED))
            return true;
    return has_capability(fragment, SpvCapabilityInterpolationFunction);
}

static void plan_attachments(struct plan *plan, const struct module *fragment,
                             const spvlto_state *state)
{
    varying_list outputs = list_varyings(fragment, SpvStorageClassOutput);
    plan->exports_stencil = find_builtin(&outputs, SpvBuiltInFragStencilRefEXT) != NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        uint32_t at = outputs.at[i].location;
        if (outputs.at[i].builtin != NONE)
            continue;
        if (at >= MAX_ATTACHMENTS)
            conclude(fragment->verification, VERDICT_UNSUPPORTED,
                     "the tool lacks colour attachment %u", at);
        struct attachment_plan *attachment = &plan->attachments[at];
        attachment->present = true;
        attachment->kind = outputs.at[i].kind;
        attachment->mask = !state->color_write_masks            ? 0xF
                           : at < state->color_write_mask_count ? state->color_write_masks[at]
                                                                : 0;
        attachment->has_second_source |= outputs.at[i].index == 1;
        attachment->blends =
            attachment->kind == NUMBER_FLOAT &&
            (at < state->blend_count ? state->blend[at] : attachment->has_second_source);
        plan->attachment_count = at < plan->attachment_count ? plan->attachment_count : at + 1;
    }
}

static void plan_workgroups(const struct device *device, struct plan *plan,
                            const struct module *module)
{
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    plan->bind_point = VK_PIPELINE_BIND_POINT_COMPUTE;
    plan->dispatch = plan_dispatch(module);
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < AXES; axis++) {
        invocations *= plan->dispatch.size[axis];
        if (plan->dispatch.size[axis] > limits->maxComputeWorkGroupSize[axis] ||
            invocations > limits->maxComputeWorkGroupInvocations)
            conclude(module->verification, VERDICT_UNSUPPORTED,
                     "the device lacks workgroups of this size");
    }
}

static void plan_stage(const struct device *device, struct plan *plan, const struct module *module)
{
    varying_list inputs = list_varyings(module, SpvStorageClassInput);
    require_features(&device->features, module);
    if (!model_flag(module->model))
        conclude(module->verification, VERDICT_UNSUPPORTED, "the tool lacks execution model %u",
                 module->model);
    if (traces_rays(module))
        plan->bind_point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
    plan->stages |= model_flag(module->model);
    if (module->kind == SPVLTO_STAGE_COMPUTE)
        plan_workgroups(device, plan, module);
    if (find_builtin(&inputs, SpvBuiltInViewIndex) && plan->layers == 1) {
        plan->layers = 2;
        plan->view_mask = 3;
    }
    for (size_t i = 0; i < inputs.count && module->kind == SPVLTO_STAGE_VERTEX; i++)
        if (inputs.at[i].builtin == NONE)
            APPEND(module->verification, plan->attributes, inputs.at[i]);
}

struct plan make_plan(const struct device *device, const struct side *original,
                      const spvlto_state *state)
{
    struct plan plan = {
        .original = original,
        .survey = survey_side(original),
        .bind_point = VK_PIPELINE_BIND_POINT_GRAPHICS,
        .polygon_mode = state->polygon_mode == SPVLTO_POLYGON_MODE_LINE    ? VK_POLYGON_MODE_LINE
                        : state->polygon_mode == SPVLTO_POLYGON_MODE_POINT ? VK_POLYGON_MODE_POINT
                                                                           : VK_POLYGON_MODE_FILL,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .layers = 1,
        .viewports = 1,
        .alpha_to_coverage = state->alpha_to_coverage == SPVLTO_TOGGLE_ON,
        .discards_primitives = state->rasterizer_discard == SPVLTO_TOGGLE_ON,
    };
    plan_topology(&plan, state->topology);
    plan_last_stage(&plan, state);
    for (size_t i = 0; i < original->stage_count; i++)
        plan_stage(device, &plan, &original->stages[i]);
    plan.bindings = list_bindings(original);

    const struct module *fragment = stage_of(original, SPVLTO_STAGE_FRAGMENT);
    if (fragment)
        plan_attachments(&plan, fragment, state);
    if (fragment && (plan.alpha_to_coverage || needs_samples(&plan, fragment)))
        plan.samples = VK_SAMPLE_COUNT_4_BIT;
    return plan;
}
