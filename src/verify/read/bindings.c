#include "verify/read/bindings.h"

static uint32_t hash_type(const struct module *module, const uint32_t *type)
{
    uint32_t op = opcode_of(type);
    uint32_t hash = op;
    bool has_parts = op >= SpvOpTypeVector && op <= SpvOpTypeStruct && op != SpvOpTypeSampler;
    uint32_t parts = op == SpvOpTypeStruct ? member_count(module, type) : has_parts;
    for (uint32_t i = 0; i < parts; i++)
        hash = hash * 31 + hash_type(module, member_type(module, type, i)) +
               decoration_of(module, type[1], i, SpvDecorationOffset);
    /* For one and the same texture, glslang says "not a depth image" and DXC says "unknown". */
    for (uint32_t i = 2 + parts; i < length_of(type) && op <= SpvOpTypeImage; i++)
        hash = hash * 31 + (op == SpvOpTypeImage && i == IMAGE_DEPTH ? type[i] == 1 : type[i]);
    return hash;
}

static VkDescriptorType image_kind(const uint32_t *image, bool is_combined)
{
    bool is_storage = word_of(image, IMAGE_SAMPLED) == 2;
    if (word_of(image, IMAGE_DIM) == SpvDimSubpassData)
        return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (word_of(image, IMAGE_DIM) == SpvDimBuffer)
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                          : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    if (is_combined)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static bool is_read_only(const struct binding *binding)
{
    const struct module *module = binding->module;
    uint32_t count = member_count(module, binding->type);
    uint32_t read_only = 0;
    for (uint32_t i = 0; i < count; i++)
        read_only += decoration_of(module, binding->type[1], i, SpvDecorationNonWritable) != NONE;
    return (count && read_only == count) ||
           has_decoration(module, binding->variable[2], SpvDecorationNonWritable);
}

static struct binding describe(const struct module *module, const uint32_t *variable)
{
    const uint32_t *declared = pointee_of(module, variable);
    uint32_t set = decoration_of(module, variable[2], NONE, SpvDecorationDescriptorSet);
    struct binding binding = {
        module,
        variable,
        strip_arrays(module, declared),
        .set = set == NONE ? 0 : set,
        .number = decoration_of(module, variable[2], NONE, SpvDecorationBinding),
        .count = opcode_of(declared) == SpvOpTypeRuntimeArray ? RUNTIME_DESCRIPTORS
                 : is_array(declared)                         ? member_count(module, declared)
                                                              : 1,
        .stages = model_flag(module->model),
    };
    bool is_combined = opcode_of(binding.type) == SpvOpTypeSampledImage;
    if (is_combined)
        binding.type = member_type(module, binding.type, 0);
    if (opcode_of(binding.type) == SpvOpTypeImage) {
        binding.kind = image_kind(binding.type, is_combined);
        binding.compares = word_of(binding.type, IMAGE_DEPTH) == 1;
    } else if (opcode_of(binding.type) == SpvOpTypeSampler) {
        binding.kind = VK_DESCRIPTOR_TYPE_SAMPLER;
    } else if (opcode_of(binding.type) == SpvOpTypeAccelerationStructureKHR) {
        binding.kind = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    } else if (opcode_of(binding.type) != SpvOpTypeStruct) {
        conclude(module->verification, VERDICT_UNSUPPORTED,
                 "the tool lacks descriptors of SPIR-V type %u", opcode_of(binding.type));
    } else if (variable[3] == SpvStorageClassStorageBuffer ||
               has_decoration(module, binding.type[1], SpvDecorationBufferBlock)) {
        binding.kind = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    } else {
        binding.kind = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
    binding.shape = hash_type(module, binding.type);
    binding.writable = (binding.kind == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                        binding.kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
                        binding.kind == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER) &&
                       !is_read_only(&binding);
    return binding;
}

static bool same_slot(const struct binding *a, const struct binding *b)
{
    return a->set == b->set && a->number == b->number && a->kind == b->kind;
}

/* Prefers the binding with the same shape, and else takes any with the same set and number. */
static uint32_t closest(const binding_list *bindings, const struct binding *wanted)
{
    uint32_t found = NONE;
    for (uint32_t i = 0; i < bindings->count; i++)
        if (same_slot(&bindings->at[i], wanted) &&
            (found == NONE || bindings->at[i].shape == wanted->shape))
            found = i;
    return found;
}

/* Whether a type of `part` is that of `whole`, except that its structs may lack members. */
static bool is_trimmed_from(const struct module *part, const uint32_t *type,
                            const struct module *whole, const uint32_t *original)
{
    if (opcode_of(type) != opcode_of(original))
        return false;
    if (is_array(type))
        return is_trimmed_from(part, member_type(part, type, 0), whole,
                               member_type(whole, original, 0));
    if (opcode_of(type) != SpvOpTypeStruct)
        return hash_type(part, type) == hash_type(whole, original);
    uint32_t found = 0, count = member_count(part, type);
    for (uint32_t i = 0; i < member_count(whole, original) && found < count; i++)
        found += decoration_of(part, type[1], found, SpvDecorationOffset) ==
                     decoration_of(whole, original[1], i, SpvDecorationOffset) &&
                 is_trimmed_from(part, member_type(part, type, found), whole,
                                 member_type(whole, original, i));
    return found == count;
}

/* A trimmed block has a shape of its own, or by chance that of another stage's block. */
static uint32_t find_untrimmed(const binding_list *bindings, const struct binding *wanted)
{
    uint32_t found = NONE;
    for (uint32_t i = 0; i < bindings->count; i++) {
        const struct binding *binding = &bindings->at[i];
        if (same_slot(binding, wanted) && (binding->stages & wanted->stages) &&
            (binding->shape == wanted->shape ||
             (found == NONE &&
              is_trimmed_from(wanted->module, wanted->type, binding->module, binding->type))))
            found = i;
    }
    return found;
}

uint32_t find_binding(const binding_list *bindings, const struct module *module,
                      const uint32_t *variable)
{
    if (opcode_of(variable) != SpvOpVariable ||
        !has_decoration(module, variable[2], SpvDecorationBinding))
        return NONE;
    struct binding wanted = describe(module, variable);
    uint32_t index =
        wanted.kind == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? find_untrimmed(bindings, &wanted) : NONE;
    return index == NONE ? closest(bindings, &wanted) : index;
}

static VkShaderStageFlags promised_stages(const struct side *original,
                                          const struct binding *binding)
{
    spvlto_resource resource = {.set = binding->set, .binding = binding->number};
    VkShaderStageFlags stages = 0;
    for (size_t i = 0; i < original->stage_count; i++)
        if (binding->kind == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
            may_read(&original->stages[i], resource))
            stages |= model_flag(original->stages[i].model);
    return stages;
}

static void add_binding(binding_list *bindings, const struct side *original, struct binding binding)
{
    VkShaderStageFlags promised = promised_stages(original, &binding);
    binding.stages |= promised;
    uint32_t index = closest(bindings, &binding);
    struct binding *known = index == NONE ? NULL : &bindings->at[index];
    bool must_alias = known && binding.kind == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER &&
                      (known->writable || binding.writable) && binding.count == 1;
    if (!known || (known->shape != binding.shape && !must_alias && !promised)) {
        APPEND(binding.module->verification, *bindings, binding);
        return;
    }
    known->stages |= binding.stages;
    known->writable |= binding.writable;
    known->count = binding.count > known->count ? binding.count : known->count;
}

static bool is_depth_comparison(uint32_t op)
{
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod ||
           op == SpvOpImageDrefGather;
}

/* Follows an image or sampler back to its variable, as far as that is plain to see. */
static void mark_comparison(binding_list *bindings, const struct module *module,
                            const uint32_t *value)
{
    uint32_t op = opcode_of(value);
    uint32_t sources = op == SpvOpSampledImage
                           ? 2
                           : op == SpvOpLoad || op == SpvOpAccessChain || op == SpvOpCopyObject;
    for (uint32_t i = 0; i < sources; i++)
        if (operand_of(module, value, 3 + i) < value)
            mark_comparison(bindings, module, operand_of(module, value, 3 + i));
    uint32_t index = find_binding(bindings, module, value);
    if (index < bindings->count)
        bindings->at[index].compares = true;
}

binding_list list_bindings(const struct side *original)
{
    binding_list bindings = {0};
    for (size_t i = 0; i < original->stage_count; i++) {
        const struct module *module = &original->stages[i];
        for (size_t j = 0; j < module->variables.count; j++)
            if (has_decoration(module, module->variables.at[j][2], SpvDecorationBinding))
                add_binding(&bindings, original, describe(module, module->variables.at[j]));
        EACH_INSTRUCTION (inst, module)
            if (is_depth_comparison(opcode_of(inst)))
                mark_comparison(&bindings, module, operand_of(module, inst, 3));
    }
    return bindings;
}
