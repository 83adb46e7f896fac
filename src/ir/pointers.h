/* Where a pointer comes from: a root, and the indices of the access chains on top of it. */
#ifndef SPVLTO_IR_POINTERS_H
#define SPVLTO_IR_POINTERS_H

#include "ir/module.h"
#include "ir/types.h"

struct ir_path {
    struct ir_inst *root; /* a variable, or whatever else produced the first pointer */
    uint32_t length;
    struct ir_inst *indices[IR_MAX_TYPE_DEPTH];
};

static inline bool ir_is_chain(const struct ir_inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static inline struct ir_inst *ir_pointer_root(struct ir_inst *pointer)
{
    while (ir_is_chain(pointer))
        pointer = ir_arg(pointer, 0);
    return pointer;
}

/* Of a value whose type is an OpTypePointer. */
static inline struct ir_inst *ir_pointee(const struct ir_inst *pointer)
{
    return ir_arg(pointer->type, 0);
}

static inline uint32_t ir_storage_of(const struct ir_inst *pointer)
{
    return pointer->type->literals[0];
}

/* What ray-tracing stages hand to each other, or take from the shader binding table. */
static inline bool ir_is_ray_storage(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case IR_STORAGE_HIT_OBJECT_ATTRIBUTE_NV:
    case IR_STORAGE_HIT_OBJECT_ATTRIBUTE:
        return true;
    default:
        return false;
    }
}

/* Fills in `path`, with the indices in the order in which they apply to the root. */
void ir_trace(const struct ir_module *module, struct ir_inst *pointer, struct ir_path *path);

#endif
