#include "verify/draw/features.h"

#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(struct features, member)
#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

/* An extension with no feature struct has type 0, and `at` is then a flag, or 0 for nothing. */
static const struct {
    const char *extension;
    size_t at;
    VkStructureType type;
} parts[] = {
    {NULL, AT(v11), TYPE(VULKAN_1_1_FEATURES)},
    {NULL, AT(v12), TYPE(VULKAN_1_2_FEATURES)},
    {NULL, AT(v13), TYPE(VULKAN_1_3_FEATURES)},
    {"VK_EXT_mesh_shader", AT(mesh), TYPE(MESH_SHADER_FEATURES_EXT)},
    {"VK_EXT_transform_feedback", AT(feedback), TYPE(TRANSFORM_FEEDBACK_FEATURES_EXT)},
    {"VK_EXT_robustness2", AT(robustness), TYPE(ROBUSTNESS_2_FEATURES_EXT)},
    {"VK_EXT_fragment_shader_interlock", AT(interlock),
     TYPE(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_KHR_fragment_shader_barycentric", AT(barycentric),
     TYPE(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_EXT_shader_atomic_float", AT(atomic_float), TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_KHR_shader_clock", AT(clock), TYPE(SHADER_CLOCK_FEATURES_KHR)},
    {"VK_KHR_cooperative_matrix", AT(cooperative), TYPE(COOPERATIVE_MATRIX_FEATURES_KHR)},
    {"VK_EXT_shader_atomic_float2", AT(atomic_float2), TYPE(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    {"VK_KHR_workgroup_memory_explicit_layout", AT(workgroup_layout),
     TYPE(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_KHR_deferred_host_operations", 0, 0},
    {"VK_KHR_acceleration_structure", AT(acceleration), TYPE(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_ray_query", AT(ray_query), TYPE(RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_pipeline", AT(ray_tracing), TYPE(RAY_TRACING_PIPELINE_FEATURES_KHR)},
    {"VK_KHR_ray_tracing_maintenance1", AT(ray_maintenance),
     TYPE(RAY_TRACING_MAINTENANCE_1_FEATURES_KHR)},
#ifdef VK_KHR_ray_tracing_position_fetch
    {"VK_KHR_ray_tracing_position_fetch", AT(position_fetch),
     TYPE(RAY_TRACING_POSITION_FETCH_FEATURES_KHR)},
#endif
#ifdef VK_KHR_compute_shader_derivatives
    {"VK_KHR_compute_shader_derivatives", AT(derivatives),
     TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR)},
#endif
#ifdef VK_KHR_shader_quad_control
    {"VK_KHR_maintenance5", AT(maintenance5), TYPE(MAINTENANCE_5_FEATURES_KHR)},
    {"VK_KHR_shader_float_controls2", AT(float_controls),
     TYPE(SHADER_FLOAT_CONTROLS_2_FEATURES_KHR)},
    {"VK_KHR_shader_maximal_reconvergence", AT(reconvergence),
     TYPE(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR)},
    {"VK_KHR_shader_quad_control", AT(quad_control), TYPE(SHADER_QUAD_CONTROL_FEATURES_KHR)},
#endif
#ifdef VK_EXT_shader_replicated_composites
    {"VK_EXT_shader_replicated_composites", AT(replicated),
     TYPE(SHADER_REPLICATED_COMPOSITES_FEATURES_EXT)},
#endif
    {"VK_EXT_shader_stencil_export", AT(stencil_export), 0},
    {"VK_EXT_post_depth_coverage", AT(post_depth_coverage), 0},
    {"VK_EXT_shader_viewport_index_layer", 0, 0},
    {"VK_KHR_shader_relaxed_extended_instruction", 0, 0},
};

#define NEEDS(capability, feature)                                                                 \
    {                                                                                              \
        SpvCapability##capability, #capability, AT(feature)                                        \
    }

/* The capabilities that Vulkan 1.3 leaves optional. */
static const struct {
    uint32_t capability;
    const char *name;
    size_t at;
} optional[] = {
    NEEDS(Geometry, v10.features.geometryShader),
    NEEDS(Tessellation, v10.features.tessellationShader),
    NEEDS(Float64, v10.features.shaderFloat64),
    NEEDS(Int64, v10.features.shaderInt64),
    NEEDS(Int16, v10.features.shaderInt16),
    NEEDS(ClipDistance, v10.features.shaderClipDistance),
    NEEDS(CullDistance, v10.features.shaderCullDistance),
    NEEDS(SampleRateShading, v10.features.sampleRateShading),
    NEEDS(SparseResidency, v10.features.shaderResourceResidency),
    NEEDS(MinLod, v10.features.shaderResourceMinLod),
    NEEDS(MultiViewport, v10.features.multiViewport),
    NEEDS(StorageImageMultisample, v10.features.shaderStorageImageMultisample),
    NEEDS(StorageInputOutput16, v11.storageInputOutput16),
    NEEDS(StorageBuffer16BitAccess, v11.storageBuffer16BitAccess),
    NEEDS(MultiView, v11.multiview),
    NEEDS(VariablePointers, v11.variablePointers),
    NEEDS(VariablePointersStorageBuffer, v11.variablePointersStorageBuffer),
    NEEDS(Float16, v12.shaderFloat16),
    NEEDS(Int8, v12.shaderInt8),
    NEEDS(Int64Atomics, v12.shaderBufferInt64Atomics),
    NEEDS(RuntimeDescriptorArray, v12.runtimeDescriptorArray),
    NEEDS(ShaderLayer, v12.shaderOutputLayer),
    NEEDS(ShaderViewportIndex, v12.shaderOutputViewportIndex),
    NEEDS(MeshShadingEXT, mesh.meshShader),
    NEEDS(TransformFeedback, feedback.transformFeedback),
    NEEDS(GeometryStreams, feedback.geometryStreams),
    NEEDS(FragmentShaderPixelInterlockEXT, interlock.fragmentShaderPixelInterlock),
    NEEDS(FragmentShaderSampleInterlockEXT, interlock.fragmentShaderSampleInterlock),
    NEEDS(FragmentBarycentricKHR, barycentric.fragmentShaderBarycentric),
    NEEDS(AtomicFloat32AddEXT, atomic_float.shaderBufferFloat32AtomicAdd),
    NEEDS(ShaderClockKHR, clock.shaderSubgroupClock),
    NEEDS(CooperativeMatrixKHR, cooperative.cooperativeMatrix),
    NEEDS(AtomicFloat32MinMaxEXT, atomic_float2.shaderBufferFloat32AtomicMinMax),
    NEEDS(WorkgroupMemoryExplicitLayoutKHR, workgroup_layout.workgroupMemoryExplicitLayout),
    NEEDS(RayQueryKHR, ray_query.rayQuery),
    NEEDS(RayTracingKHR, ray_tracing.rayTracingPipeline),
    NEEDS(RayCullMaskKHR, ray_maintenance.rayTracingMaintenance1),
    NEEDS(StencilExportEXT, stencil_export),
    NEEDS(SampleMaskPostDepthCoverage, post_depth_coverage),
};

enum {
    CAPABILITY_TENSORS = 4174,
    CAPABILITY_ABORT = 5120,
    CAPABILITY_DESCRIPTOR_HEAP = 5128
};

/* These need objects or state that the verifier does not set up. */
static const struct {
    uint32_t capability;
    const char *what;
} beyond_the_tool[] = {
    {SpvCapabilityRayTracingNV, "NVIDIA's ray tracing"},
    {SpvCapabilityRayTracingMotionBlurNV, "motion blur"},
    {SpvCapabilityShaderInvocationReorderNV, "invocation reordering"},
    {SpvCapabilityFragmentShadingRateKHR, "variable shading rates"},
    {SpvCapabilityFragmentDensityEXT, "fragment density maps"},
    {SpvCapabilityFragmentFullyCoveredEXT, "conservative rasterization"},
    {CAPABILITY_TENSORS, "tensors"},
    {CAPABILITY_ABORT, "shader aborts"},
    {CAPABILITY_DESCRIPTOR_HEAP, "descriptor heaps"},
};

static bool is_offered(const VkExtensionProperties *offered, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(offered[i].extensionName, name) == 0)
            return true;
    return false;
}

bool query_features(VkPhysicalDevice device, struct features *features)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count + 1, sizeof *offered);
    if (!offered)
        return false;
    vkEnumerateDeviceExtensionProperties(device, NULL, &count, offered);

    *features = (struct features){.v10.sType = TYPE(FEATURES_2)};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        char *part = (char *)features + parts[i].at;
        if (parts[i].extension && !is_offered(offered, count, parts[i].extension))
            continue;
        if (parts[i].extension)
            features->extensions[features->extension_count++] = parts[i].extension;
        if (parts[i].type) {
            VkBaseOutStructure link = {parts[i].type, features->v10.pNext};
            features->v10.pNext = memcpy(part, &link, sizeof link);
        } else if (parts[i].at) {
            memcpy(part, &(VkBool32){VK_TRUE}, sizeof(VkBool32));
        }
    }
    free(offered);
    vkGetPhysicalDeviceFeatures2(device, &features->v10);
    features->mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
    return true;
}

void require_features(const struct features *features, const struct module *module)
{
    for (size_t i = 0; i < sizeof beyond_the_tool / sizeof *beyond_the_tool; i++)
        if (has_capability(module, beyond_the_tool[i].capability))
            conclude(module->verification, VERDICT_UNSUPPORTED, "the tool lacks %s",
                     beyond_the_tool[i].what);
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++) {
        VkBool32 offered = VK_FALSE;
        memcpy(&offered, (const char *)features + optional[i].at, sizeof offered);
        if (!offered && has_capability(module, optional[i].capability))
            conclude(module->verification, VERDICT_UNSUPPORTED, "the device lacks capability %s",
                     optional[i].name);
    }
}
