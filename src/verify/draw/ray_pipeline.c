#include "verify/draw/ray_pipeline.h"

#include <string.h>

#include "verify/read/rays.h"

enum {
    HANDLE_BYTES = 32,   /* on every device */
    RECORD_BYTES = 4096, /* the least that maxShaderGroupStride may be */
    REGION_BYTES = (LONE_RECORD + 1) * RECORD_BYTES
};

enum region {
    REGION_GENERATION,
    REGION_MISS,
    REGION_HIT,
    REGION_CALLABLE,
    REGION_COUNT
};

static enum region region_of(const struct module *module)
{
    switch (module->model) {
    case SpvExecutionModelRayGenerationKHR:
        return REGION_GENERATION;
    case SpvExecutionModelMissKHR:
        return REGION_MISS;
    case SpvExecutionModelCallableKHR:
        return REGION_CALLABLE;
    default:
        return REGION_HIT;
    }
}

/* The ray generation region has only its last record. */
static size_t record_offset(const struct module *module, size_t record)
{
    return (size_t)region_of(module) * REGION_BYTES + record * RECORD_BYTES;
}

void create_binding_table(struct resources *resources)
{
    const struct module *lone = &resources->plan->original->stages[0];
    resources->binding_table =
        create_aligned_buffer(resources->device, (size_t)REGION_COUNT * REGION_BYTES,
                              VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    const uint32_t *type = find_shared_type(lone, SpvStorageClassShaderRecordBufferKHR);
    if (!type)
        return;
    struct buffer record = {.size = size_of_type(lone, type),
                            .bytes = resources->binding_table.bytes +
                                     record_offset(lone, LONE_RECORD) + HANDLE_BYTES};
    if (record.size > RECORD_BYTES - HANDLE_BYTES)
        conclude(lone->verification, VERDICT_UNSUPPORTED,
                 "the tool lacks shader records of %zu bytes", record.size);
    struct block block = {lone, type, .repeats = 1, .buffer = record};
    APPEND(lone->verification, resources->blocks, block);
}

/* The group of an any-hit or intersection stage also has the closest-hit partner. */
static VkRayTracingShaderGroupCreateInfoKHR group_of(const struct side *side, uint32_t index)
{
    VkRayTracingShaderGroupCreateInfoKHR group = {
        VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        VK_SHADER_UNUSED_KHR,
        VK_SHADER_UNUSED_KHR,
        VK_SHADER_UNUSED_KHR,
        VK_SHADER_UNUSED_KHR};
    uint32_t model = side->stages[index].model;
    if (region_of(&side->stages[index]) != REGION_HIT) {
        group.generalShader = index;
        return group;
    }
    group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    group.closestHitShader = index;
    while (side->stages[group.closestHitShader].model != SpvExecutionModelClosestHitKHR)
        group.closestHitShader++;
    if (model == SpvExecutionModelAnyHitKHR)
        group.anyHitShader = index;
    if (model == SpvExecutionModelIntersectionKHR) {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        group.intersectionShader = index;
    }
    return group;
}

static uint32_t recursion_depth(const struct device *device, const struct module *lone)
{
    if (region_of(lone) == REGION_GENERATION ||
        !find_shared_type(lone, SpvStorageClassRayPayloadKHR))
        return 1;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    query_properties(device, &limits);
    if (limits.maxRayRecursionDepth < 2)
        conclude(device->verification, VERDICT_UNSUPPORTED, "the device lacks recursive rays");
    return 2;
}

VkResult create_ray_pipeline(const struct resources *resources,
                             const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline)
{
    const struct device *device = resources->device;
    const struct side *side = resources->plan->original;
    uint32_t count = (uint32_t)side->stage_count;
    VkRayTracingShaderGroupCreateInfoKHR groups[MAX_STAGES];
    for (uint32_t i = 0; i < count; i++)
        groups[i] = group_of(side, i);
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = count,
        .pStages = stages,
        .groupCount = count,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = recursion_depth(device, &side->stages[0]),
        .layout = resources->layout};
    return DEVICE_FUNCTION(device, vkCreateRayTracingPipelinesKHR)(
        device->handle, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

/* A record that no group takes stays zero, which runs nothing. */
void record_rays(const struct resources *resources, VkPipeline pipeline)
{
    const struct device *device = resources->device;
    const struct side *side = resources->plan->original;
    const struct aligned_buffer *table = &resources->binding_table;
    for (uint32_t i = 0; i < side->stage_count; i++) {
        const struct module *module = &side->stages[i];
        uint8_t handle[HANDLE_BYTES];
        must(device,
             DEVICE_FUNCTION(device, vkGetRayTracingShaderGroupHandlesKHR)(
                 device->handle, pipeline, i, 1, sizeof handle, handle),
             "name a shader group");
        bool takes_last = i == 0 || region_of(module) == REGION_GENERATION;
        for (size_t record = 0; record <= LONE_RECORD; record++)
            if (takes_last == (record == LONE_RECORD))
                memcpy(table->bytes + record_offset(module, record), handle, sizeof handle);
    }

    VkStridedDeviceAddressRegionKHR regions[REGION_COUNT];
    for (size_t i = 0; i < REGION_COUNT; i++)
        regions[i] = (VkStridedDeviceAddressRegionKHR){table->address + i * REGION_BYTES,
                                                       RECORD_BYTES, REGION_BYTES};
    regions[REGION_GENERATION].deviceAddress += REGION_BYTES - RECORD_BYTES;
    regions[REGION_GENERATION].size = RECORD_BYTES;
    DEVICE_FUNCTION(device, vkCmdTraceRaysKHR)
    (device->commands, &regions[REGION_GENERATION], &regions[REGION_MISS], &regions[REGION_HIT],
     &regions[REGION_CALLABLE], LAUNCH_WIDTH, LAUNCH_HEIGHT, 1);
}
