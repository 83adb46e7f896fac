/*
 * Freeze the exact code, which is all that feeds a position, a tessellation level or an Invariant
 * output. Later passes leave the form of frozen code alone: optimize.h says why.
 *
 *     p = m * a;  gl_Position = p;  uv = p.xy;    =>    the first two statements are frozen
 *
 * Only sets IR_FROZEN. Must not freeze code that feeds only other outputs.
 */
#include "liveness/liveness.h"
#include "passes/passes.h"

static void freeze_block(const struct ir_block *block, const ir_lanes *exact)
{
    IR_EACH_INST (inst, block)
        inst->flags |= exact[inst->id] ? IR_FROZEN : 0;
}

const ir_lanes *find_exact_lanes(const struct optimizer *optimizer)
{
    /* How much of the payload the mesh stage reads depends on the pipeline, so all of it counts. */
    struct shader shader = *optimizer->shader;
    shader.payload = (struct payload){0};
    return find_liveness(&shader, IO_EXACT).lanes;
}

change_set freeze_exact_code(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    const ir_lanes *exact = find_exact_lanes(optimizer);
    for (uint32_t i = 0; i < module->variables.count; i++)
        module->variables.at[i]->flags |= exact[module->variables.at[i]->id] ? IR_FROZEN : 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        freeze_block(module->functions.at[i]->locals, exact);
        IR_EACH_BLOCK (block, module->functions.at[i])
            freeze_block(block, exact);
    }
    return CHANGED_NOTHING;
}
