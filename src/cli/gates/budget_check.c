/* Each error points at the limit that was exceeded, and its notes say what takes up the room. */
#include "cli/gates/budget.h"

#include <inttypes.h>

#include "cli/report/occupants.h"

/* Frees `text`. */
static void note(struct diagnostics *diagnostics, const struct limit *limit, struct text *text)
{
    if (text->out_of_memory)
        diagnose_out_of_memory(diagnostics, limit->place);
    else
        diagnose_note(diagnostics, limit->place, "%s", text->bytes);
    text_free(text);
}

static void note_share(struct diagnostics *diagnostics, const struct limit *limit,
                       const spvlto_result *stage, size_t share)
{
    struct text text = {0};
    text_printf(&text, "the %s stage has %zu", stage_word(stage->kind), share);
    if (stage_sends_varyings(stage->kind))
        occupants_add_all(&text, ", and sends ", stage);
    note(diagnostics, limit, &text);
}

static void note_left_alone(struct diagnostics *diagnostics, const struct limit *limit,
                            const spvlto_result *stage)
{
    for (size_t i = 0; i < stage->left_alone_count; i++) {
        const spvlto_left_alone *thing = spvlto_result_left_alone(stage, i);
        if (thing->builtin)
            continue;
        struct text text = {0};
        if (thing->has_location)
            occupants_add_name(&text, thing->name, thing->location);
        else
            text_append_string(&text, "the interface");
        text_printf(&text, " was left alone: %s", thing->explanation);
        note(diagnostics, limit, &text);
    }
}

static void check_interface(const struct limit *limit, const char *name, const spvlto_result *stage,
                            struct diagnostics *diagnostics)
{
    size_t count = stage->after.locations;
    if (count <= limit->most)
        return;
    diagnose_error(diagnostics, limit->place,
                   "pipeline \"%s\" has %zu location%s after its %s stage; the limit is %" PRIu64,
                   name, count, count == 1 ? "" : "s", stage_word(stage->kind), limit->most);
    note_share(diagnostics, limit, stage, count);
    note_left_alone(diagnostics, limit, stage);
}

static size_t share_of(const spvlto_result *stage, enum budget_figure figure)
{
    return figure == BUDGET_BYTES ? stage->after.bytes : stage->after.instructions;
}

static void check_total(const struct limit *limit, enum budget_figure figure, const char *name,
                        const spvlto_pipeline *optimized, struct diagnostics *diagnostics)
{
    const spvlto_result *stage = NULL;
    size_t total = 0;
    for (size_t i = 0; (stage = spvlto_pipeline_stage(optimized, i)) != NULL; i++)
        total += share_of(stage, figure);
    if (total <= limit->most)
        return;
    diagnose_error(diagnostics, limit->place, "pipeline \"%s\" has %zu %s; the limit is %" PRIu64,
                   name, total, budget_figure_words[figure], limit->most);
    for (size_t i = 0; (stage = spvlto_pipeline_stage(optimized, i)) != NULL; i++)
        note_share(diagnostics, limit, stage, share_of(stage, figure));
}

void budget_check(const struct limit *const limits[BUDGET_FIGURE_COUNT], const char *name,
                  const spvlto_pipeline *optimized, struct diagnostics *diagnostics)
{
    for (size_t i = 0; limits[BUDGET_LOCATIONS] && i < spvlto_pipeline_stage_count(optimized); i++)
        check_interface(limits[BUDGET_LOCATIONS], name, spvlto_pipeline_stage(optimized, i),
                        diagnostics);
    for (enum budget_figure figure = BUDGET_INSTRUCTIONS; figure <= BUDGET_BYTES; figure++)
        if (limits[figure])
            check_total(limits[figure], figure, name, optimized, diagnostics);
}
