/* Writes one function, giving labels, merge instructions and source lines their words back. */
#include "ir/binary/write_state.h"
#include "ir/intern.h"

static ir_draft label(const struct ir_block *block)
{
    return ir_draft_id(block->id);
}

static inline void write_with_notes(struct ir_writer *writer, struct ir_inst *inst)
{
    ir_write_inst(writer, inst);
    ir_keep_notes(writer, inst);
}

/*
 * Line and scope instructions are written many times, each time with a new id. So that id is given
 * by its distance from the first one in the code.
 */
static void write_marker(struct ir_writer *writer, const struct ir_inst *marker)
{
    ptrdiff_t start = writer->free - writer->drafts;
    ir_write_inst(writer, marker);
    if (marker->type)
        writer->drafts[start + 2] =
            ir_draft_id(writer->module->functions.at[0]->definition->id) + writer->last_number - 1;
}

static void end_marker(struct ir_writer *writer, const struct ir_inst *marker)
{
    uint16_t op = marker->op == SpvOpLine        ? SpvOpNoLine
                  : marker->op == IR_DEBUG(Line) ? IR_DEBUG(NoLine)
                                                 : IR_DEBUG(NoScope);
    write_marker(writer, &(struct ir_inst){.op = op, .id = marker->id, .type = marker->type});
}

static void change_marker(struct ir_writer *writer, struct ir_inst **current, struct ir_inst *next)
{
    if (next == *current || (next && *current && ir_same_inst(next, *current)))
        return;
    if (next)
        write_marker(writer, next);
    else
        end_marker(writer, *current);
    *current = next;
}

static void write_origin(struct ir_writer *writer, struct ir_origin *current,
                         const struct ir_inst *inst)
{
    const struct ir_origin *origin = &writer->module->origins.at[inst->origin];
    change_marker(writer, &current->scope, origin->scope);
    change_marker(writer, &current->line, origin->line);
}

/* Predecessors go in block order, whatever order the edits left them in. */
static const uint32_t *sort_preds(struct ir_writer *writer, const struct ir_block *block)
{
    struct ir_block *const *preds = block->preds.at;
    uint32_t *order = ir_reserve(writer->module->scratch, block->preds.count * sizeof *order);
    for (uint32_t i = 0; i < block->preds.count; i++) {
        uint32_t at = i;
        for (; at > 0 && preds[order[at - 1]]->index > preds[i]->index; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return order;
}

static void write_phi(struct ir_writer *writer, struct ir_inst *phi, const uint32_t *order)
{
    ir_draft *words = ir_emit(writer, SpvOpPhi, 3 + 2U * phi->arg_count);
    *words++ = ir_mention(writer, phi->type);
    *words++ = ir_draft_result(writer, phi->id);
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        *words++ = ir_mention(writer, ir_arg(phi, order[i]));
        *words++ = label(phi->block->preds.at[order[i]]);
    }
    ir_keep_notes(writer, phi);
}

static void write_merge(struct ir_writer *writer, const struct ir_block *block)
{
    uint32_t hint_count = block->control ? block->control->literal_count : 1;
    ir_draft *words = block->continue_target ? ir_emit(writer, SpvOpLoopMerge, 3 + hint_count)
                                             : ir_emit(writer, SpvOpSelectionMerge, 2 + hint_count);
    *words++ = label(block->merge);
    if (block->continue_target)
        *words++ = label(block->continue_target);
    for (uint32_t i = 0; i < hint_count; i++)
        *words++ = block->control ? block->control->literals[i] : 0;
}

static void write_branch(struct ir_writer *writer, const struct ir_block *block)
{
    const struct ir_inst *branch = block->last;
    ir_draft *words = ir_emit(writer, branch->op,
                              1 + block->target_count + branch->arg_count + branch->literal_count);
    if (branch->arg_count)
        *words++ = ir_mention(writer, ir_arg(branch, 0));
    *words++ = label(block->targets[0]);

    uint32_t literal = 0;
    for (uint32_t i = 1; i < block->target_count; i++) {
        while (branch->op == SpvOpSwitch &&
               literal < i * (branch->literal_count / (block->target_count - 1)))
            *words++ = branch->literals[literal++];
        *words++ = label(block->targets[i]);
    }
    while (literal < branch->literal_count)
        *words++ = branch->literals[literal++];
}

static void write_block(struct ir_writer *writer, const struct ir_block *block)
{
    *ir_emit(writer, SpvOpLabel, 2) = ir_draft_result(writer, block->id);
    if (block == block->function->entry)
        IR_EACH_INST (variable, block->function->locals)
            write_with_notes(writer, variable);

    struct ir_inst *inst = block->first;
    if (inst->op == SpvOpPhi)
        for (const uint32_t *order = sort_preds(writer, block); inst->op == SpvOpPhi;
             inst = inst->next)
            write_phi(writer, inst, order);

    bool has_origins = !writer->strip_debug && writer->module->origins.count > 1;
    struct ir_origin origin = {0};
    for (; inst; inst = inst->next) {
        if (writer->strip_debug && ir_is_debug(inst))
            continue;
        if (has_origins)
            write_origin(writer, &origin, inst);
        if (inst == block->last && block->merge)
            write_merge(writer, block);
        if (inst == block->last && block->target_count)
            write_branch(writer, block);
        else
            write_with_notes(writer, inst);
    }
}

void ir_write_function(struct ir_writer *writer, const struct ir_function *function)
{
    write_with_notes(writer, function->definition);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        write_with_notes(writer, function->parameters.at[i]);
    IR_EACH_BLOCK (block, function)
        write_block(writer, block);
    ir_emit(writer, SpvOpFunctionEnd, 1);
}
