#include "passes/memory/part_loads.h"

#include "ir/constants.h"
#include "ir/notes.h"

struct ir_inst *indexed_type(const struct ir_module *module, const struct ir_inst *type,
                             const struct ir_inst *index)
{
    uint32_t member = 0;
    ir_constant_index(index, &member);
    return ir_member_type(module, type, member);
}

/* A number that divides the part's offset in bytes. A missing decoration gives an odd one. */
static uint32_t offset_factor(const struct ir_inst *type, const struct ir_inst *index)
{
    uint32_t member = 1;
    ir_constant_index(index, &member);
    switch (type->op) {
    case SpvOpTypeStruct:
        return ir_decoration(type, member, SpvDecorationOffset);
    case SpvOpTypeMatrix:
    case SpvOpTypeVector:
        return ir_bit_width(ir_scalar_type(ir_arg(type, 0))) / 8;
    default:
        return member * ir_decoration(type, IR_NONE, SpvDecorationArrayStride);
    }
}

/* The alignment that is left after going along, or back along, the indices from `first` on. */
static uint32_t align_along(const struct ir_module *module, uint32_t alignment,
                            const struct ir_path *path, uint32_t first)
{
    const struct ir_inst *type = ir_pointee(path->root);
    for (uint32_t i = 0; i < path->length; i++) {
        if (i >= first)
            alignment |= offset_factor(type, path->indices[i]);
        type = indexed_type(module, type, path->indices[i]);
    }
    return alignment & (0U - alignment);
}

static uint32_t non_uniform_flag(const struct ir_inst *load)
{
    uint32_t flags = load->flags;
    for (const struct ir_inst *link = ir_arg(load, 0); ir_is_chain(link); link = ir_arg(link, 0))
        flags |= link->flags;
    return flags & IR_NON_UNIFORM;
}

struct ir_inst *build_part_load(struct ir_cursor at, const struct ir_inst *model,
                                const struct ir_path *path, uint32_t common)
{
    struct ir_inst *pointer = ir_build_chain(at, path->root, path->indices, path->length);
    struct ir_inst *load = ir_build_load(at, pointer);
    load->flags |= non_uniform_flag(model);
    if (path->length)
        pointer->flags |= load->flags & IR_NON_UNIFORM;
    if (!model->literal_count)
        return load;

    ir_rewrite(at.module, load, SpvOpLoad, &pointer, 1, model->literals, model->literal_count);
    if ((load->literals[0] & SpvMemoryAccessAlignedMask) && load->literal_count > 1) {
        struct ir_path known;
        ir_trace(at.module, ir_arg(model, 0), &known);
        uint32_t of_common = align_along(at.module, load->literals[1], &known, common);
        load->literals[1] = align_along(at.module, of_common, path, common);
    }
    return load;
}
