#include "ir/intern.h"

#include "ir/constants.h"
#include "ir/types.h"

enum {
    FIRST_CAPACITY = 128
};

uint32_t ir_hash_inst(const struct ir_inst *inst)
{
    uint32_t hash = ir_hash_step(inst->op, inst->type ? inst->type->id << 16 : 0);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        hash = ir_hash_step(hash, ir_arg(inst, i)->id);
    for (uint32_t i = 0; i < inst->literal_count; i++)
        hash = ir_hash_step(hash, inst->literals[i]);
    return hash;
}

bool ir_same_inst(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->op != b->op || a->type != b->type || a->arg_count != b->arg_count ||
        a->literal_count != b->literal_count)
        return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (ir_arg(a, i) != ir_arg(b, i))
            return false;
    for (uint32_t i = 0; i < a->literal_count; i++)
        if (a->literals[i] != b->literals[i])
            return false;
    return true;
}

static struct ir_inst **find_slot(const struct ir_module *module, const struct ir_inst *key)
{
    uint32_t mask = module->interned_capacity - 1;
    uint32_t at = ir_hash_inst(key) & mask;
    while (module->interned[at] && !ir_same_inst(module->interned[at], key))
        at = (at + 1) & mask;
    return &module->interned[at];
}

static void make_room(struct ir_module *module)
{
    struct ir_inst **old = module->interned;
    uint32_t old_capacity = module->interned_capacity;
    if (module->interned_count < old_capacity / 2)
        return;
    module->interned_capacity = old_capacity ? old_capacity * 4 : FIRST_CAPACITY;
    module->interned = IR_NEW(module->arena, struct ir_inst *, module->interned_capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *find_slot(module, old[i]) = old[i];
}

void ir_add_global(struct ir_module *module, struct ir_inst *global)
{
    if (!global->type)
        ir_measure_type(module, global);
    else if (ir_is_constant(global))
        global->flags |= ir_classify_constant(global);
    IR_PUSH(module->arena, module->globals, global);
    if (ir_is_variable(global))
        IR_PUSH(module->arena, module->variables, global);
}

static void fill_slot(struct ir_module *module, struct ir_inst **slot, struct ir_inst *global)
{
    *slot = global;
    module->interned_count++;
    ir_add_global(module, global);
}

struct ir_inst *ir_intern(struct ir_module *module, const struct ir_inst *key)
{
    make_room(module);
    struct ir_inst **slot = find_slot(module, key);
    if (!*slot) {
        struct ir_inst *global = ir_clone_inst(module, key);
        ir_set_opcode(global, key->op);
        fill_slot(module, slot, global);
    }
    return *slot;
}

struct ir_inst *ir_adopt(struct ir_module *module, struct ir_inst *global)
{
    make_room(module);
    struct ir_inst **slot = find_slot(module, global);
    if (!*slot)
        fill_slot(module, slot, global);
    return *slot;
}
