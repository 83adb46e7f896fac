/* An open Vulkan device. It serves any number of verifications, one at a time. */
#ifndef SPVLTO_VERIFY_DRAW_DEVICE_H
#define SPVLTO_VERIFY_DRAW_DEVICE_H

#include "verify/draw/features.h"

/* An object that the current verification has made. */
struct owned {
    VkObjectType type;
    union {
        VkDeviceMemory memory;
        VkBuffer buffer;
        VkBufferView buffer_view;
        VkImage image;
        VkImageView image_view;
        VkSampler sampler;
        VkDescriptorSetLayout set_layout;
        VkDescriptorPool pool;
        VkPipelineLayout layout;
        VkRenderPass render_pass;
        VkFramebuffer framebuffer;
        VkShaderModule shader;
        VkPipeline pipeline;
        VkAccelerationStructureKHR structure;
    };
    struct owned *older;
};

struct device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    struct features features;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    PFN_vkCmdDrawMeshTasksEXT draw_mesh_tasks;
    PFN_vkCmdBindTransformFeedbackBuffersEXT bind_feedback;
    PFN_vkCmdBeginTransformFeedbackEXT begin_feedback;
    PFN_vkCmdEndTransformFeedbackEXT end_feedback;

    struct verification *verification; /* the current one */
    struct owned *owned;
};

/* An extension's function, which the loader does not export. */
#define DEVICE_FUNCTION(device, name) ((PFN_##name)vkGetDeviceProcAddr((device)->handle, #name))

/*
 * Opens the first device whose name contains `wanted`, or with NULL a software device if there is
 * one, else the first. On failure, returns NULL with the cause and the devices that exist in `why`.
 */
struct device *device_open(const char *wanted, struct text *why);
const char *device_name(const struct device *device);
void device_close(struct device *device);

/* Fills a struct that extends VkPhysicalDeviceProperties2. */
void query_properties(const struct device *device, void *properties);

/* Destroys what a verification made. Call it after each one, before its storage is freed. */
void device_clean_up(struct device *device);

/* A place for the handle of a new object, which device_clean_up() will destroy. */
struct owned *own(struct device *device, VkObjectType type);

/* Concludes the verification as unsupported unless the call succeeded. */
void must(const struct device *device, VkResult result, const char *what);

void begin_commands(const struct device *device);

/* Makes all earlier commands' writes visible to all later ones, and to the host. */
void full_barrier(const struct device *device);

/* Submits the commands, and waits for them. */
VkResult run_commands(const struct device *device);

#endif
