#include "verify/draw/device.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 16,
    MAX_QUEUE_FAMILIES = 16
};

static bool choose_device(struct device *device, const char *wanted, struct text *why)
{
    VkPhysicalDevice all[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(device->instance, &count, all) < 0)
        count = 0;
    struct text names = {0};
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        text_printf(&names, "%s\"%s\"", i ? ", " : "", properties.deviceName);
        bool fits = wanted
                        ? !device->physical && strstr(properties.deviceName, wanted)
                        : !device->physical || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        if (fits && properties.apiVersion >= VK_API_VERSION_1_3) {
            device->physical = all[i];
            device->properties = properties;
        }
    }
    if (!device->physical)
        text_printf(why, "no Vulkan 1.3 device%s; found %s", wanted ? " has that name" : "",
                    names.bytes ? names.bytes : "none: install Mesa's lavapipe");
    text_free(&names);
    return device->physical;
}

static uint32_t graphics_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    uint32_t family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        family++;
    return family;
}

static VkResult create_device(struct device *device)
{
    if (!query_features(device->physical, &device->features))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = graphics_family(device->physical),
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               &device->features.v10,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = device->features.extension_count,
                               .ppEnabledExtensionNames = device->features.extensions};
    VkResult result = vkCreateDevice(device->physical, &info, NULL, &device->handle);
    if (result != VK_SUCCESS)
        return result;
    vkGetDeviceQueue(device->handle, queue.queueFamilyIndex, 0, &device->queue);
    vkGetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    device->draw_mesh_tasks = DEVICE_FUNCTION(device, vkCmdDrawMeshTasksEXT);
    device->bind_feedback = DEVICE_FUNCTION(device, vkCmdBindTransformFeedbackBuffersEXT);
    device->begin_feedback = DEVICE_FUNCTION(device, vkCmdBeginTransformFeedbackEXT);
    device->end_feedback = DEVICE_FUNCTION(device, vkCmdEndTransformFeedbackEXT);

    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = queue.queueFamilyIndex};
    result = vkCreateCommandPool(device->handle, &pool, NULL, &device->command_pool);
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device->command_pool,
                                            .commandBufferCount = 1};
    return result == VK_SUCCESS
               ? vkAllocateCommandBuffers(device->handle, &commands, &device->commands)
               : result;
}

static bool start(struct device *device, const char *wanted, struct text *why)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "spvlto-verify",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkResult result = vkCreateInstance(&info, NULL, &device->instance);
    if (result != VK_SUCCESS) {
        device->instance = VK_NULL_HANDLE;
        text_printf(why, "no Vulkan driver starts (error %d); install Mesa's lavapipe", result);
        return false;
    }
    if (!choose_device(device, wanted, why))
        return false;
    result = create_device(device);
    if (result != VK_SUCCESS)
        text_printf(why, "\"%s\" does not open (error %d)", device_name(device), result);
    return result == VK_SUCCESS;
}

struct device *device_open(const char *wanted, struct text *why)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        text_printf(why, "out of memory");
    else if (start(device, wanted, why))
        return device;
    device_close(device);
    return NULL;
}

const char *device_name(const struct device *device)
{
    return device->properties.deviceName;
}

void query_properties(const struct device *device, void *properties)
{
    VkPhysicalDeviceProperties2 head = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        .pNext = properties};
    vkGetPhysicalDeviceProperties2(device->physical, &head);
}

void device_close(struct device *device)
{
    if (!device)
        return;
    if (device->handle) {
        vkDestroyCommandPool(device->handle, device->command_pool, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    vkDestroyInstance(device->instance, NULL);
    free(device);
}

struct owned *own(struct device *device, VkObjectType type)
{
    struct owned *owned = VERIFICATION_NEW(device->verification, struct owned, 1);
    owned->type = type;
    owned->older = device->owned;
    return device->owned = owned;
}

static void destroy(const struct device *owner, const struct owned *owned)
{
    VkDevice device = owner->handle;
    switch (owned->type) {
    case VK_OBJECT_TYPE_DEVICE_MEMORY:
        vkFreeMemory(device, owned->memory, NULL);
        break;
    case VK_OBJECT_TYPE_BUFFER:
        vkDestroyBuffer(device, owned->buffer, NULL);
        break;
    case VK_OBJECT_TYPE_BUFFER_VIEW:
        vkDestroyBufferView(device, owned->buffer_view, NULL);
        break;
    case VK_OBJECT_TYPE_IMAGE:
        vkDestroyImage(device, owned->image, NULL);
        break;
    case VK_OBJECT_TYPE_IMAGE_VIEW:
        vkDestroyImageView(device, owned->image_view, NULL);
        break;
    case VK_OBJECT_TYPE_SAMPLER:
        vkDestroySampler(device, owned->sampler, NULL);
        break;
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT:
        vkDestroyDescriptorSetLayout(device, owned->set_layout, NULL);
        break;
    case VK_OBJECT_TYPE_DESCRIPTOR_POOL:
        vkDestroyDescriptorPool(device, owned->pool, NULL);
        break;
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT:
        vkDestroyPipelineLayout(device, owned->layout, NULL);
        break;
    case VK_OBJECT_TYPE_RENDER_PASS:
        vkDestroyRenderPass(device, owned->render_pass, NULL);
        break;
    case VK_OBJECT_TYPE_FRAMEBUFFER:
        vkDestroyFramebuffer(device, owned->framebuffer, NULL);
        break;
    case VK_OBJECT_TYPE_SHADER_MODULE:
        vkDestroyShaderModule(device, owned->shader, NULL);
        break;
    case VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR:
        DEVICE_FUNCTION(owner, vkDestroyAccelerationStructureKHR)(device, owned->structure, NULL);
        break;
    default:
        vkDestroyPipeline(device, owned->pipeline, NULL);
    }
}

void device_clean_up(struct device *device)
{
    vkResetCommandPool(device->handle, device->command_pool, 0);
    for (; device->owned; device->owned = device->owned->older)
        destroy(device, device->owned);
}

void must(const struct device *device, VkResult result, const char *what)
{
    if (result != VK_SUCCESS)
        conclude(device->verification, VERDICT_UNSUPPORTED, "the device cannot %s (error %d)", what,
                 result);
}

void begin_commands(const struct device *device)
{
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    must(device, vkResetCommandPool(device->handle, device->command_pool, 0), "reset commands");
    must(device, vkBeginCommandBuffer(device->commands, &info), "record commands");
}

void full_barrier(const struct device *device)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                   VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

VkResult run_commands(const struct device *device)
{
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &device->commands};
    VkResult result = vkEndCommandBuffer(device->commands);
    if (result == VK_SUCCESS)
        result = vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE);
    return result == VK_SUCCESS ? vkQueueWaitIdle(device->queue) : result;
}
