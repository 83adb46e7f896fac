/* Compiles a pipeline's modules as they are, with plain state and the bindings that they declare.
 */
#ifndef SPVLTO_BENCH_GPU_LISTING_COMPILE_H
#define SPVLTO_BENCH_GPU_LISTING_COMPILE_H

#include "verify/draw/plan.h"

/* Serves every version of the plan's pipeline. */
VkPipelineLayout create_layout(const struct device *device, const struct plan *plan);

/*
 * Compiles the given parts of a pipeline as one library, or with `parts` 0 a whole pipeline.
 */
VkPipeline compile(const struct device *device, const struct plan *plan, VkPipelineLayout layout,
                   const struct side *side, VkGraphicsPipelineLibraryFlagsEXT parts,
                   VkPipelineCreateFlags flags);

#endif
