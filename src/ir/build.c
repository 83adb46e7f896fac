#include "ir/build.h"

#include "ir/constants.h"
#include "ir/intern.h"
#include "ir/pointers.h"

static void set_operands(struct ir_inst *inst, struct ir_inst *const *args,
                         const uint32_t *literals)
{
    if (args)
        memcpy(inst->args, args, inst->arg_count * sizeof *args);
    if (literals)
        memcpy(inst->literals, literals, inst->literal_count * sizeof *literals);
}

static struct ir_inst *place(struct ir_cursor at, struct ir_inst *inst)
{
    inst->origin = at.before->origin;
    ir_insert(at.before->block, at.before, inst);
    return inst;
}

struct ir_inst *ir_build(struct ir_cursor at, uint32_t op, struct ir_inst *type,
                         struct ir_inst *const *args, uint32_t arg_count)
{
    struct ir_inst *inst = ir_new_inst(at.module, op, type, arg_count, 0);
    set_operands(inst, args, NULL);
    return place(at, inst);
}

struct ir_inst *ir_build_load(struct ir_cursor at, struct ir_inst *pointer)
{
    struct ir_inst *load = ir_build(at, SpvOpLoad, ir_pointee(pointer), &pointer, 1);
    load->flags |= pointer->flags & IR_RELAXED;
    return load;
}

struct ir_inst *ir_build_store(struct ir_cursor at, struct ir_inst *pointer, struct ir_inst *value)
{
    return ir_build(at, SpvOpStore, NULL, (struct ir_inst *[]){pointer, value}, 2);
}

struct ir_inst *ir_build_copy(struct ir_cursor at, struct ir_inst *value)
{
    struct ir_inst *copy = ir_build(at, SpvOpCopyObject, value->type, &value, 1);
    copy->flags |= value->flags & (IR_RELAXED | IR_NON_UNIFORM);
    return copy;
}

struct ir_inst *ir_build_chain(struct ir_cursor at, struct ir_inst *base,
                               struct ir_inst *const *indices, uint32_t count)
{
    if (!count)
        return base;
    struct ir_inst *chain = ir_new_inst(at.module, SpvOpAccessChain, NULL, count + 1, 0);
    struct ir_inst *type = ir_pointee(base);
    chain->args[0] = base;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t member = IR_NONE;
        ir_constant_index(indices[i], &member);
        type = ir_member_type(at.module, type, member);
        chain->args[i + 1] = indices[i];
    }
    chain->type = ir_pointer_type(at.module, ir_storage_of(base), type);
    return place(at, chain);
}

struct ir_inst *ir_build_extract(struct ir_cursor at, struct ir_inst *composite,
                                 const uint32_t *indices, uint32_t count)
{
    if (!count)
        return composite;
    struct ir_inst *type = composite->type;
    for (uint32_t i = 0; i < count; i++)
        type = ir_member_type(at.module, type, indices[i]);
    struct ir_inst *extract = ir_new_inst(at.module, SpvOpCompositeExtract, type, 1, count);
    set_operands(extract, &composite, indices);
    return place(at, extract);
}

struct ir_inst *ir_build_insert(struct ir_cursor at, struct ir_inst *part,
                                struct ir_inst *composite, const uint32_t *indices, uint32_t count)
{
    if (!count)
        return part;
    struct ir_inst *insert =
        ir_new_inst(at.module, SpvOpCompositeInsert, composite->type, 2, count);
    set_operands(insert, (struct ir_inst *[]){part, composite}, indices);
    return place(at, insert);
}

static uint32_t path_to_scalar(const struct ir_module *module, const struct ir_inst *type,
                               uint32_t scalar, uint32_t *indices)
{
    uint32_t count = 0;
    for (; ir_is_composite(type); count++) {
        indices[count] = ir_member_holding(type, &scalar);
        type = ir_member_type(module, type, indices[count]);
    }
    return count;
}

struct ir_inst *ir_build_extract_scalar(struct ir_cursor at, struct ir_inst *value, uint32_t scalar)
{
    uint32_t indices[IR_MAX_TYPE_DEPTH];
    uint32_t count = path_to_scalar(at.module, value->type, scalar, indices);
    return ir_build_extract(at, value, indices, count);
}

struct ir_inst *ir_build_insert_scalar(struct ir_cursor at, struct ir_inst *part,
                                       struct ir_inst *value, uint32_t scalar)
{
    uint32_t indices[IR_MAX_TYPE_DEPTH];
    uint32_t count = path_to_scalar(at.module, value->type, scalar, indices);
    return ir_build_insert(at, part, value, indices, count);
}

void ir_redirect(struct ir_inst *access, const struct ir_path *path, uint32_t skip,
                 struct ir_inst *root)
{
    access->args[0] =
        ir_build_chain(ir_before(access), root, path->indices + skip, path->length - skip);
}

void ir_split_access(struct ir_inst *access, struct ir_inst *const *parts, uint32_t count,
                     struct ir_inst **accesses)
{
    struct ir_cursor at = ir_before(access);
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i])
            accesses[i] = NULL;
        else if (access->op == SpvOpLoad)
            accesses[i] = ir_build_load(at, parts[i]);
        else
            accesses[i] =
                ir_build_store(at, parts[i], ir_build_extract(at, ir_arg(access, 1), &i, 1));
    }
    if (access->op == SpvOpStore) {
        ir_remove(access);
        return;
    }
    ir_rewrite(at.module, access, SpvOpCompositeConstruct, accesses, count, NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        if (!parts[i])
            access->args[i] = ir_undef(at.module, ir_member_type(at.module, access->type, i));
}

struct ir_inst *ir_build_phi(struct ir_block *block, struct ir_inst *type)
{
    struct ir_inst *phi =
        ir_new_inst(block->function->module, SpvOpPhi, type, block->preds.count, 0);
    ir_insert(block, block->first, phi);
    return phi;
}

static struct ir_inst *new_variable(struct ir_module *module, uint32_t storage,
                                    struct ir_inst *type)
{
    struct ir_inst *variable =
        ir_new_inst(module, SpvOpVariable, ir_pointer_type(module, storage, type), 0, 1);
    variable->literals[0] = storage;
    variable->layout = 1;
    return variable;
}

struct ir_inst *ir_new_local(struct ir_function *function, struct ir_inst *type)
{
    struct ir_inst *variable = new_variable(function->module, SpvStorageClassFunction, type);
    ir_insert(function->locals, NULL, variable);
    return variable;
}

struct ir_inst *ir_new_global(struct ir_module *module, uint32_t storage, struct ir_inst *type)
{
    struct ir_inst *variable = new_variable(module, storage, type);
    ir_add_global(module, variable);
    return variable;
}

void ir_rewrite(struct ir_module *module, struct ir_inst *inst, uint32_t op,
                struct ir_inst *const *args, uint32_t arg_count, const uint32_t *literals,
                uint32_t literal_count)
{
    ir_reshape(module, inst, op, arg_count, literal_count);
    set_operands(inst, args, literals);
}
