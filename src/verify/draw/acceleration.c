#include "verify/draw/acceleration.h"

#include <string.h>

enum {
    FACES = 6, /* of an octahedron's eight */
    TRIANGLES = 2 * FACES
};

static VkDeviceOrHostAddressConstKHR upload(struct device *device, const void *bytes, size_t size)
{
    struct aligned_buffer buffer = create_aligned_buffer(
        device, size, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    memcpy(buffer.bytes, bytes, size);
    return (VkDeviceOrHostAddressConstKHR){buffer.address};
}

static VkAccelerationStructureKHR build(struct device *device, VkGeometryTypeKHR type,
                                        VkAccelerationStructureGeometryDataKHR data, uint32_t count)
{
    VkAccelerationStructureGeometryKHR geometry = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = type, data,
        VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1, .pGeometries = &geometry};
#ifdef VK_KHR_ray_tracing_position_fetch
    if (device->features.position_fetch.rayTracingPositionFetch)
        info.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_KHR;
#endif
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    DEVICE_FUNCTION(device, vkGetAccelerationStructureBuildSizesKHR)
    (device->handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);

    struct buffer storage = create_buffer(device, sizes.accelerationStructureSize,
                                          VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                              VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkAccelerationStructureCreateInfoKHR creation = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, .buffer = storage.handle,
        .size = storage.size, .type = info.type};
    VkAccelerationStructureKHR *handle =
        &own(device, VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR)->structure;
    must(device,
         DEVICE_FUNCTION(device, vkCreateAccelerationStructureKHR)(device->handle, &creation, NULL,
                                                                   handle),
         "make an acceleration structure");

    info.dstAccelerationStructure = *handle;
    info.scratchData.deviceAddress =
        create_aligned_buffer(device, sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
            .address;
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = count};
    DEVICE_FUNCTION(device, vkCmdBuildAccelerationStructuresKHR)
    (device->commands, 1, &info, &range);
    full_barrier(device);
    return *handle;
}

static VkAccelerationStructureKHR build_shells(struct device *device)
{
    float corners[TRIANGLES][3][3] = {0};
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        float radius = i < FACES ? 3 : 5;
        for (uint32_t axis = 0; axis < 3; axis++)
            corners[i][axis][axis] = (i % FACES >> axis & 1) ? -radius : radius;
    }
    VkAccelerationStructureGeometryDataKHR data = {
        .triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                      .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                      .vertexData = upload(device, corners, sizeof corners),
                      .vertexStride = sizeof corners[0][0], .maxVertex = 3 * TRIANGLES - 1,
                      .indexType = VK_INDEX_TYPE_NONE_KHR}};
    return build(device, VK_GEOMETRY_TYPE_TRIANGLES_KHR, data, TRIANGLES);
}

static VkAccelerationStructureKHR build_box(struct device *device)
{
    const VkAabbPositionsKHR box = {-5, -5, -5, 5, 5, 5};
    VkAccelerationStructureGeometryDataKHR data = {
        .aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                  .data = upload(device, &box, sizeof box), .stride = sizeof box}};
    return build(device, VK_GEOMETRY_TYPE_AABBS_KHR, data, 1);
}

/* With subgroups of fewer than 8 invocations, lavapipe crashes while it builds a structure. */
static void require_builder(const struct device *device)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    query_properties(device, &subgroups);
    if (!device->features.acceleration.accelerationStructure)
        conclude(device->verification, VERDICT_UNSUPPORTED,
                 "the device lacks acceleration structures");
    if (device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && subgroups.subgroupSize < 8)
        conclude(device->verification, VERDICT_UNSUPPORTED,
                 "the device lacks acceleration structures without LP_NATIVE_VECTOR_WIDTH=256");
}

/* The instance is slightly askew, so that object space differs from world space. */
VkAccelerationStructureKHR create_ray_scene(struct device *device, bool as_box)
{
    require_builder(device);
    VkAccelerationStructureDeviceAddressInfoKHR contents = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = as_box ? build_box(device) : build_shells(device)};
    VkAccelerationStructureInstanceKHR instance = {
        {{{1.1F, 0.1F, 0, 0.2F}, {0, 0.9F, 0.2F, 0.1F}, {-0.1F, 0, 1, 0.3F}}},
        .instanceCustomIndex = 1,
        .mask = 0xFF,
        .accelerationStructureReference = DEVICE_FUNCTION(
            device, vkGetAccelerationStructureDeviceAddressKHR)(device->handle, &contents)};
    VkAccelerationStructureGeometryDataKHR data = {
        .instances = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                      .data = upload(device, &instance, sizeof instance)}};
    return build(device, VK_GEOMETRY_TYPE_INSTANCES_KHR, data, 1);
}
