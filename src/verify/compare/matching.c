/* Lists the faults of each version, and reports the first that only the optimized one has. */
#include "verify/compare/matching.h"

#include "manifest/pipeline.h"
#include "verify/read/interface.h"

enum {
    COMPONENTS_PER_LOCATION = 4
};

enum fault_kind {
    FAULT_NO_OUTPUT,
    FAULT_TYPE,
    FAULT_LONGER_OUTPUT,
    FAULT_PATCH,
    FAULT_PER_PRIMITIVE,
    FAULT_OVERLAP,
    FAULT_MIXED_INTERPOLATION,
    FAULT_NOT_FLAT
};

static const char *const fault_texts[] = {
    [FAULT_NO_OUTPUT] = "has no output in the stage before",
    [FAULT_TYPE] = "has another type than its output",
    [FAULT_LONGER_OUTPUT] = "is shorter than its output, which needs maintenance4",
    [FAULT_PATCH] = "disagrees with its output on Patch",
    [FAULT_PER_PRIMITIVE] = "disagrees with its output on PerPrimitiveEXT",
    [FAULT_OVERLAP] = "overlaps another",
    [FAULT_MIXED_INTERPOLATION] = "is interpolated unlike the rest of its location",
    [FAULT_NOT_FLAT] = "cannot be interpolated, and is not Flat",
};

struct fault {
    enum fault_kind kind;
    spvlto_stage_kind stage;
    bool is_input;
    uint32_t location, component;
};

typedef LIST(struct fault) fault_list;

static void add_fault(fault_list *faults, enum fault_kind kind, const struct module *module,
                      const struct varying *varying)
{
    struct fault fault = {
        .kind = kind,
        .stage = module->kind,
        .is_input = varying->variable[3] == SpvStorageClassInput,
        .location = varying->location,
        .component = varying->component,
    };
    APPEND(module->verification, *faults, fault);
}

static varying_list list_located(const struct module *module, uint32_t storage)
{
    varying_list all = list_varyings(module, storage);
    varying_list located = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].builtin == NONE)
            APPEND(module->verification, located, all.at[i]);
    return located;
}

/* Slots are 32-bit components, counted from the start of location 0. */
static uint64_t first_slot(const struct varying *varying)
{
    return (uint64_t)varying->location * COMPONENTS_PER_LOCATION + varying->component;
}

static uint64_t end_slot(const struct varying *varying)
{
    return first_slot(varying) + (uint64_t)varying->count * (varying->width == 64 ? 2 : 1);
}

static bool overlap(const struct varying *left, const struct varying *right)
{
    return left->patch == right->patch && left->index == right->index &&
           first_slot(left) < end_slot(right) && first_slot(right) < end_slot(left);
}

static void find_overlaps(fault_list *faults, const struct module *module, const varying_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        size_t other = 0;
        while (other < list->count && (other == i || !overlap(&list->at[i], &list->at[other])))
            other++;
        if (other < list->count)
            add_fault(faults, FAULT_OVERLAP, module, &list->at[i]);
    }
}

static bool is_per_vertex(const struct module *module, const struct varying *input)
{
    return has_decoration(module, input->variable[2], SpvDecorationPerVertexKHR);
}

static bool mixes_interpolation(const struct module *module, const struct varying *input,
                                const varying_list *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct varying *other = &inputs->at[i];
        if (other->location == input->location &&
            (other->flat != input->flat || other->no_perspective != input->no_perspective ||
             other->centroid != input->centroid || other->sample != input->sample ||
             is_per_vertex(module, other) != is_per_vertex(module, input)))
            return true;
    }
    return false;
}

static void find_interpolation_faults(fault_list *faults, const struct module *module,
                                      const varying_list *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct varying *input = &inputs->at[i];
        if (mixes_interpolation(module, input, inputs))
            add_fault(faults, FAULT_MIXED_INTERPOLATION, module, input);
        if ((input->kind != NUMBER_FLOAT || input->width == 64) && !input->flat &&
            !is_per_vertex(module, input))
            add_fault(faults, FAULT_NOT_FLAT, module, input);
    }
}

/* A patch and a per-vertex output can share a place. The one that suits the input is preferred. */
static const struct varying *find_output(const varying_list *outputs, const struct varying *input)
{
    const struct varying *found = NULL;
    for (size_t i = 0; i < outputs->count; i++) {
        const struct varying *output = &outputs->at[i];
        if (first_slot(output) == first_slot(input) && (!found || output->patch == input->patch))
            found = output;
    }
    return found;
}

static void find_mismatch(fault_list *faults, const struct module *module,
                          const struct varying *input, const varying_list *outputs)
{
    const struct varying *output = find_output(outputs, input);
    if (!output)
        add_fault(faults, FAULT_NO_OUTPUT, module, input);
    else if (output->patch != input->patch)
        add_fault(faults, FAULT_PATCH, module, input);
    else if (output->per_primitive != input->per_primitive)
        add_fault(faults, FAULT_PER_PRIMITIVE, module, input);
    else if (output->kind != input->kind || output->width != input->width ||
             output->count < input->count)
        add_fault(faults, FAULT_TYPE, module, input);
    else if (output->count > input->count)
        add_fault(faults, FAULT_LONGER_OUTPUT, module, input);
}

static fault_list list_faults(const struct side *side)
{
    fault_list faults = {0};
    varying_list outputs = {0};
    for (size_t i = 0; i < side->stage_count; i++) {
        const struct module *module = &side->stages[i];
        varying_list inputs = list_located(module, SpvStorageClassInput);
        find_overlaps(&faults, module, &inputs);
        if (module->kind == SPVLTO_STAGE_FRAGMENT)
            find_interpolation_faults(&faults, module, &inputs);
        for (size_t j = 0; i > 0 && j < inputs.count; j++)
            find_mismatch(&faults, module, &inputs.at[j], &outputs);
        outputs = list_located(module, SpvStorageClassOutput);
        find_overlaps(&faults, module, &outputs);
    }
    return faults;
}

/* If any output of the original is longer than its input, the device must have maintenance4. */
static bool is_inherited(const struct fault *fault, const fault_list *originals)
{
    for (size_t i = 0; i < originals->count; i++) {
        const struct fault *original = &originals->at[i];
        bool in_same_place =
            original->stage == fault->stage && original->is_input == fault->is_input &&
            original->location == fault->location && original->component == fault->component;
        if (original->kind == fault->kind && (in_same_place || fault->kind == FAULT_LONGER_OUTPUT))
            return true;
    }
    return false;
}

void check_matching(struct verification *verification, const struct side *original,
                    const struct side *optimized)
{
    fault_list originals = list_faults(original);
    fault_list faults = list_faults(optimized);
    for (size_t i = 0; i < faults.count; i++) {
        const struct fault *fault = &faults.at[i];
        if (!is_inherited(fault, &originals))
            conclude(verification, VERDICT_INVALID, "the %s %s at location %u component %u %s",
                     stage_word(fault->stage), fault->is_input ? "input" : "output",
                     fault->location, fault->component, fault_texts[fault->kind]);
    }
}
