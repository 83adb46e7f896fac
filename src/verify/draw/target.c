#include "verify/draw/target.h"

#include <string.h>

enum {
    FEEDBACK_BYTES = 16384
};

/* Values that a shader is unlikely to write, so that coverage shows. */
static const VkClearValue float_background = {
    .color.float32 = {0.3141F, 0.2718F, 0.1618F, 0.5772F}};
static const VkClearValue integer_background = {.color.uint32 = {7919, 7919, 7919, 7919}};
static const VkClearValue depth_background = {.depthStencil = {0.9973F, 0}};

struct pass_builder {
    struct target *target;
    LIST(VkAttachmentDescription2) descriptions;
    LIST(VkImageView) views;
};

static VkAttachmentReference2 attach(struct pass_builder *builder, const struct image *image,
                                     VkClearValue background)
{
    struct verification *verification = builder->target->device->verification;
    VkAttachmentReference2 reference = {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                        .attachment = VK_ATTACHMENT_UNUSED};
    if (!image->handle)
        return reference;
    VkAttachmentLoadOp load = image->usage & VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                  ? VK_ATTACHMENT_LOAD_OP_LOAD
                                  : VK_ATTACHMENT_LOAD_OP_CLEAR;
    VkAttachmentDescription2 description = {VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                            .format = image->format.vulkan,
                                            .samples = image->samples,
                                            .loadOp = load,
                                            .stencilLoadOp = load,
                                            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                            .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    reference.attachment = (uint32_t)builder->views.count;
    reference.layout = VK_IMAGE_LAYOUT_GENERAL;
    reference.aspectMask = image->aspects;
    APPEND(verification, builder->descriptions, description);
    APPEND(verification, builder->views, image->view);
    APPEND(verification, builder->target->clear_values, background);
    return reference;
}

/*
 * Attaches `image`. With several samples, attaches a multisampled copy that is resolved into
 * `image`.
 */
static VkAttachmentReference2 attach_drawn(struct pass_builder *builder, const struct image *image,
                                           VkClearValue background, VkAttachmentReference2 *resolve)
{
    *resolve = attach(builder, image, background);
    if (!image->handle || builder->target->plan->samples == VK_SAMPLE_COUNT_1_BIT)
        return *resolve;
    struct image multisampled = *image;
    multisampled.samples = builder->target->plan->samples;
    create_image(builder->target->device, &multisampled);
    return attach(builder, &multisampled, background);
}

static void create_pass(struct pass_builder *builder, const VkSubpassDescription2 *subpass)
{
    struct target *target = builder->target;
    struct device *device = target->device;
    VkRenderPassCreateInfo2 info = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                    .attachmentCount = (uint32_t)builder->views.count,
                                    .pAttachments = builder->descriptions.at, .subpassCount = 1,
                                    .pSubpasses = subpass};
    VkRenderPass *pass = &own(device, VK_OBJECT_TYPE_RENDER_PASS)->render_pass;
    must(device, vkCreateRenderPass2(device->handle, &info, NULL, pass), "make the render pass");
    VkFramebufferCreateInfo frame = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = *pass,
                                     info.attachmentCount,
                                     builder->views.at,
                                     TARGET_SIZE,
                                     TARGET_SIZE,
                                     target->plan->view_mask ? 1 : target->plan->layers};
    VkFramebuffer *framebuffer = &own(device, VK_OBJECT_TYPE_FRAMEBUFFER)->framebuffer;
    must(device, vkCreateFramebuffer(device->handle, &frame, NULL, framebuffer),
         "make the framebuffer");
    target->render_pass = *pass;
    target->framebuffer = *framebuffer;
}

static void attach_all(struct target *target, const struct resources *resources)
{
    const struct plan *plan = target->plan;
    struct pass_builder builder = {.target = target};
    VkAttachmentReference2 inputs[MAX_ATTACHMENTS];
    VkAttachmentReference2 colours[MAX_ATTACHMENTS];
    VkAttachmentReference2 resolves[MAX_ATTACHMENTS];
    VkAttachmentReference2 depth_resolve;
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++) {
        bool is_float = plan->attachments[i].kind == NUMBER_FLOAT;
        inputs[i] = attach(&builder, &resources->input_attachments[i], float_background);
        colours[i] = attach_drawn(&builder, &target->colours[i],
                                  is_float ? float_background : integer_background, &resolves[i]);
    }
    VkAttachmentReference2 depth =
        attach_drawn(&builder, &target->depth, depth_background, &depth_resolve);
    VkSubpassDescriptionDepthStencilResolve resolve = {
        VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, NULL,
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &depth_resolve};
    bool is_resolved = plan->samples != VK_SAMPLE_COUNT_1_BIT;
    VkSubpassDescription2 subpass = {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                     is_resolved ? &resolve : NULL,
                                     .viewMask = plan->view_mask,
                                     .inputAttachmentCount = resources->input_attachment_count,
                                     .pInputAttachments = inputs,
                                     .colorAttachmentCount = plan->attachment_count,
                                     .pColorAttachments = colours,
                                     .pResolveAttachments = is_resolved ? resolves : NULL,
                                     .pDepthStencilAttachment = &depth};
    create_pass(&builder, &subpass);
}

