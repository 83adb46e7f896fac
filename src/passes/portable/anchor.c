#include "passes/portable/anchor.h"

#include "ir/build.h"

void anchor(struct ir_module *module, struct ir_inst *inst)
{
    struct ir_inst *original = ir_clone_inst(module, inst);
    ir_insert(inst->block, inst, original);
    if (inst->type->op == SpvOpTypePointer && !(inst->type->flags & IR_OPAQUE)) {
        /* SPIRV-Cross sees through the copy of a buffer pointer. */
        struct ir_inst *local = ir_new_local(inst->block->function, inst->type);
        ir_build_store(ir_before(inst), local, original);
        ir_rewrite(module, inst, SpvOpLoad, &local, 1, NULL, 0);
    } else {
        ir_rewrite(module, inst, SpvOpCopyObject, &original, 1, NULL, 0);
    }
    inst->notes = NULL;
    inst->flags &= IR_RELAXED | IR_NON_UNIFORM;
}
