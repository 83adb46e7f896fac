/* Buffers that the host can reach, and images with such a buffer behind them. */
#ifndef SPVLTO_VERIFY_DRAW_OBJECTS_H
#define SPVLTO_VERIFY_DRAW_OBJECTS_H

#include "verify/draw/device.h"
#include "verify/read/formats.h"

struct buffer {
    VkBuffer handle;
    size_t size;
    uint8_t *bytes;
};

struct buffer create_buffer(struct device *device, size_t size, VkBufferUsageFlags usage);

VkDeviceAddress address_of(const struct device *device, const struct buffer *buffer);

/* Memory whose address suits every use in ray tracing. */
struct aligned_buffer {
    VkDeviceAddress address;
    uint8_t *bytes;
};

struct aligned_buffer create_aligned_buffer(struct device *device, size_t size,
                                            VkBufferUsageFlags usage);

/*
 * An image stays in the general layout. The caller sets every field up to `aspects`: none has a
 * default.
 */
struct image {
    struct format format;
    VkImageViewType view_type;
    VkExtent3D extent;
    uint32_t layers, levels;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage;
    VkImageAspectFlags aspects;

    VkImage handle;
    VkImageView view;
    struct buffer texels; /* level after level */
};

/* Records the change of layout, so commands must have been begun. */
void create_image(struct device *device, struct image *image);

bool format_offers(const struct device *device, VkFormat format, VkFormatFeatureFlags features);

/* Every texel of a multisampled image gets the first one's value. */
void upload_image(const struct device *device, const struct image *image);

/* Copies one aspect of the first level. */
void download_image(const struct device *device, const struct image *image,
                    VkImageAspectFlags aspect, const struct buffer *to);

#endif