static struct image create_attachment(const struct target *target, struct format format,
                                      VkImageUsageFlags usage, VkImageAspectFlags aspects)
{
    uint32_t layers = target->plan->layers;
    struct image image = {format,
                          layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                          {TARGET_SIZE, TARGET_SIZE, 1},
                          layers,
                          1,
                          VK_SAMPLE_COUNT_1_BIT,
                          usage,
                          .aspects = aspects};
    create_image(target->device, &image);
    return image;
}

void create_target(struct target *target, const struct resources *resources,
                   struct observer *observer)
{
    const struct plan *plan = target->plan;
    for (uint32_t i = 0; i < plan->attachment_count; i++) {
        if (!plan->attachments[i].present)
            continue;
        struct format format = wide_format(plan->attachments[i].kind);
        target->colours[i] = create_attachment(target, format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                               VK_IMAGE_ASPECT_COLOR_BIT);
        observe(
            observer,
            (struct observation){.buffer = target->colours[i].texels, format, TARGET_SIZE, true},
            "colour attachment %u", i);
    }
    struct format depth = {VK_FORMAT_D32_SFLOAT_S8_UINT, ENCODING_FLOAT, 1, 4};
    struct format stencil = {VK_FORMAT_S8_UINT, ENCODING_INTEGER, 1, 1};
    target->depth = create_attachment(target, depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                      VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
    target->stencil = create_buffer(target->device, target->depth.texels.size / 4,
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    observe(observer, (struct observation){.buffer = target->depth.texels, depth, TARGET_SIZE},
            "depth");
    observe(
        observer,
        (struct observation){
            .buffer = target->stencil, stencil, TARGET_SIZE, .is_coverage = !plan->exports_stencil},
        "%s", plan->exports_stencil ? "stencil reference" : "coverage");

    for (uint32_t i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        if (!(plan->feedback_buffers >> i & 1))
            continue;
        target->feedback[i] = create_buffer(target->device, FEEDBACK_BYTES,
                                            VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
        observe(observer, (struct observation){.buffer = target->feedback[i], word_format},
                "transform feedback buffer %u", i);
    }
    attach_all(target, resources);
}

void begin_target(const struct target *target, VkPipeline pipeline)
{
    const struct device *device = target->device;
    VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  NULL,
                                  target->render_pass,
                                  target->framebuffer,
                                  {.extent = {TARGET_SIZE, TARGET_SIZE}},
                                  (uint32_t)target->clear_values.count,
                                  target->clear_values.at};
    full_barrier(device);
    vkCmdBeginRenderPass(device->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (uint32_t i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        const struct buffer *feedback = &target->feedback[i];
        if (feedback->handle) {
            memset(feedback->bytes, 0, feedback->size);
            device->bind_feedback(device->commands, i, 1, &feedback->handle, &(VkDeviceSize){0},
                                  &(VkDeviceSize){feedback->size});
        }
    }
    if (target->plan->feedback_buffers)
        device->begin_feedback(device->commands, 0, 0, NULL, NULL);
}

void end_target(const struct target *target)
{
    const struct device *device = target->device;
    if (target->plan->feedback_buffers)
        device->end_feedback(device->commands, 0, 0, NULL, NULL);
    vkCmdEndRenderPass(device->commands);
    full_barrier(device);
    for (uint32_t i = 0; i < MAX_ATTACHMENTS; i++)
        if (target->colours[i].handle)
            download_image(device, &target->colours[i], VK_IMAGE_ASPECT_COLOR_BIT,
                           &target->colours[i].texels);
    download_image(device, &target->depth, VK_IMAGE_ASPECT_DEPTH_BIT, &target->depth.texels);
    download_image(device, &target->depth, VK_IMAGE_ASPECT_STENCIL_BIT, &target->stencil);
}
