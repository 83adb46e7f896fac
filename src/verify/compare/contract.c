/* The application keeps its entry names, device features, layout, vertex input and attachments. */
#include "verify/compare/contract.h"

#include <string.h>

#include "manifest/pipeline.h"
#include "verify/compare/matching.h"
#include "verify/read/dispatch.h"
#include "verify/read/interface.h"

static void check_stages(struct verification *verification, const struct side *original,
                         const struct side *optimized)
{
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= SPVLTO_STAGE_COMPUTE; kind++) {
        const struct module *before = stage_of(original, kind);
        const struct module *after = stage_of(optimized, kind);
        if (!before != !after)
            conclude(verification, VERDICT_INVALID, "the %s stage is %s", stage_word(kind),
                     before ? "missing" : "new");
        if (before && strcmp(before->entry_name, after->entry_name) != 0)
            conclude(verification, VERDICT_INVALID,
                     "the %s entry point is named \"%s\", not \"%s\"", stage_word(kind),
                     after->entry_name, before->entry_name);
    }
}

/* Whether any stage has the very same instruction, which holds no id. */
static bool declares(const struct side *side, const uint32_t *wanted)
{
    for (size_t i = 0; i < side->stage_count; i++)
        EACH_INSTRUCTION (inst, &side->stages[i])
            if (*inst == *wanted && memcmp(inst, wanted, length_of(inst) * sizeof *inst) == 0)
                return true;
    return false;
}

static uint32_t newest_version(const struct side *side)
{
    uint32_t newest = 0;
    for (size_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].words[1] > newest)
            newest = side->stages[i].words[1];
    return newest;
}

/* Features belong to the device, so what one original stage needs, every stage may use. */
static void check_features(const struct side *original, const struct module *after)
{
    const char *stage = model_word(after->model);
    uint32_t version = after->words[1];
    if (version > newest_version(original))
        conclude(after->verification, VERDICT_INVALID,
                 "the %s stage needs SPIR-V %u.%u, which the originals do not", stage,
                 version >> 16, version >> 8 & 0xFF);
    EACH_INSTRUCTION (inst, after) {
        uint32_t capability = word_of(inst, 1);
        if (opcode_of(inst) == SpvOpCapability && capability != SpvCapabilityShader &&
            capability != SpvCapabilityMatrix && !declares(original, inst))
            conclude(after->verification, VERDICT_INVALID,
                     "the %s stage needs capability %u, which the originals do not", stage,
                     capability);
        if (opcode_of(inst) == SpvOpExtension && !declares(original, inst))
            conclude(after->verification, VERDICT_INVALID,
                     "the %s stage needs %s, which the originals do not", stage,
                     string_of(after, inst, 1));
    }
}

/* Whether an instruction takes the id as an operand that may be a pointer. */
static bool takes_pointer(const uint32_t *inst, uint32_t id)
{
    switch (opcode_of(inst)) {
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpArrayLength:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
        return word_of(inst, 3) == id;
    case SpvOpStore:
    case SpvOpCopyMemory:
        return word_of(inst, 1) == id || word_of(inst, 2) == id;
    case SpvOpEntryPoint:
    case SpvOpFunctionCall:
    case SpvOpSelect:
    case SpvOpPhi:
        for (uint32_t i = 3; i < length_of(inst); i++)
            if (inst[i] == id)
                return true;
        return false;
    default:
        return false;
    }
}

/* A layout need not provide for a variable that is only declared. */
static bool is_used(const struct module *module, const uint32_t *variable)
{
    EACH_INSTRUCTION (inst, module)
        if (takes_pointer(inst, variable[2]))
            return true;
    return false;
}

/* What a descriptor set layout says of one variable. */
struct descriptor {
    uint32_t set, binding; /* NONE for any other variable */
    uint32_t count;        /* NONE for a runtime array */
    uint32_t opcode;       /* of its type */
    uint32_t dimension;    /* of an image */
    bool is_storage;
};

