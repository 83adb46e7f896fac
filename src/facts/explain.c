#include "facts/explain.h"

#include "facts/explain_chain.h"
#include "facts/explain_cures.h"
#include "link/pipeline.h"

struct draft {
    const struct io_slot *output; /* the first of its components */
    bool is_live;
    step_array steps;
    cure_array cures;
};

typedef IR_ARRAY(struct draft) draft_array;

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_place(const spvlto_step *a, const spvlto_step *b)
{
    return same_text(a->name, b->name) && same_text(a->builtin, b->builtin) &&
           a->has_index == b->has_index && a->set == b->set && a->index == b->index;
}

static bool same_step(const spvlto_step *a, const spvlto_step *b)
{
    return a->kind == b->kind && a->stage == b->stage && same_place(a, b) && a->line == b->line &&
           same_text(a->file, b->file) && !a->component_count == !b->component_count;
}

static bool same_cure(const spvlto_cure *a, const spvlto_cure *b)
{
    const spvlto_constant *x = &a->constant;
    const spvlto_constant *y = &b->constant;
    return a->stage == b->stage && x->id == y->id &&
           (x->type == SPVLTO_CONSTANT_BOOLEAN ? x->value.boolean == y->value.boolean
                                               : x->value.integer == y->value.integer);
}

static bool have_same_steps(const struct draft *a, const struct draft *b)
{
    bool same = a->output->index - a->output->lane == b->output->index - b->output->lane &&
                a->steps.count == b->steps.count && a->cures.count == b->cures.count &&
                a->steps.at[0].component_count < IR_MAX_VECTOR;
    for (uint32_t i = 0; same && i < a->steps.count; i++)
        same = same_step(&a->steps.at[i], &b->steps.at[i]);
    for (uint32_t i = 0; same && i < a->cures.count; i++)
        same = same_cure(&a->cures.at[i], &b->cures.at[i]);
    return same;
}

static void add_draft(struct ir_arena *arena, draft_array *drafts, const struct draft *draft)
{
    uint32_t at = 0;
    while (at < drafts->count && !have_same_steps(&drafts->at[at], draft))
        at++;
    if (at == drafts->count) {
        IR_PUSH(arena, *drafts, *draft);
        return;
    }
    for (uint32_t i = 0; i < draft->steps.count; i++) {
        spvlto_step *step = &drafts->at[at].steps.at[i];
        if (step->component_count) {
            step->components[step->component_count] = draft->steps.at[i].components[0];
            step->values[step->component_count++] = draft->steps.at[i].values[0];
        }
    }
}

static draft_array draft_chains(struct linker *linker, const struct stage *stage,
                                const spvlto_output *selector)
{
    const struct io_interface *outputs = &stage->shader.outputs;
    struct ir_arena *arena = &linker->context.lasting;
    bool *is_asked = IR_NEW(arena, bool, outputs->slots.count);
    bool *is_live = IR_NEW(arena, bool, outputs->slots.count);
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        is_asked[i] = io_slot_is_selected(&linker->context.scratch, outputs->slots.at[i], selector);
        is_live[i] = is_asked[i] && is_live_output(stage, outputs->slots.at[i]);
    }
    const cure_array *cures = find_cures(linker, stage, is_live);
    struct tracer tracer = {.linker = linker};
    draft_array drafts = {0};
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *output = outputs->slots.at[i];
        if (is_asked[i])
            add_draft(arena, &drafts,
                      &(struct draft){output, is_live[i], follow_output(&tracer, stage, output),
                                      cures[i]});
    }
    return drafts;
}

/* For an output that the stage may or may not have. */
static struct draft draft_unknown(struct ir_arena *arena, const struct stage *stage,
                                  const spvlto_output *selector)
{
    spvlto_step output = {SPVLTO_STEP_OUTPUT, stage->kind, .has_index = !selector->name,
                          .index = selector->location};
    output.name = selector->name ? ir_format(arena, "%s", selector->name) : NULL;
    struct draft draft = {.is_live = true};
    IR_PUSH(arena, draft.steps, output);
    IR_PUSH(arena, draft.steps, ((spvlto_step){SPVLTO_STEP_LEFT_ALONE, .stage = stage->kind}));
    return draft;
}

static void list_outputs(struct ir_arena *arena, const struct stage *stage,
                         spvlto_explanation *explanation)
{
    step_array list = {0};
    for (uint32_t i = 0; i < stage->shader.outputs.slots.count; i++) {
        const struct io_slot *output = stage->shader.outputs.slots.at[i];
        spvlto_step step = step_at_slot(arena, SPVLTO_STEP_OUTPUT, stage->kind, output);
        step.component_count = 0;
        if (step.builtin)
            step = (spvlto_step){step.kind, step.stage, .builtin = step.builtin};
        if (!list.count || !same_place(&list.at[list.count - 1], &step))
            IR_PUSH(arena, list, step);
    }
    explanation->outputs = list.at;
    explanation->output_count = list.count;
}

void explain_pipeline(struct linker *linker, spvlto_stage_kind kind, const spvlto_output *selector)
{
    const struct stage *stage = linker->stages;
    while (stage < linker->stages + linker->stage_count && stage->kind != kind)
        stage++;
    if (stage == linker->stages + linker->stage_count)
        return;
    settle_pipeline(linker);

    struct ir_arena *arena = &linker->output.arena;
    draft_array drafts = draft_chains(linker, stage, selector);
    if (!drafts.count && (!stage->shader.module || stage->shader.outputs.open))
        IR_PUSH(arena, drafts, draft_unknown(arena, stage, selector));
    spvlto_chain *chains = IR_NEW(arena, spvlto_chain, drafts.count);
    for (uint32_t i = 0; i < drafts.count; i++) {
        const struct draft *draft = &drafts.at[i];
        chains[i] = (spvlto_chain){draft->is_live, draft->steps.at, draft->steps.count,
                                   draft->cures.at, draft->cures.count};
    }
    linker->output.explanation = (spvlto_explanation){chains, .chain_count = drafts.count};
    list_outputs(arena, stage, &linker->output.explanation);
}
