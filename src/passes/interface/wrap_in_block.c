#include "passes/interface/wrap_in_block.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/intern.h"

bool can_wrap_in_block(const struct io_variable *variable, const struct ir_variable_uses *uses)
{
    return !(uses && uses->escapes) && !variable->inst->arg_count &&
           !ir_has_decoration(variable->inst, SpvDecorationComponent) &&
           ir_can_invent(variable->type) && ir_pointee(variable->inst)->scalars;
}

/* Every device allows patches of this many vertices. */
enum {
    MAX_PATCH_VERTICES = 32
};

/* In GLSL, an array of blocks that a tessellation stage reads must have the greatest length. */
static struct ir_inst *vertex_count(struct ir_module *module, const struct ir_inst *variable)
{
    const struct ir_inst *array = ir_pointee(variable);
    bool reads_patch =
        ir_storage_of(variable) == SpvStorageClassInput && module->stage != SPVLTO_STAGE_GEOMETRY;
    return reads_patch && ir_member_count(array) < MAX_PATCH_VERTICES
               ? ir_uint(module, MAX_PATCH_VERTICES)
               : ir_arg(array, 1);
}

static struct ir_inst *declare(struct ir_module *module, const struct io_variable *variable,
                               const char *block_name)
{
    struct ir_inst *old = variable->inst;
    struct ir_inst *type = ir_new_inst(module, SpvOpTypeStruct, NULL, 1, 0);
    type->args[0] = variable->type;
    ir_decorate(module, type, SpvDecorationBlock, IR_NONE);
    ir_set_member_name(module, type, 0, "value");
    ir_set_name(module, type, block_name);
    ir_add_global(module, type);
    if (variable->per_vertex)
        type = ir_array_type(module, type, vertex_count(module, old));

    struct ir_inst *block = ir_new_global(module, ir_storage_of(old), type);
    block->flags = old->flags;
    block->notes = old->notes;
    old->flags &= (uint32_t) ~(IR_LISTED | IR_PINNED);
    return block;
}

/* `vertex` is NULL where there is no per-vertex array. */
static struct ir_inst *point_to_member(struct ir_cursor at, struct ir_inst *block,
                                       struct ir_inst *vertex)
{
    struct ir_inst *indices[] = {vertex, ir_uint(at.module, 0)};
    return ir_build_chain(at, block, indices + !vertex, vertex ? 2 : 1);
}

static void redirect(struct ir_inst *access, struct ir_inst *block, bool per_vertex)
{
    struct ir_cursor at = ir_before(access);
    struct ir_path path;
    ir_trace(at.module, ir_arg(access, 0), &path);
    if (!per_vertex || path.length) {
        ir_redirect(access, &path, per_vertex,
                    point_to_member(at, block, per_vertex ? path.indices[0] : NULL));
        return;
    }
    uint32_t count = ir_member_count(ir_pointee(path.root));
    struct ir_inst **vertices = IR_NEW(at.module->scratch, struct ir_inst *, count);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = point_to_member(at, block, ir_uint(at.module, i));
    ir_split_access(access, vertices, count, IR_NEW(at.module->scratch, struct ir_inst *, count));
}

struct ir_inst *wrap_in_block(struct ir_module *module, const struct io_variable *variable,
                              const struct ir_variable_uses *uses, const char *block_name)
{
    struct ir_inst *block = declare(module, variable, block_name);
    for (uint32_t i = 0; uses && i < uses->accesses.count; i++)
        redirect(uses->accesses.at[i], block, variable->per_vertex);
    return block;
}
