#include "analysis/alias.h"

#include "ir/constants.h"
#include "ir/notes.h"
#include "ir/pointers.h"
#include "ir/stages.h"

static enum ir_memory shared_memory(const struct ir_module *module)
{
    /* Any buffer may alias the one that carries the decoration. */
    if (module->has_volatile)
        return IR_MEMORY_VOLATILE;
    return module->has_coherent ? IR_MEMORY_COHERENT : IR_MEMORY_SHARED;
}

/*
 * A demote changes HelperInvocation, and a reported hit RayTmax. After a trace or an execute call,
 * an invocation may go on in another subgroup. Older compilers do not mark these builtins Volatile.
 */
static bool input_may_change(const struct ir_module *module, const struct ir_inst *root)
{
    if (module->stage != SPVLTO_STAGE_FRAGMENT && !ir_stage_traits(module->stage)->is_ray_stage)
        return false;
    switch (ir_builtin_of(root)) {
    case SpvBuiltInHelperInvocation:
        return true;
    case SpvBuiltInRayTmaxKHR:
        return module->stage == SPVLTO_STAGE_INTERSECTION;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
        return module->stage != SPVLTO_STAGE_FRAGMENT;
    default:
        return root->op != SpvOpVariable;
    }
}

enum ir_memory ir_memory_of(const struct ir_module *module, const struct ir_inst *access)
{
    const uint32_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    uint32_t operands = access->literal_count ? access->literals[0] : 0;
    if (operands & ~harmless)
        return operands & SpvMemoryAccessVolatileMask ? IR_MEMORY_VOLATILE : IR_MEMORY_COHERENT;

    const struct ir_inst *root = ir_pointer_root(ir_arg(access, 0));
    if (root->type && root->type->op == IR_OP_TYPE_UNTYPED_POINTER &&
        ir_storage_of(root) == SpvStorageClassUniformConstant)
        return IR_MEMORY_CONSTANT; /* a descriptor heap */
    if (!root->type || root->type->op != SpvOpTypePointer)
        return shared_memory(module);
    const struct ir_inst *contents = ir_pointee(root);
    if (module->has_volatile &&
        ((contents->flags & IR_HAS_VOLATILE) || ir_has_decoration(root, SpvDecorationVolatile)))
        return IR_MEMORY_VOLATILE;

    switch (ir_storage_of(root)) {
    case SpvStorageClassInput:
        return input_may_change(module, root) ? IR_MEMORY_COHERENT : IR_MEMORY_CONSTANT;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case IR_STORAGE_TILE_IMAGE: /* the handle, and not the attachment */
        return IR_MEMORY_CONSTANT;
    case SpvStorageClassUniform:
        return root->op == SpvOpVariable && !(contents->flags & IR_BUFFER_BLOCK)
                   ? IR_MEMORY_CONSTANT
                   : shared_memory(module);
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return IR_MEMORY_PRIVATE;
    case SpvStorageClassOutput:
        return ir_shares_outputs(module) ? IR_MEMORY_SHARED : IR_MEMORY_PRIVATE;
    default:
        return shared_memory(module);
    }
}

/* The application may bind one buffer to several descriptors, and pass its address too. */
static bool is_buffer_storage(uint32_t storage)
{
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

/*
 * Whether no other variable can overlap this one. Buffers can, and so can Workgroup blocks, which
 * all start at the same address.
 */
static bool is_distinct_object(const struct ir_inst *root)
{
    return root->op == SpvOpVariable && !is_buffer_storage(ir_storage_of(root)) &&
           !ir_is_ray_storage(ir_storage_of(root)) &&
           !(ir_storage_of(root) == SpvStorageClassWorkgroup &&
             ir_has_decoration(ir_pointee(root), SpvDecorationBlock));
}

static bool roots_may_alias(const struct ir_inst *a, const struct ir_inst *b)
{
    if (ir_storage_of(a) != ir_storage_of(b))
        return is_buffer_storage(ir_storage_of(a)) && is_buffer_storage(ir_storage_of(b));
    return !is_distinct_object(a) || !is_distinct_object(b);
}

bool ir_may_alias(const struct ir_module *module, struct ir_inst *a, struct ir_inst *b)
{
    const struct ir_inst *root = ir_pointer_root(a);
    if (root != ir_pointer_root(b))
        return roots_may_alias(root, ir_pointer_root(b));
    struct ir_path x;
    struct ir_path y;
    ir_trace(module, a, &x);
    ir_trace(module, b, &y);
    /* The elements of an array of descriptors may be one buffer. */
    if (x.length && is_buffer_storage(ir_storage_of(root)) &&
        ir_pointee(root)->op != SpvOpTypeStruct && (!y.length || x.indices[0] != y.indices[0]))
        return true;
    for (uint32_t i = 0; i < x.length && i < y.length; i++) {
        uint32_t left = 0;
        uint32_t right = 0;
        if (ir_constant_index(x.indices[i], &left) && ir_constant_index(y.indices[i], &right) &&
            left != right)
            return false;
    }
    return true;
}
