#include "verify/draw/objects.h"

#include <string.h>

static VkDeviceMemory allocate(struct device *device, const VkMemoryRequirements *needs,
                               VkMemoryPropertyFlags properties, bool has_address)
{
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 has_address ? &flags : NULL, .allocationSize = needs->size};
    while (info.memoryTypeIndex + 1 < device->memory.memoryTypeCount &&
           (!(needs->memoryTypeBits >> info.memoryTypeIndex & 1) ||
            (~device->memory.memoryTypes[info.memoryTypeIndex].propertyFlags & properties)))
        info.memoryTypeIndex++;
    VkDeviceMemory *memory = &own(device, VK_OBJECT_TYPE_DEVICE_MEMORY)->memory;
    must(device, vkAllocateMemory(device->handle, &info, NULL, memory), "allocate memory");
    return *memory;
}

struct buffer create_buffer(struct device *device, size_t size, VkBufferUsageFlags usage)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkBuffer *handle = &own(device, VK_OBJECT_TYPE_BUFFER)->buffer;
    must(device, vkCreateBuffer(device->handle, &info, NULL, handle), "make a buffer");

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, *handle, &needs);
    VkDeviceMemory memory = allocate(
        device, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    void *bytes = NULL;
    must(device, vkBindBufferMemory(device->handle, *handle, memory, 0), "bind a buffer");
    must(device, vkMapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &bytes), "map a buffer");
    return (struct buffer){*handle, size, memset(bytes, 0, size)};
}

VkDeviceAddress address_of(const struct device *device, const struct buffer *buffer)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer->handle};
    return vkGetBufferDeviceAddress(device->handle, &info);
}

struct aligned_buffer create_aligned_buffer(struct device *device, size_t size,
                                            VkBufferUsageFlags usage)
{
    const size_t alignment = 256;
    struct buffer buffer =
        create_buffer(device, size + alignment, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkDeviceAddress address = address_of(device, &buffer);
    size_t skipped = (size_t)(-address % alignment);
    return (struct aligned_buffer){address + skipped, buffer.bytes + skipped};
}

bool format_offers(const struct device *device, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device->physical, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

static VkExtent3D level_extent(const struct image *image, uint32_t level)
{
    const VkExtent3D *full = &image->extent;
    return (VkExtent3D){(full->width - 1) / (1U << level) + 1,
                        (full->height - 1) / (1U << level) + 1,
                        (full->depth - 1) / (1U << level) + 1};
}

static size_t level_offset(const struct image *image, uint32_t level)
{
    size_t texels = 0;
    for (uint32_t i = 0; i < level; i++) {
        VkExtent3D extent = level_extent(image, i);
        texels += (size_t)extent.width * extent.height * extent.depth * image->layers;
    }
    return texels * image->format.channels * image->format.channel_bytes;
}

static VkImageSubresourceRange whole_range(const struct image *image)
{
    return (VkImageSubresourceRange){image->aspects, 0, image->levels, 0, image->layers};
}

static VkImageCreateInfo describe(const struct image *image)
{
    VkImageViewType view = image->view_type;
    bool is_line = view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    bool is_cube = view == VK_IMAGE_VIEW_TYPE_CUBE || view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    return (VkImageCreateInfo){
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_line                         ? VK_IMAGE_TYPE_1D
                     : view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                     : VK_IMAGE_TYPE_2D,
        .format = image->format.vulkan,
        .extent = image->extent,
        .mipLevels = image->levels,
        .arrayLayers = image->layers,
        .samples = image->samples,
        .usage = image->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

void create_image(struct device *device, struct image *image)
{
    VkImageCreateInfo info = describe(image);
    VkImageFormatProperties limits;
    if (vkGetPhysicalDeviceImageFormatProperties(device->physical, info.format, info.imageType,
                                                 info.tiling, info.usage, info.flags, &limits) ||
        !(limits.sampleCounts & info.samples))
        conclude(device->verification, VERDICT_UNSUPPORTED,
                 "the device lacks images of format %d with %d samples", info.format, info.samples);
    VkImage *handle = &own(device, VK_OBJECT_TYPE_IMAGE)->image;
    must(device, vkCreateImage(device->handle, &info, NULL, handle), "make an image");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, *handle, &needs);
    must(device, vkBindImageMemory(device->handle, *handle, allocate(device, &needs, 0, false), 0),
         "bind an image");

    VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = *handle,
                                       .viewType = image->view_type, .format = info.format,
                                       .subresourceRange = whole_range(image)};
    VkImageView *view = &own(device, VK_OBJECT_TYPE_IMAGE_VIEW)->image_view;
    must(device, vkCreateImageView(device->handle, &view_info, NULL, view), "make an image view");
    image->handle = *handle;
    image->view = *view;
    image->texels =
        create_buffer(device, level_offset(image, image->levels),
                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);

    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask =
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = *handle,
                                    .subresourceRange = whole_range(image)};
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy region(const struct image *image, VkImageAspectFlags aspect,
                                uint32_t level)
{
    return (VkBufferImageCopy){.bufferOffset = level_offset(image, level),
                               .imageSubresource = {aspect, level, 0, image->layers},
                               .imageExtent = level_extent(image, level)};
}

void upload_image(const struct device *device, const struct image *image)
{
    if (image->samples != VK_SAMPLE_COUNT_1_BIT) {
        VkClearColorValue colour;
        VkImageSubresourceRange range = whole_range(image);
        memcpy(&colour, image->texels.bytes, sizeof colour);
        vkCmdClearColorImage(device->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, &colour, 1,
                             &range);
        return;
    }
    for (uint32_t level = 0; level < image->levels; level++) {
        VkBufferImageCopy copy = region(image, image->aspects, level);
        vkCmdCopyBufferToImage(device->commands, image->texels.handle, image->handle,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
}

void download_image(const struct device *device, const struct image *image,
                    VkImageAspectFlags aspect, const struct buffer *to)
{
    VkBufferImageCopy copy = region(image, aspect, 0);
    vkCmdCopyImageToBuffer(device->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, to->handle, 1,
                           &copy);
}
