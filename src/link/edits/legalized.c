/*
 * An HLSL compiler treats resources as values, and leaves it to an optimizer to trace each use back
 * to one descriptor. Inlining and SSA construction usually do, but nothing can here:
 *
 *     Texture2D t = a; if (c) t = b; t.Sample(...)
 *
 * This finds what is left. Operands of the wrong type need no rule, as the reader refuses them.
 */
#include "link/edits/legalized.h"

#include "ir/binary/id_map.h"

/* What a type is. An array has the traits of its elements, and a struct those of its members. */
enum trait {
    IS_TEXTURE = 1 << 0, /* an image or a sampler */
    IS_ACCELERATION_STRUCTURE = 1 << 1,
    IS_LOGICAL_POINTER = 1 << 2, /* one that cannot be a value */
    IS_UNSIZED = 1 << 3,
    INHERITED = IS_TEXTURE | IS_ACCELERATION_STRUCTURE | IS_LOGICAL_POINTER | IS_UNSIZED,
    IS_ARRAY = 1 << 4,
    IS_ARRAY_OF_ARRAYS = 1 << 5,
};

enum {
    CAPABILITY_DESCRIPTOR_HEAP = 5128
};

struct checker {
    struct ir_arena *arena;
    struct ir_id_map traits, pointee_traits;
    bool has_bindless_textures, has_variable_buffer_pointers, has_variable_pointers;
    uint32_t interlocks; /* so far in this function */
};

static uint32_t traits_at(const struct checker *checker, const uint32_t *inst, uint32_t index)
{
    return ir_look_up_id(&checker->traits, ir_word_at(inst, index));
}

static bool may_vary(const struct checker *checker, uint32_t storage)
{
    return storage == SpvStorageClassPhysicalStorageBuffer ||
           (storage == SpvStorageClassStorageBuffer && checker->has_variable_buffer_pointers) ||
           (storage == SpvStorageClassWorkgroup && checker->has_variable_pointers);
}

static uint32_t traits_of(const struct checker *checker, const uint32_t *inst)
{
    uint32_t traits = 0;
    switch (ir_opcode(inst)) {
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        return checker->has_bindless_textures ? 0 : IS_TEXTURE;
    case SpvOpTypeAccelerationStructureKHR:
        return IS_ACCELERATION_STRUCTURE;
    case SpvOpTypePointer:
        return may_vary(checker, ir_word_at(inst, 2)) ? 0 : IS_LOGICAL_POINTER;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        traits = traits_at(checker, inst, 2);
        return traits | (traits & IS_ARRAY ? IS_ARRAY_OF_ARRAYS : IS_ARRAY) |
               (ir_opcode(inst) == SpvOpTypeRuntimeArray ? IS_UNSIZED : 0);
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < ir_word_count(inst); i++)
            traits |= traits_at(checker, inst, i) & INHERITED;
        return traits;
    default:
        return 0;
    }
}

static bool is_local(const uint32_t *variable)
{
    uint32_t storage = ir_word_at(variable, 3);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static bool is_descriptor(const uint32_t *variable)
{
    uint32_t storage = ir_word_at(variable, 3);
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

static uint32_t traits_held(const struct checker *checker, const uint32_t *variable)
{
    return ir_look_up_id(&checker->pointee_traits, ir_word_at(variable, 1));
}

/* What any optimizer is expected to remove. */
static const char *untraced_resource(const struct checker *checker, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpVariable:
        return is_local(inst) && (traits_held(checker, inst) & INHERITED)
                   ? "a variable holds a resource"
                   : NULL;
    case SpvOpPhi:
    case SpvOpSelect:
        return traits_at(checker, inst, 1) & (IS_TEXTURE | IS_LOGICAL_POINTER)
                   ? "a resource is chosen at run time"
                   : NULL;
    case SpvOpFunction:
        return traits_at(checker, inst, 1) & IS_LOGICAL_POINTER ? "a function returns a buffer"
                                                                : NULL;
    default:
        return NULL;
    }
}

/* What only a caller who asks for legalization expects to be gone. */
static const char *unlowered_form(const struct checker *checker, const uint32_t *inst)
{
    switch (ir_opcode(inst)) {
    case SpvOpTypeStruct:
        return traits_of(checker, inst) & ~(uint32_t)IS_UNSIZED ? "a struct holds a resource"
                                                                : NULL;
    case SpvOpVariable:
        return is_descriptor(inst) && (traits_held(checker, inst) & IS_ARRAY_OF_ARRAYS)
                   ? "an array of resources has several dimensions"
                   : NULL;
    case SpvOpBeginInvocationInterlockEXT:
        return checker->interlocks > 1 ? "the fragment interlock begins more than once" : NULL;
    default:
        return NULL;
    }
}

static void remember(struct checker *checker, const uint32_t *inst)
{
    uint32_t operand = ir_word_at(inst, 1);
    uint32_t traits = traits_of(checker, inst);
    if (traits)
        ir_add_id(checker->arena, &checker->traits, operand, traits);
    if (ir_opcode(inst) == SpvOpTypePointer && traits_at(checker, inst, 3))
        ir_add_id(checker->arena, &checker->pointee_traits, operand, traits_at(checker, inst, 3));
    if (ir_opcode(inst) == SpvOpCapability) {
        checker->has_bindless_textures |=
            operand == SpvCapabilityBindlessTextureNV || operand == CAPABILITY_DESCRIPTOR_HEAP;
        checker->has_variable_pointers |= operand == SpvCapabilityVariablePointers;
        checker->has_variable_buffer_pointers |=
            checker->has_variable_pointers || operand == SpvCapabilityVariablePointersStorageBuffer;
    }
    if (ir_opcode(inst) == SpvOpFunction)
        checker->interlocks = 0;
    checker->interlocks += ir_opcode(inst) == SpvOpBeginInvocationInterlockEXT;
}

void check_legalized(struct ir_context *context, const struct ir_binary *binary, bool is_strict)
{
    struct checker checker = {.arena = &context->scratch};
    IR_EACH_ENCODED (inst, binary) {
        remember(&checker, inst);
        const char *fault = untraced_resource(&checker, inst);
        if (!fault && is_strict)
            fault = unlowered_form(&checker, inst);
        if (fault)
            ir_fail(context, SPVLTO_ERROR_INVALID_MODULE, SPVLTO_NO_WORD,
                    "the module is not legal for Vulkan, even optimized: %s", fault);
    }
}
