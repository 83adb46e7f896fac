#include "verify/draw/compile.h"

#include "verify/draw/ray_pipeline.h"
#include "verify/instrument/instrument.h"

static VkPipelineShaderStageCreateInfo
load_stage(const struct scene *scene, const struct module *module, const struct instrumented *code)
{
    struct device *device = scene->device;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code->words.count * sizeof(uint32_t),
                                     .pCode = code->words.at};
    VkShaderModule *shader = &own(device, VK_OBJECT_TYPE_SHADER_MODULE)->shader;
    must(device, vkCreateShaderModule(device->handle, &info, NULL, shader), "load a module");
    return (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = model_flag(module->model), .module = *shader,
                                             .pName = module->entry_name};
}

/* Each index gets another part of the target, and of the depth range. */
static VkViewport viewport_at(uint32_t index)
{
    float inset = 2.0F * (float)index;
    return (VkViewport){inset, 0, TARGET_SIZE - inset, TARGET_SIZE - inset, 0, 1.0F - inset / 16};
}

static VkPipelineColorBlendAttachmentState blending_for(const struct attachment_plan *attachment)
{
    VkBlendFactor kept =
        attachment->has_second_source ? VK_BLEND_FACTOR_SRC1_COLOR : VK_BLEND_FACTOR_SRC_ALPHA;
    return (VkPipelineColorBlendAttachmentState){
        attachment->blends, VK_BLEND_FACTOR_ONE, kept, VK_BLEND_OP_ADD, VK_BLEND_FACTOR_ONE, kept,
        VK_BLEND_OP_ADD,    attachment->mask,
    };
}

/* Nothing is ever hidden. The stencil buffer counts coverage, unless the shader exports to it. */
static VkPipelineDepthStencilStateCreateInfo depth_stencil_for(const struct plan *plan)
{
    VkStencilOpState stencil = {
        .passOp = plan->exports_stencil ? VK_STENCIL_OP_REPLACE : VK_STENCIL_OP_INCREMENT_AND_WRAP,
        .compareOp = VK_COMPARE_OP_ALWAYS,
        .writeMask = 0xFF,
    };
    return (VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS,
        .stencilTestEnable = VK_TRUE,
        .front = stencil,
        .back = stencil};
}

static VkResult create_graphics_pipeline(const struct scene *scene,
                                         const VkPipelineShaderStageCreateInfo *stages,
                                         bool as_points, VkPipeline *pipeline)
{
    const struct plan *plan = &scene->plan;
    bool has_point_list = as_points && plan->topology_is_open;
    VkViewport viewports[MAX_VIEWPORTS];
    VkRect2D scissors[MAX_VIEWPORTS];
    VkPipelineColorBlendAttachmentState blending[MAX_ATTACHMENTS];
    for (uint32_t i = 0; i < MAX_VIEWPORTS; i++) {
        viewports[i] = viewport_at(i);
        scissors[i] = (VkRect2D){.extent = {TARGET_SIZE, TARGET_SIZE}};
    }
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++)
        blending[i] = blending_for(&plan->attachments[i]);

    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1, &scene->inputs.binding,
        (uint32_t)scene->inputs.attributes.count, scene->inputs.attributes.at};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = has_point_list ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : plan->topology};
    VkPipelineTessellationStateCreateInfo tessellation = {
        VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = plan->patch_size};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = plan->viewports,
        viewports, plan->viewports, scissors};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = plan->discards_primitives,
        .polygonMode = as_points && !has_point_list ? VK_POLYGON_MODE_POINT : plan->polygon_mode,
        .lineWidth = 1};
    /* All four samples would average to the pixel's centre, and hide where it was shaded. */
    const VkSampleMask three_samples = 7;
    VkPipelineMultisampleStateCreateInfo multisample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = plan->samples, .pSampleMask = &three_samples,
        .alphaToCoverageEnable = plan->alpha_to_coverage};
    VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_for(plan);
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = plan->attachment_count, .pAttachments = blending};
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 1,
        &(VkDynamicState){VK_DYNAMIC_STATE_FRONT_FACE}};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = (uint32_t)plan->original->stage_count,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = plan->patch_size ? &tessellation : NULL,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth_stencil,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = scene->resources.layout,
        .renderPass = scene->target.render_pass,
    };
    return vkCreateGraphicsPipelines(scene->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                     pipeline);
}

static VkResult create_compute_pipeline(const struct scene *scene,
                                        const VkPipelineShaderStageCreateInfo *stage,
                                        VkPipeline *pipeline)
{
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = *stage, .layout = scene->resources.layout};
    return vkCreateComputePipelines(scene->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                    pipeline);
}

struct compiled compile_side(const struct scene *scene, const struct side *side,
                             const struct poison *poison, bool as_points)
{
    struct compiled compiled = {0};
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    for (size_t i = 0; i < side->stage_count; i++) {
        const struct module *module = &side->stages[i];
        struct instrumented code =
            instrument(module, &scene->plan.bindings, poison, module == last_geometry_stage(side));
        compiled.can_force_position |= code.can_force_position;
        stages[i] = load_stage(scene, module, &code);
    }
    VkPipeline *pipeline = &own(scene->device, VK_OBJECT_TYPE_PIPELINE)->pipeline;
    if (scene->plan.bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        compiled.status = create_graphics_pipeline(scene, stages, as_points, pipeline);
    else if (scene->plan.bind_point == VK_PIPELINE_BIND_POINT_COMPUTE)
        compiled.status = create_compute_pipeline(scene, stages, pipeline);
    else
        compiled.status = create_ray_pipeline(&scene->resources, stages, pipeline);
    compiled.handle = *pipeline;
    return compiled;
}
