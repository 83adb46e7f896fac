#include "analysis/write_order.h"

#include "analysis/alias.h"
#include "ir/pointers.h"
#include "ir/structure.h"

/* The positions of the writes that the backward walk met last. */
struct walk {
    const struct ir_module *module;
    uint32_t *own; /* by variable id */
    uint32_t workgroup, other_shared;
};

static uint32_t *next_write_to(struct walk *walk, const struct ir_inst *access)
{
    const struct ir_inst *root = ir_pointer_root(ir_arg(access, 0));
    if (ir_memory_of(walk->module, access) == IR_MEMORY_PRIVATE)
        return &walk->own[root->id];
    return ir_storage_of(root) == SpvStorageClassWorkgroup ? &walk->workgroup : &walk->other_shared;
}

struct write_order find_write_order(struct ir_module *module)
{
    struct write_order order = {IR_TABLE(module, uint32_t), IR_TABLE(module, uint32_t),
                                module->id_count};
    struct walk walk = {module, .own = IR_TABLE(module, uint32_t)};
    uint32_t position = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ir_block_array *blocks = &module->functions.at[i]->blocks;
        for (uint32_t j = blocks->count; j-- > 0;) {
            for (const struct ir_inst *inst = blocks->at[j]->last; inst; inst = inst->prev) {
                order.position[inst->id] = ++position;
                if (inst->op == SpvOpLoad)
                    order.next_write[inst->id] = *next_write_to(&walk, inst);
                else if (inst->op == SpvOpStore && ir_memory_of(module, inst) < IR_MEMORY_COHERENT)
                    *next_write_to(&walk, inst) = position;
                else if (ir_may_write(inst))
                    walk.workgroup = walk.other_shared = position;
            }
            order.position[blocks->at[j]->id] = ++position;
        }
    }
    return order;
}

bool is_unwritten_until(const struct write_order *order, const struct ir_inst *load,
                        const struct ir_inst *later)
{
    if (load->id >= order->id_count || later->id >= order->id_count)
        return false;
    /* In a loop that the load is outside of, `later` also follows the rest of the last trip. */
    uint32_t end = order->position[later->id];
    const struct ir_block *block = later->block;
    for (; block && block->index > load->block->index; block = block->header)
        if (block->continue_target)
            end = order->position[block->merge->id];
    return order->next_write[load->id] <= end;
}
