#include "verify/draw/descriptors.h"

#include "verify/draw/acceleration.h"

enum {
    DISTINCT_ELEMENTS = 4, /* a longer array repeats its objects */
    TEXTURE_SIZE = 16,
    TEXTURE_LAYERS = 4,
    BUFFER_TEXELS = 256,
    SPARE_BYTES = 1 << 16 /* past the end of a storage buffer that can be written */
};

struct descriptor {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texel_buffer;
    struct observation contents;
};

static const struct format depth_format = {VK_FORMAT_D16_UNORM, ENCODING_NORMALIZED, 1, 2};

/* The most that any declaration of the binding needs. */
static size_t block_size(const struct plan *plan, uint32_t index)
{
    size_t largest = 0;
    for (size_t i = 0; i < plan->original->stage_count; i++) {
        const struct module *module = &plan->original->stages[i];
        for (size_t j = 0; j < module->variables.count; j++) {
            const uint32_t *variable = module->variables.at[j];
            if (find_binding(&plan->bindings, module, variable) != index)
                continue;
            size_t size = size_of_type(module, strip_arrays(module, pointee_of(module, variable)));
            largest = size > largest ? size : largest;
        }
    }
    return largest;
}

static bool holds_floats(const struct module *module, const uint32_t *type)
{
    type = strip_arrays(module, type);
    for (uint32_t i = 0; i < member_count(module, type); i++)
        if (holds_floats(module, member_type(module, type, i)))
            return true;
    return opcode_of(type) == SpvOpTypeFloat;
}

/* Whether the instruction casts or packs floats into integers. */
static bool hides_floats(const struct module *module, const uint32_t *inst)
{
    uint32_t source = opcode_of(inst) == SpvOpBitcast ? 3 : opcode_of(inst) == SpvOpExtInst ? 5 : 0;
    return source && source < length_of(inst) &&
           opcode_of(operand_of(module, inst, 1)) != SpvOpTypeVoid &&
           !holds_floats(module, operand_of(module, inst, 1)) &&
           holds_floats(module, operand_of(module, operand_of(module, inst, source), 1));
}

/* Words are compared exactly where no float can reach them. */
static struct format block_format(const struct plan *plan, uint32_t index)
{
    for (size_t i = 0; i < plan->original->stage_count && plan->bindings.at[index].writable; i++) {
        const struct module *module = &plan->original->stages[i];
        EACH_INSTRUCTION (inst, module)
            if (hides_floats(module, inst))
                return word_format;
        for (size_t j = 0; j < module->variables.count; j++)
            if (find_binding(&plan->bindings, module, module->variables.at[j]) == index &&
                holds_floats(module, pointee_of(module, module->variables.at[j])))
                return word_format;
    }
    return (struct format){VK_FORMAT_UNDEFINED, ENCODING_INTEGER, 1, 4};
}

