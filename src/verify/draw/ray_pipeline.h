/* A ray tracing pipeline, with a group for each stage, and its shader binding table. */
#ifndef SPVLTO_VERIFY_DRAW_RAY_PIPELINE_H
#define SPVLTO_VERIFY_DRAW_RAY_PIPELINE_H

#include "verify/draw/resources.h"

/* Also adds the lone stage's shader record to the blocks that are filled. */
void create_binding_table(struct resources *resources);

VkResult create_ray_pipeline(const struct resources *resources,
                             const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline);

/* Writes the table for the pipeline, which must be bound, and records the launch. */
void record_rays(const struct resources *resources, VkPipeline pipeline);

#endif
