/*
 * Put a block on each edge from the header of a selection to a loop's continue target.
 *
 *     if (c) goto next; else f();  g();  next:    =>    if (c) { continue; } else f();  g();
 *
 * SPIRV-Cross leaves out the `continue` of a block that runs on every trip, taking it for the end
 * of the body. From a header, the translated code then runs on into what follows the selection.
 *
 * Changes no value, and no path. Must come after tidy_blocks(), which would undo it.
 */
#include "ir/cfg.h"
#include "ir/structure.h"
#include "passes/passes.h"

static bool split_edges(struct ir_block *header)
{
    bool changed = false;
    for (uint32_t i = 0; i < header->target_count; i++) {
        if (header->targets[i]->continue_of && header->targets[i] != header->merge) {
            ir_split_edge(header, header->targets[i]);
            changed = true;
        }
    }
    return changed;
}

change_set spell_out_continues(struct optimizer *optimizer)
{
    bool changed = false;
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++) {
        struct ir_function *function = optimizer->module->functions.at[i];
        IR_EACH_BLOCK (block, function)
            if (block->merge && !block->continue_target)
                changed |= split_edges(block);
        ir_analyze(function);
    }
    return changed ? CHANGED_CFG : CHANGED_NOTHING;
}