static struct descriptor make_block(struct resources *resources, uint32_t index)
{
    struct device *device = resources->device;
    const struct binding *binding = &resources->plan->bindings.at[index];
    struct block block = {binding->module, binding->type, .repeats = 1};
    size_t spare = binding->writable ? SPARE_BYTES : 0;
    block.buffer =
        create_buffer(device, block_size(resources->plan, index) + spare,
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    block.buffer.size -= spare;
    APPEND(device->verification, resources->blocks, block);
    size_t range = block.buffer.size;
    if (binding->kind == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
        range > device->properties.limits.maxUniformBufferRange)
        range = device->properties.limits.maxUniformBufferRange;
    return (struct descriptor){
        .buffer = {block.buffer.handle, 0, range},
        .contents = {.buffer = block.buffer, block_format(resources->plan, index)}};
}

static struct descriptor make_texel_buffer(struct resources *resources,
                                           const struct binding *binding)
{
    struct device *device = resources->device;
    struct texel_buffer texels = {.format = format_of_image(binding->module, binding->type)};
    texels.buffer = create_buffer(
        device, (size_t)BUFFER_TEXELS * texels.format.channels * texels.format.channel_bytes,
        binding->kind == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
            ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
            : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
    APPEND(device->verification, resources->texel_buffers, texels);
    VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = texels.buffer.handle, .format = texels.format.vulkan,
                                   .range = VK_WHOLE_SIZE};
    VkBufferView *view = &own(device, VK_OBJECT_TYPE_BUFFER_VIEW)->buffer_view;
    must(device, vkCreateBufferView(device->handle, &info, NULL, view), "make a texel buffer");
    return (struct descriptor){.texel_buffer = *view,
                               .contents = {.buffer = texels.buffer, texels.format}};
}

static void shape_image(struct image *image, const uint32_t *type, uint32_t size)
{
    bool arrayed = word_of(type, IMAGE_ARRAYED);
    image->extent = (VkExtent3D){size, size, 1};
    image->layers = arrayed ? TEXTURE_LAYERS : 1;
    switch (word_of(type, IMAGE_DIM)) {
    case SpvDim1D:
        image->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        image->extent.height = 1;
        break;
    case SpvDim3D:
        image->view_type = VK_IMAGE_VIEW_TYPE_3D;
        image->extent.depth = TEXTURE_LAYERS;
        break;
    case SpvDimCube:
        image->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        image->extent = (VkExtent3D){size / 2, size / 2, 1};
        image->layers = arrayed ? 12 : 6;
        break;
    default:
        image->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

static struct image describe_image(const struct plan *plan, const struct binding *binding)
{
    bool multisampled = word_of(binding->type, IMAGE_MULTISAMPLED);
    struct image image = {format_of_image(binding->module, binding->type), .levels = 1,
                          .samples = multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
                          .aspects = VK_IMAGE_ASPECT_COLOR_BIT};
    if (binding->kind == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
        shape_image(&image, binding->type, TARGET_SIZE);
        image.usage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
        image.layers = plan->layers;
        image.view_type = plan->layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    } else if (binding->kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
        shape_image(&image, binding->type, TARGET_SIZE);
        image.usage = VK_IMAGE_USAGE_STORAGE_BIT;
    } else {
        shape_image(&image, binding->type, TEXTURE_SIZE);
        image.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
        image.levels = multisampled ? 1 : 3;
    }
    if (binding->compares && !multisampled && image.view_type != VK_IMAGE_VIEW_TYPE_3D) {
        image.format = depth_format;
        image.aspects = VK_IMAGE_ASPECT_DEPTH_BIT;
    }
    return image;
}

static struct descriptor make_image(struct resources *resources, const struct binding *binding,
                                    uint32_t element)
{
    struct verification *verification = resources->device->verification;
    struct image image = describe_image(resources->plan, binding);
    struct image *attachment = NULL;
    if (binding->kind == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
        uint32_t index = element + decoration_of(binding->module, binding->variable[2], NONE,
                                                 SpvDecorationInputAttachmentIndex);
        if (index >= MAX_ATTACHMENTS)
            conclude(verification, VERDICT_UNSUPPORTED, "the tool lacks input attachment %u",
                     index);
        attachment = &resources->input_attachments[index];
        if (index >= resources->input_attachment_count)
            resources->input_attachment_count = index + 1;
    }
    if (attachment && attachment->handle) {
        image = *attachment;
    } else {
        create_image(resources->device, &image);
        APPEND(verification, resources->images, image);
    }
    if (attachment)
        *attachment = image;
    return (struct descriptor){
        .image = {.imageView = image.view, VK_IMAGE_LAYOUT_GENERAL},
        .contents = {.buffer = image.texels, image.format, image.extent.width}};
}

/* A lone sampler may meet any image of the pipeline, and integers cannot be filtered. */
static bool may_filter(const struct resources *resources, const struct binding *sampler)
{
    for (size_t i = 0; i < resources->plan->bindings.count; i++) {
        const struct binding *other = &resources->plan->bindings.at[i];
        bool meets = sampler->kind == VK_DESCRIPTOR_TYPE_SAMPLER
                         ? other->kind == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                         : other == sampler;
        if (meets &&
            !format_offers(resources->device, describe_image(resources->plan, other).format.vulkan,
                           VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
            return false;
    }
    return true;
}

static VkSampler make_sampler(const struct resources *resources, const struct binding *binding,
                              uint32_t element)
{
    struct device *device = resources->device;
    bool filters = may_filter(resources, binding);
    VkSamplerAddressMode mode =
        element % 2 ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .addressModeU = mode,
        .addressModeV = mode,
        .addressModeW = mode,
        .compareEnable = binding->compares,
        .compareOp = VK_COMPARE_OP_LESS,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VkSampler *sampler = &own(device, VK_OBJECT_TYPE_SAMPLER)->sampler;
    must(device, vkCreateSampler(device->handle, &info, NULL, sampler), "make a sampler");
    return *sampler;
}

static struct descriptor make_descriptor(struct resources *resources, uint32_t index,
                                         uint32_t element)
{
    const struct binding *binding = &resources->plan->bindings.at[index];
    struct descriptor descriptor = {0};
    switch (binding->kind) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return make_block(resources, index);
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return make_texel_buffer(resources, binding);
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        if (binding->kind != VK_DESCRIPTOR_TYPE_SAMPLER)
            descriptor = make_image(resources, binding, element);
        descriptor.image.sampler = make_sampler(resources, binding, element);
        return descriptor;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        if (!resources->ray_scene)
            resources->ray_scene = create_ray_scene(
                resources->device, resources->plan->stages & VK_SHADER_STAGE_INTERSECTION_BIT_KHR);
        return descriptor;
    default:
        return make_image(resources, binding, element);
    }
}

static void write_descriptor(const struct resources *resources, uint32_t index, uint32_t element,
                             VkDescriptorType kind, const struct descriptor *descriptor)
{
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  NULL,
                                  resources->set,
                                  index,
                                  element,
                                  1,
                                  kind,
                                  &descriptor->image,
                                  &descriptor->buffer,
                                  &descriptor->texel_buffer};
    VkWriteDescriptorSetAccelerationStructureKHR scene = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1,
        &resources->ray_scene};
    if (kind == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
        write.pNext = &scene;
    vkUpdateDescriptorSets(resources->device->handle, 1, &write, 0, NULL);
}

void create_descriptors(struct resources *resources, struct observer *observer)
{
    const binding_list *bindings = &resources->plan->bindings;
    for (uint32_t i = 0; i < bindings->count; i++) {
        const struct binding *binding = &bindings->at[i];
        struct descriptor made[DISTINCT_ELEMENTS];
        for (uint32_t j = 0; j < binding->count; j++) {
            struct descriptor *descriptor = &made[j % DISTINCT_ELEMENTS];
            if (j < DISTINCT_ELEMENTS || binding->kind == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
                *descriptor = make_descriptor(resources, i, j);
            if (j < DISTINCT_ELEMENTS && binding->writable)
                observe(observer, descriptor->contents,
                        "storage %s \"%s\" (set %u, binding %u, element %u)",
                        binding->kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? "image" : "buffer",
                        name_of(binding->module, binding->variable[2]), binding->set,
                        binding->number, j);
            write_descriptor(resources, i, j, binding->kind, descriptor);
            struct storage_range range = {i, j, descriptor->contents.buffer};
            if (binding->writable && binding->kind == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
                APPEND(observer->verification, resources->storage_ranges, range);
        }
    }
    resources->controls = create_buffer(resources->device, 16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    write_descriptor(
        resources, (uint32_t)bindings->count, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        &(struct descriptor){.buffer = {resources->controls.handle, 0, VK_WHOLE_SIZE}});
}

void set_past_the_end(struct resources *resources, uint32_t word)
{
    if (!word && !resources->past_the_end)
        return;
    resources->past_the_end = word;
    for (size_t i = 0; i < resources->storage_ranges.count; i++) {
        const struct storage_range *range = &resources->storage_ranges.at[i];
        size_t size = range->buffer.size + (word ? SPARE_BYTES : 0);
        for (size_t at = range->buffer.size; at < size; at += sizeof word)
            store_integer(range->buffer.bytes + at, sizeof word, word);
        write_descriptor(resources, range->binding, range->element,
                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         &(struct descriptor){.buffer = {range->buffer.handle, 0, size}});
    }
}
