/*
 * Unroll a loop with a small, known number of trips, where it is marked Unroll, or where that
 * shrinks the code or lets part of an interface array die.
 *
 *     for (i = 0; i < 2; i++) sum += taps[i];    =>    sum += taps[0];  sum += taps[1];
 *
 * Each full trip is peeled off in front of the loop. The loop then leaves at its first exit test,
 * so the code after it still finds its values. simplify() and tidy_blocks() remove what is left.
 *
 * Must not touch a loop that has a second exit or a `continue`, one that is frozen or marked
 * DontUnroll, or any under maximal reconvergence.
 */
#include "ir/cfg.h"
#include "ir/clone_map.h"
#include "ir/constants.h"
#include "ir/structure.h"
#include "passes/control/control.h"
#include "passes/passes.h"

struct peeler {
    struct ir_module *module;
    const struct counted_loop *loop;
    struct ir_clone_map clones; /* of the loop, for the current trip */
};

/* The header's phis are not copied: each maps to its value at the start of the trip. */
static void copy_blocks(const struct peeler *peeler, uint32_t entry)
{
    const struct counted_loop *loop = peeler->loop;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const struct ir_block *block = loop_block(loop, i);
        struct ir_block *copy = ir_map_block(&peeler->clones, block, block->function);
        IR_EACH_INST (inst, block) {
            bool is_carried = i == 0 && inst->op == SpvOpPhi;
            peeler->clones.values[inst->id] =
                is_carried ? ir_arg(inst, entry) : ir_clone_inst(peeler->module, inst);
            if (!is_carried)
                ir_insert(copy, NULL, peeler->clones.values[inst->id]);
        }
    }
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (copy, peeler->clones.blocks[loop_block(loop, i)->id])
            ir_map_operands(&peeler->clones, copy);
}

/* Makes the copy run straight through, and then enter the loop. */
static void link_trip(const struct peeler *peeler, struct ir_block *before)
{
    const struct counted_loop *loop = peeler->loop;
    struct ir_block *header = loop->header;
    struct ir_block *first = peeler->clones.blocks[header->id];
    struct ir_block *last = peeler->clones.blocks[loop->latch->id];
    for (uint32_t i = 1; i < loop->block_count; i++)
        ir_copy_edges(peeler->clones.blocks[loop_block(loop, i)->id], loop_block(loop, i),
                      peeler->clones.blocks);
    struct ir_block *inside = header->targets[header->targets[0] == header->merge];
    ir_branch(first, peeler->clones.blocks[inside->id]);
    if (loop->exit != loop->latch)
        ir_branch(peeler->clones.blocks[loop->exit->id],
                  peeler->clones.blocks[loop->exit->targets[!loop->leaves_if_false]->id]);
    ir_branch(last, header);
    ir_retarget(before, header, first);

    if (header->merge_of)
        ir_set_merge(header->merge_of, first, header->merge_of->continue_target);
    if (header->continue_of)
        ir_set_merge(header->continue_of, header->continue_of->merge, first);
}

static void peel_trip(const struct peeler *peeler)
{
    struct ir_block *header = peeler->loop->header;
    uint32_t entry = header->preds.at[0] == peeler->loop->latch;
    copy_blocks(peeler, entry);
    link_trip(peeler, header->preds.at[entry]);
    /* The back edge is now the first, and the new trip the second. */
    for (struct ir_inst *phi = header->first; phi->op == SpvOpPhi; phi = phi->next)
        phi->args[1] = ir_clone_of(&peeler->clones, phi->args[0]);
}

static void unroll(struct peeler *peeler, const struct counted_loop *loop)
{
    peeler->loop = loop;
    /* A placeholder target for the copied exit edges, until link_trip() removes them. */
    ir_map_block(&peeler->clones, loop->header->merge, loop->header->function);
    for (uint32_t i = 0; i < loop->repeats; i++)
        peel_trip(peeler);
    loop->exit->last->args[0] = ir_bool(peeler->module, !loop->leaves_if_false);
    for (uint32_t i = 0; i < loop->block_count; i++)
        IR_EACH_INST (inst, loop_block(loop, i))
            peeler->clones.values[inst->id] = NULL;
}

/* Inner loops first. A loop around one that is unrolled waits for the next round. */
static bool unroll_in_function(struct shader *shader, struct ir_function *function,
                               uint32_t *budget)
{
    struct ir_module *module = shader->module;
    IR_ARRAY(struct counted_loop) chosen = {0};
    struct unroll_tables tables = {0};
    uint32_t first_chosen = UINT32_MAX;
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        struct ir_block *header = function->blocks.at[i];
        struct counted_loop loop;
        if (!header->continue_target || ir_is_frozen(header->last) ||
            header->merge->index >= first_chosen || !count_trips(header, &loop) ||
            !is_worth_unrolling(shader, &loop, &tables, budget))
            continue;
        IR_PUSH(module->scratch, chosen, loop);
        first_chosen = i;
    }
    if (!chosen.count)
        return false;
    struct peeler peeler = {module, .clones = ir_new_clone_map(module)};
    for (uint32_t i = 0; i < chosen.count; i++)
        unroll(&peeler, &chosen.at[i]);
    ir_analyze(function);
    return true;
}

change_set unroll_loops(struct optimizer *optimizer)
{
    const struct ir_module *module = optimizer->module;
    bool changed = false;
    for (uint32_t i = 0; i < module->functions.count && !module->reconverges_maximally; i++)
        changed |= unroll_in_function(optimizer->shader, module->functions.at[i],
                                      &optimizer->growth_budget);
    return changed ? CHANGED_ANYTHING : CHANGED_NOTHING;
}
