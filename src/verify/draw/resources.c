#include "verify/draw/resources.h"

#include "verify/draw/descriptors.h"
#include "verify/draw/ray_pipeline.h"

static void create_layout(struct resources *resources)
{
    struct device *device = resources->device;
    const struct plan *plan = resources->plan;
    uint32_t count = (uint32_t)plan->bindings.count + 1;
    VkDescriptorSetLayoutBinding *slots =
        VERIFICATION_NEW(device->verification, VkDescriptorSetLayoutBinding, count);
    VkDescriptorPoolSize *sizes =
        VERIFICATION_NEW(device->verification, VkDescriptorPoolSize, count);
    struct binding controls = {.kind = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                               .count = 1,
                               .stages = model_flag(last_geometry_stage(plan->original)->model)};
    for (uint32_t i = 0; i < count; i++) {
        const struct binding *binding = i + 1 < count ? &plan->bindings.at[i] : &controls;
        slots[i] =
            (VkDescriptorSetLayoutBinding){i, binding->kind, binding->count, binding->stages, NULL};
        sizes[i] = (VkDescriptorPoolSize){binding->kind, binding->count};
    }
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = count, .pBindings = slots};
    VkDescriptorSetLayout *set_layout =
        &own(device, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT)->set_layout;
    must(device, vkCreateDescriptorSetLayout(device->handle, &set_info, NULL, set_layout),
         "lay out the descriptors");

    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = 1, .poolSizeCount = count,
                                            .pPoolSizes = sizes};
    VkDescriptorPool *pool = &own(device, VK_OBJECT_TYPE_DESCRIPTOR_POOL)->pool;
    must(device, vkCreateDescriptorPool(device->handle, &pool_info, NULL, pool),
         "hold the descriptors");
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                              *pool, 1, set_layout};
    must(device, vkAllocateDescriptorSets(device->handle, &allocation, &resources->set),
         "hold the descriptors");

    VkPushConstantRange range = {plan->stages, 0, device->properties.limits.maxPushConstantsSize};
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1, .pSetLayouts = set_layout,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    VkPipelineLayout *layout = &own(device, VK_OBJECT_TYPE_PIPELINE_LAYOUT)->layout;
    must(device, vkCreatePipelineLayout(device->handle, &info, NULL, layout),
         "make the pipeline layout");
    resources->layout = *layout;
}

/* The stages' blocks overlap in one range. The first stage is filled last, and wins. */
static void add_push_constants(struct resources *resources)
{
    struct verification *verification = resources->device->verification;
    const struct side *side = resources->plan->original;
    uint32_t limit = resources->device->properties.limits.maxPushConstantsSize;
    struct buffer range = {.size = limit, .bytes = VERIFICATION_NEW(verification, uint8_t, limit)};
    for (size_t i = side->stage_count; i-- > 0;) {
        const struct module *module = &side->stages[i];
        for (size_t j = 0; j < module->variables.count; j++) {
            if (module->variables.at[j][3] != SpvStorageClassPushConstant)
                continue;
            struct block block = {module, pointee_of(module, module->variables.at[j]), 1, 0, range};
            if (size_of_type(module, block.type) > limit)
                conclude(verification, VERDICT_UNSUPPORTED,
                         "the device lacks push constants beyond %u bytes", limit);
            APPEND(verification, resources->blocks, block);
            resources->push_constants = range;
        }
    }
}

void create_resources(struct resources *resources, struct observer *observer)
{
    resources->heap.device = resources->device;
    create_layout(resources);
    create_descriptors(resources, observer);
    add_push_constants(resources);
    if (resources->plan->bind_point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
        create_binding_table(resources);

    /* Fills everything once, to find which blocks the buffer references point to. */
    struct random random = random_start(0, 0);
    fill_resources(resources, &random);
    for (size_t i = 0; i < resources->heap.blocks.count; i++) {
        const struct block *block = &resources->heap.blocks.at[i];
        observe(observer, (struct observation){.buffer = block->buffer, word_format},
                "buffer reference \"%s\"", name_of(block->module, block->type[1]));
    }
}

void fill_resources(struct resources *resources, struct random *random)
{
    for (size_t i = 0; i < resources->blocks.count; i++)
        fill_block(random, resources->plan->survey, &resources->heap, resources->blocks.at[i]);
    for (size_t i = 0; i < resources->heap.blocks.count; i++)
        fill_block(random, resources->plan->survey, &resources->heap, resources->heap.blocks.at[i]);
    for (size_t i = 0; i < resources->images.count; i++)
        fill_texels(random, &resources->images.at[i].format, &resources->images.at[i].texels);
    for (size_t i = 0; i < resources->texel_buffers.count; i++)
        fill_texels(random, &resources->texel_buffers.at[i].format,
                    &resources->texel_buffers.at[i].buffer);
}

void upload_resources(const struct resources *resources)
{
    for (size_t i = 0; i < resources->images.count; i++)
        upload_image(resources->device, &resources->images.at[i]);
}

void bind_resources(const struct resources *resources)
{
    VkCommandBuffer commands = resources->device->commands;
    vkCmdBindDescriptorSets(commands, resources->plan->bind_point, resources->layout, 0, 1,
                            &resources->set, 0, NULL);
    if (resources->push_constants.size)
        vkCmdPushConstants(commands, resources->layout, resources->plan->stages, 0,
                           (uint32_t)resources->push_constants.size,
                           resources->push_constants.bytes);
}

void download_resources(const struct resources *resources)
{
    for (size_t i = 0; i < resources->images.count; i++) {
        const struct image *image = &resources->images.at[i];
        if ((image->usage & VK_IMAGE_USAGE_STORAGE_BIT) && image->samples == VK_SAMPLE_COUNT_1_BIT)
            download_image(resources->device, image, image->aspects, &image->texels);
    }
}
