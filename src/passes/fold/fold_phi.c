/*
 * Replaces a phi that can only have one value.
 *
 *     x = phi(a, undefined, x)    =>    a
 */
#include "analysis/predict.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/fold/fold.h"

struct ir_inst *fold_phi(struct ir_module *module, struct ir_inst *phi)
{
    struct ir_inst *only = NULL;
    bool has_undefined = false;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        struct ir_inst *value = ir_arg(phi, i);
        if (ir_is_undef(value))
            has_undefined = true;
        else if (only && value != only && value != phi)
            return phi->block->continue_target
                       ? predict(&(struct predictor){.loop = phi->block}, phi)
                       : NULL;
        else if (value != phi)
            only = value;
    }
    if (!only)
        return ir_undef(module, phi->type);
    return !has_undefined || ir_available_before(only, phi->block) ? only : NULL;
}