static struct descriptor descriptor_of(const struct module *module, const uint32_t *variable)
{
    struct descriptor descriptor = {
        .set = decoration_of(module, variable[2], NONE, SpvDecorationDescriptorSet),
        .binding = decoration_of(module, variable[2], NONE, SpvDecorationBinding),
        .count = 1,
    };
    if (descriptor.binding == NONE)
        return descriptor;
    const uint32_t *type = pointee_of(module, variable);
    if (is_array(type))
        descriptor.count = opcode_of(type) == SpvOpTypeArray ? member_count(module, type) : NONE;
    type = strip_arrays(module, type);
    descriptor.opcode = opcode_of(type);
    if (opcode_of(type) == SpvOpTypeSampledImage)
        type = operand_of(module, type, 2);
    if (opcode_of(type) == SpvOpTypeImage) {
        descriptor.dimension = word_of(type, IMAGE_DIM);
        descriptor.is_storage = word_of(type, IMAGE_SAMPLED) == 2;
    } else {
        descriptor.is_storage = word_of(variable, 3) == SpvStorageClassStorageBuffer ||
                                has_decoration(module, type[1], SpvDecorationBufferBlock);
    }
    return descriptor;
}

/* Whether an array's length is a specialization constant, which the manifest may have baked. */
static bool has_open_length(const struct module *module, const uint32_t *variable)
{
    const uint32_t *type = pointee_of(module, variable);
    return opcode_of(type) == SpvOpTypeArray &&
           opcode_of(operand_of(module, type, 3)) != SpvOpConstant;
}

/* Whether the module has a matching variable. If one nearly matches, `fault` says what it lacks. */
static bool provides(const struct module *module, const struct descriptor *needed, bool if_unused,
                     const char **fault)
{
    for (size_t i = 0; i < module->variables.count; i++) {
        const uint32_t *variable = module->variables.at[i];
        struct descriptor given = descriptor_of(module, variable);
        if (given.set != needed->set || given.binding != needed->binding ||
            !(if_unused || is_used(module, variable)))
            continue;
        if (given.opcode != needed->opcode || given.dimension != needed->dimension ||
            given.is_storage != needed->is_storage)
            *fault = "as another type of descriptor";
        else if (given.count < needed->count && !has_open_length(module, variable))
            *fault = "with more descriptors than the original";
        else
            return true;
    }
    return false;
}

/*
 * A binding's stage flags are fixed. So the same stage of the original must use the binding, or
 * list it in "may_read".
 */
static void check_descriptor(const struct side *original, const struct module *before,
                             const struct descriptor *needed)
{
    const char *fault = "which the original does not";
    if (provides(before, needed, false, &fault))
        return;
    if (needed->opcode == SpvOpTypeStruct && !needed->is_storage &&
        may_read(before, (spvlto_resource){.set = needed->set, .binding = needed->binding}))
        for (size_t i = 0; i < original->stage_count; i++)
            if (provides(&original->stages[i], needed, true, &fault))
                return;
    conclude(before->verification, VERDICT_INVALID, "the %s stage needs set %u binding %u, %s",
             model_word(before->model), needed->set, needed->binding, fault);
}

static void check_descriptors(const struct side *original, const struct module *before,
                              const struct module *after)
{
    for (size_t i = 0; i < after->variables.count; i++) {
        struct descriptor needed = descriptor_of(after, after->variables.at[i]);
        if (needed.binding != NONE && is_used(after, after->variables.at[i]))
            check_descriptor(original, before, &needed);
    }
}

/* The offsets of the first and last push constant. Without any, `first` is above `last`. */
struct offset_range {
    uint32_t first, last;
};

static void cover_push_constants(struct offset_range *range, const struct module *module,
                                 bool if_unused)
{
    for (size_t i = 0; i < module->variables.count; i++) {
        const uint32_t *variable = module->variables.at[i];
        if (word_of(variable, 3) != SpvStorageClassPushConstant ||
            !(if_unused || is_used(module, variable)))
            continue;
        const uint32_t *block = pointee_of(module, variable);
        for (uint32_t member = 0; member < member_count(module, block); member++) {
            uint32_t offset = decoration_of(module, block[1], member, SpvDecorationOffset);
            range->first = offset < range->first ? offset : range->first;
            range->last = offset > range->last ? offset : range->last;
        }
    }
}

