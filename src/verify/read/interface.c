#include "verify/read/interface.h"

enum {
    MAX_VARYINGS = 4096
};

struct flattener {
    const struct module *module;
    varying_list found;
    uint32_t location;
};

enum number_kind number_kind_of(const uint32_t *scalar_type)
{
    if (opcode_of(scalar_type) == SpvOpTypeFloat)
        return NUMBER_FLOAT;
    return opcode_of(scalar_type) == SpvOpTypeInt && word_of(scalar_type, 3) ? NUMBER_SIGNED
                                                                             : NUMBER_UNSIGNED;
}

static void apply_decorations(struct flattener *flattener, struct varying *varying, uint32_t id,
                              uint32_t member)
{
    const struct module *module = flattener->module;
    const struct {
        uint32_t decoration;
        uint32_t *value;
    } numbers[] = {
        {SpvDecorationLocation, &flattener->location},
        {SpvDecorationComponent, &varying->component},
        {SpvDecorationIndex, &varying->index},
        {SpvDecorationBuiltIn, &varying->builtin},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (decoration_of(module, id, member, numbers[i].decoration) != NONE)
            *numbers[i].value = decoration_of(module, id, member, numbers[i].decoration);

    varying->patch |= decoration_of(module, id, member, SpvDecorationPatch) != NONE;
    varying->per_primitive |=
        decoration_of(module, id, member, SpvDecorationPerPrimitiveEXT) != NONE;
    varying->flat |= decoration_of(module, id, member, SpvDecorationFlat) != NONE;
    varying->no_perspective |=
        decoration_of(module, id, member, SpvDecorationNoPerspective) != NONE;
    varying->centroid |= decoration_of(module, id, member, SpvDecorationCentroid) != NONE;
    varying->sample |= decoration_of(module, id, member, SpvDecorationSample) != NONE;
}

static void flatten(struct flattener *flattener, struct varying varying, const uint32_t *type)
{
    const struct module *module = flattener->module;
    bool is_vector = opcode_of(type) == SpvOpTypeVector;
    if (flattener->found.count > MAX_VARYINGS)
        module_reject(module, "the interface is larger than any device's");
    if (varying.builtin != NONE) {
        APPEND(module->verification, flattener->found, varying);
    } else if (is_vector || !member_count(module, type)) {
        const uint32_t *scalar = is_vector ? member_type(module, type, 0) : type;
        varying.kind = number_kind_of(scalar);
        varying.width = opcode_of(scalar) == SpvOpTypePointer ? 64 : word_of(scalar, 2);
        varying.count = is_vector ? member_count(module, type) : 1;
        varying.location = flattener->location;
        flattener->location += varying.width == 64 && varying.count > 2 ? 2 : 1;
        APPEND(module->verification, flattener->found, varying);
    } else {
        for (uint32_t i = 0; i < member_count(module, type); i++) {
            struct varying part = varying;
            if (opcode_of(type) == SpvOpTypeStruct) {
                part.member = varying.member == NONE ? i : varying.member;
                apply_decorations(flattener, &part, type[1], i);
            }
            flatten(flattener, part, member_type(module, type, i));
        }
    }
}

static bool is_per_vertex(const struct module *module, const uint32_t *variable)
{
    const uint32_t *type = pointee_of(module, variable);
    bool is_input = variable[3] == SpvStorageClassInput;
    if (!is_array(type) || has_decoration(module, variable[2], SpvDecorationPatch) ||
        decoration_of(module, strip_arrays(module, type)[1], 0, SpvDecorationPatch) != NONE)
        return false;
    switch (module->kind) {
    case SPVLTO_STAGE_TESS_CONTROL:
        return true;
    case SPVLTO_STAGE_TESS_EVALUATION:
    case SPVLTO_STAGE_GEOMETRY:
        return is_input;
    case SPVLTO_STAGE_MESH:
        return !is_input;
    default:
        return has_decoration(module, variable[2], SpvDecorationPerVertexKHR);
    }
}

varying_list list_varyings(const struct module *module, uint32_t storage)
{
    struct flattener flattener = {.module = module};
    for (size_t i = 0; i < module->variables.count; i++) {
        const uint32_t *variable = module->variables.at[i];
        if (word_of(variable, 3) != storage)
            continue;
        const uint32_t *type = pointee_of(module, variable);
        struct varying varying = {.variable = variable, .member = NONE, .builtin = NONE};
        apply_decorations(&flattener, &varying, variable[2], NONE);
        flatten(&flattener, varying,
                is_per_vertex(module, variable) ? member_type(module, type, 0) : type);
    }
    return flattener.found;
}

const struct varying *find_builtin(const varying_list *varyings, uint32_t builtin)
{
    for (size_t i = 0; i < varyings->count; i++)
        if (varyings->at[i].builtin == builtin)
            return &varyings->at[i];
    return NULL;
}
