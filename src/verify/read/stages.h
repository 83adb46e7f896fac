/* SPIR-V's execution models, and what the manifest and Vulkan call them. */
#ifndef SPVLTO_VERIFY_READ_STAGES_H
#define SPVLTO_VERIFY_READ_STAGES_H

#include <stdint.h>
#include <vulkan/vulkan.h>

#include "spvlto.h"

/* SPVLTO_STAGE_ANY for a model that no manifest can name. */
spvlto_stage_kind kind_of_model(uint32_t model);

/* NONE for SPVLTO_STAGE_ANY. */
uint32_t model_of_kind(spvlto_stage_kind kind);

/* Such as "tess_control" or "closest_hit". */
const char *model_word(uint32_t model);

/* 0 for a model that the tool does not know. */
VkShaderStageFlagBits model_flag(uint32_t model);

#endif
