/* What a device offers. Everything that the verifier knows of is enabled where it is offered. */
#ifndef SPVLTO_VERIFY_DRAW_FEATURES_H
#define SPVLTO_VERIFY_DRAW_FEATURES_H

#include <vulkan/vulkan.h>

#include "verify/read/module.h"

enum {
    MAX_EXTENSIONS = 32
};

struct features {
    VkPhysicalDeviceFeatures2 v10; /* the head of a chain through the rest */
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR workgroup_layout;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_tracing;
    VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR ray_maintenance;
#ifdef VK_KHR_ray_tracing_position_fetch
    VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR position_fetch;
#endif
#ifdef VK_KHR_compute_shader_derivatives
    VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR derivatives;
#endif
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR cooperative;
#ifdef VK_KHR_shader_quad_control
    VkPhysicalDeviceMaintenance5FeaturesKHR maintenance5;
    VkPhysicalDeviceShaderFloatControls2FeaturesKHR float_controls;
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence;
    VkPhysicalDeviceShaderQuadControlFeaturesKHR quad_control;
#endif
#ifdef VK_EXT_shader_replicated_composites
    VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT replicated;
#endif
    VkBool32 stencil_export, post_depth_coverage;
    const char *extensions[MAX_EXTENSIONS];
    uint32_t extension_count;
};

/* `features` must not move afterwards. Returns false if memory runs out. */
bool query_features(VkPhysicalDevice device, struct features *features);

/* Concludes the verification as unsupported if the module needs what the device or the tool lacks.
 */
void require_features(const struct features *features, const struct module *module);

#endif
