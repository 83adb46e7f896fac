#include "verify/draw/inputs.h"

enum {
    LOCATION_BYTES = 16
};

static VkFormat format_for(const struct device *device, const struct varying *attribute)
{
    if (attribute->width != 64)
        return wide_format(attribute->kind).vulkan;
    /* The 64-bit formats run unsigned, signed, float for each number of components. */
    uint32_t kind = attribute->kind == NUMBER_FLOAT ? 2 : attribute->kind == NUMBER_SIGNED;
    VkFormat format = (VkFormat)(VK_FORMAT_R64_UINT + 3 * (attribute->count - 1) + kind);
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device->physical, format, &properties);
    if (!(properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
        conclude(device->verification, VERDICT_UNSUPPORTED,
                 "the device lacks 64-bit vertex attributes");
    return format;
}

static bool has_location(const struct inputs *inputs, uint32_t location)
{
    for (size_t i = 0; i < inputs->attributes.count; i++)
        if (inputs->attributes.at[i].location == location)
            return true;
    return false;
}

struct inputs create_inputs(struct device *device, const struct plan *plan)
{
    struct inputs inputs = {.binding.stride = LOCATION_BYTES};
    for (size_t i = 0; i < plan->attributes.count; i++) {
        const struct varying *attribute = &plan->attributes.at[i];
        if (attribute->location >= device->properties.limits.maxVertexInputAttributes)
            conclude(device->verification, VERDICT_UNSUPPORTED,
                     "the device lacks vertex attribute %u", attribute->location);
        VkVertexInputAttributeDescription description = {attribute->location, 0,
                                                         format_for(device, attribute),
                                                         attribute->location * LOCATION_BYTES};
        if (!has_location(&inputs, attribute->location))
            APPEND(device->verification, inputs.attributes, description);
        if (description.offset + 2 * LOCATION_BYTES > inputs.binding.stride)
            inputs.binding.stride = description.offset + 2 * LOCATION_BYTES;
    }
    inputs.buffer = create_buffer(
        device, (size_t)inputs.binding.stride * (plan->vertex_count + MAX_FIRST_VERTEX),
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    return inputs;
}

void fill_inputs(const struct inputs *inputs, const struct plan *plan, struct random *random)
{
    for (size_t vertex = 0; vertex < inputs->buffer.size; vertex += inputs->binding.stride) {
        for (size_t i = 0; i < plan->attributes.count; i++) {
            const struct varying *attribute = &plan->attributes.at[i];
            uint32_t size = attribute->width == 64 ? 8 : 4;
            uint8_t *to = inputs->buffer.bytes + vertex +
                          (size_t)attribute->location * LOCATION_BYTES +
                          (size_t)(attribute->component % 4) * 4;
            const struct landmarks *landmarks = landmarks_of(
                plan->survey, &plan->original->stages[0], attribute->variable[2], NONE);
            for (uint32_t j = 0; j < attribute->count && j < 4; j++, to += size) {
                if (attribute->kind == NUMBER_FLOAT)
                    store_float(to, size, random_float_near(random, landmarks));
                else
                    store_integer(to, size, random_integer_near(random, landmarks));
            }
        }
    }
}
