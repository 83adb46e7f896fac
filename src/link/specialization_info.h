/* Reads a VkSpecializationInfo, whose layout is part of Vulkan's ABI, without Vulkan's headers. */
#ifndef SPVLTO_LINK_SPECIALIZATION_INFO_H
#define SPVLTO_LINK_SPECIALIZATION_INFO_H

#include "ir/context.h"

/* One map entry, with its data. */
struct mapped_value {
    uint32_t id;
    size_t size;
    uint64_t bits; /* where `size` is that of a scalar: 1, 2, 4 or 8 */
};

typedef IR_ARRAY(struct mapped_value) mapped_value_array;

/* Refuses an entry that lies outside the data. `info` may be NULL. The result is in scratch memory.
 */
mapped_value_array read_specialization_info(struct ir_context *context,
                                            const struct VkSpecializationInfo *info);

#endif
