#include "compile.h"

#include "verify/read/formats.h"

enum {
    ATTRIBUTE_BYTES = 16
};

static VkDescriptorSetLayout create_set_layout(const struct device *device, const struct plan *plan,
                                               uint32_t set)
{
    VkDescriptorSetLayoutBinding *slots =
        VERIFICATION_NEW(device->verification, VkDescriptorSetLayoutBinding, plan->bindings.count);
    uint32_t count = 0;
    for (size_t i = 0; i < plan->bindings.count; i++) {
        const struct binding *binding = &plan->bindings.at[i];
        if (binding->set != set)
            continue;
        VkDescriptorSetLayoutBinding *slot = slots;
        while (slot < slots + count && slot->binding != binding->number)
            slot++;
        if (slot == slots + count)
            slots[count++] = (VkDescriptorSetLayoutBinding){binding->number, binding->kind,
                                                            binding->count, plan->stages, NULL};
        else if (slot->descriptorType != binding->kind) /* HLSL's texture and sampler */
            slot->descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = count, .pBindings = slots};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    must(device, vkCreateDescriptorSetLayout(device->handle, &info, NULL, &layout),
         "lay out the descriptors");
    return layout;
}

VkPipelineLayout create_layout(const struct device *device, const struct plan *plan)
{
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    LIST(VkDescriptorSetLayout) sets = {0};
    for (size_t i = 0; i < plan->bindings.count; i++) {
        uint32_t set = plan->bindings.at[i].set;
        if (set >= limits->maxBoundDescriptorSets)
            conclude(device->verification, VERDICT_UNSUPPORTED,
                     "the device lacks descriptor set %u", set);
        while (sets.count <= set)
            APPEND(device->verification, sets,
                   create_set_layout(device, plan, (uint32_t)sets.count));
    }
    VkPushConstantRange range = {plan->stages, 0, limits->maxPushConstantsSize};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = (uint32_t)sets.count,
        .pSetLayouts = sets.at, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    VkPipelineLayout layout = VK_NULL_HANDLE;
    must(device, vkCreatePipelineLayout(device->handle, &info, NULL, &layout),
         "make the pipeline layout");
    return layout;
}

static VkPipelineShaderStageCreateInfo load_stage(const struct device *device,
                                                  const struct module *module)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = module->word_count * sizeof(uint32_t),
                                     .pCode = module->words};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = model_flag(module->model),
                                             .pName = module->entry_name};
    must(device, vkCreateShaderModule(device->handle, &info, NULL, &stage.module), "load a module");
    return stage;
}

static bool belongs_to(const struct module *module, VkGraphicsPipelineLibraryFlagsEXT parts)
{
    bool wants_fragment = parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    return !parts || wants_fragment == (module->kind == SPVLTO_STAGE_FRAGMENT);
}

static VkPipelineVertexInputStateCreateInfo vertex_input(struct verification *verification,
                                                         const struct plan *plan)
{
    VkVertexInputBindingDescription *buffer =
        VERIFICATION_NEW(verification, VkVertexInputBindingDescription, 1);
    LIST(VkVertexInputAttributeDescription) attributes = {0};
    for (size_t i = 0; i < plan->attributes.count; i++) {
        const struct varying *input = &plan->attributes.at[i];
        VkVertexInputAttributeDescription attribute = {
            input->location, 0, wide_format(input->kind).vulkan, buffer->stride};
        buffer->stride += ATTRIBUTE_BYTES;
        APPEND(verification, attributes, attribute);
    }
    return (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1, buffer, (uint32_t)attributes.count, attributes.at};
}

VkPipeline compile(const struct device *device, const struct plan *plan, VkPipelineLayout layout,
                   const struct side *side, VkGraphicsPipelineLibraryFlagsEXT parts,
                   VkPipelineCreateFlags flags)
{
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    uint32_t stage_count = 0;
    for (size_t i = 0; i < side->stage_count; i++)
        if (belongs_to(&side->stages[i], parts))
            stages[stage_count++] = load_stage(device, &side->stages[i]);

    VkFormat formats[MAX_ATTACHMENTS] = {0};
    VkPipelineColorBlendAttachmentState blending[MAX_ATTACHMENTS] = {0};
    for (uint32_t i = 0; i < plan->attachment_count; i++) {
        if (plan->attachments[i].present)
            formats[i] = wide_format(plan->attachments[i].kind).vulkan;
        blending[i].colorWriteMask = plan->attachments[i].mask;
    }
    VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .viewMask = plan->view_mask,
        .colorAttachmentCount = plan->attachment_count, .pColorAttachmentFormats = formats,
        .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, &rendering, parts};
    VkPipelineVertexInputStateCreateInfo input = vertex_input(device->verification, plan);
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = parts ? (const void *)&library : &rendering,
        .flags = flags | (parts ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0),
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = plan->topology},
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                .patchControlPoints = plan->patch_size},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = plan->viewports, .scissorCount = plan->viewports},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .rasterizerDiscardEnable = plan->discards_primitives,
                .polygonMode = plan->polygon_mode, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = plan->samples,
                .alphaToCoverageEnable = plan->alpha_to_coverage},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
                .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = plan->attachment_count, .pAttachments = blending},
        .pDynamicState = &(
            VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                              .dynamicStateCount = 2, dynamic},
        .layout = layout,
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    must(device,
         vkCreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
         "compile the pipeline");
    return pipeline;
}