static void check_push_constants(const struct side *original, const struct module *before,
                                 const struct module *after)
{
    struct offset_range given = {.first = NONE};
    struct offset_range needed = {.first = NONE};
    cover_push_constants(&given, before, false);
    cover_push_constants(&needed, after, false);
    if (may_read(before, (spvlto_resource){.push_constants = true}))
        for (size_t i = 0; i < original->stage_count; i++)
            cover_push_constants(&given, &original->stages[i], true);
    if (needed.first < given.first || needed.last > given.last)
        conclude(after->verification, VERDICT_INVALID,
                 "the %s stage needs push constants that the original does not",
                 model_word(after->model));
}

static const struct varying *find_in_same_place(const varying_list *list,
                                                const struct varying *wanted)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct varying *varying = &list->at[i];
        if (varying->builtin == NONE && varying->location == wanted->location &&
            varying->component == wanted->component && varying->index == wanted->index)
            return varying;
    }
    return NULL;
}

/*
 * The application sees vertex inputs and fragment outputs. They may be removed, but must not change
 * otherwise.
 */
static void check_outer_interface(const struct module *before, const struct module *after,
                                  uint32_t storage, const char *what)
{
    varying_list originals = list_varyings(before, storage);
    varying_list varyings = list_varyings(after, storage);
    for (size_t i = 0; i < varyings.count; i++) {
        const struct varying *varying = &varyings.at[i];
        if (varying->builtin != NONE)
            continue;
        const struct varying *original = find_in_same_place(&originals, varying);
        if (!original || original->kind != varying->kind || original->width != varying->width ||
            original->count != varying->count)
            conclude(after->verification, VERDICT_INVALID,
                     "the %s at location %u component %u is %s", what, varying->location,
                     varying->component, original ? "retyped" : "new");
    }
}

static bool shades_each_sample(const struct module *fragment)
{
    varying_list inputs = list_varyings(fragment, SpvStorageClassInput);
    for (size_t i = 0; i < inputs.count; i++)
        if (inputs.at[i].sample)
            return true;
    return find_builtin(&inputs, SpvBuiltInSampleId) ||
           find_builtin(&inputs, SpvBuiltInSamplePosition);
}

/* The application counts its workgroups by their size. */
void check_workgroup_size(const struct module *before, const struct module *after)
{
    if (before->kind != SPVLTO_STAGE_COMPUTE)
        return;
    struct dispatch given = plan_dispatch(before);
    struct dispatch needed = plan_dispatch(after);
    if (memcmp(given.size, needed.size, sizeof given.size) != 0)
        conclude(after->verification, VERDICT_INVALID, "the workgroup has another size");
}

void check_contract(struct verification *verification, const struct side *original,
                    const struct side *optimized)
{
    check_stages(verification, original, optimized);
    for (size_t i = 0; i < original->stage_count; i++) {
        const struct module *before = &original->stages[i];
        const struct module *after = &optimized->stages[i];
        check_features(original, after);
        check_descriptors(original, before, after);
        check_push_constants(original, before, after);
        if (after->kind == SPVLTO_STAGE_VERTEX)
            check_outer_interface(before, after, SpvStorageClassInput, "vertex attribute");
        if (after->kind == SPVLTO_STAGE_FRAGMENT)
            check_outer_interface(before, after, SpvStorageClassOutput, "fragment output");
        /* Drawing cannot be relied on here: lavapipe ignores a SampleId that is never read. */
        if (after->kind == SPVLTO_STAGE_FRAGMENT &&
            shades_each_sample(before) != shades_each_sample(after))
            conclude(verification, VERDICT_INVALID, "only one version asks for sample shading");
    }
    check_matching(verification, original, optimized);
}
