#include "cli/report/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/report/summary_fates.h"
#include "manifest/pipeline.h"
#include "support/digest_sort.h"
#include "support/escape.h"

#define ROW_FORMAT "  %-15s %10s  %12s  %14s  %18s\n"

/* A longer name pushes its own line along. */
enum {
    NAME_WIDTH = 22
};

static void add_stage_row(struct text *text, const spvlto_result *stage)
{
    const spvlto_figures *before = &stage->before;
    const spvlto_figures *after = &stage->after;
    struct spelling locations = facts_spell_change(before->locations, after->locations);
    struct spelling components = facts_spell_change(before->components, after->components);

    bool has_varyings = stage_sends_varyings(stage->kind);
    text_printf(text, ROW_FORMAT, stage_word(stage->kind), has_varyings ? locations.text : "",
                has_varyings ? components.text : "",
                facts_spell_change(before->instructions, after->instructions).text,
                facts_spell_change(before->bytes, after->bytes).text);
}

static struct spelling spell_location(uint32_t location, bool patch)
{
    struct spelling spelling;
    (void)snprintf(spelling.text, sizeof spelling.text, "%s%" PRIu32, patch ? "patch " : "",
                   location);
    return spelling;
}

static void begin_line(struct text *text, const char *place, const char *name)
{
    text_printf(text, "  %9s  ", place);
    escape_padded(text, name ? name : "", NAME_WIDTH);
    text_append_string(text, "  ");
}

static void add_heading(struct pen pen, const char *from, const char *to)
{
    text_append_string(pen.text, "\n  ");
    colour_set(pen, COLOUR_BOLD);
    text_printf(pen.text, "%s%s%s", from, to ? " -> " : "", to ? to : "");
    colour_set(pen, COLOUR_NONE);
    text_append_string(pen.text, "\n");
}

static void add_left_alone(struct text *text, const spvlto_left_alone *thing)
{
    const char *place = thing->builtin ? "builtin" : "all";
    struct spelling location = spell_location(thing->location, false);
    begin_line(text, thing->has_location ? location.text : place,
               thing->builtin ? thing->builtin : thing->name);
    text_printf(text, "left alone: %s\n", thing->explanation);
}

/*
 * Adds the outputs in order of their original location and component. Each sort key holds that
 * place, and then the index of the output's first fate.
 */
static void add_user_outputs(struct pen pen, const spvlto_result *stage)
{
    struct digest_entry *starts = calloc(stage->fate_count + 1, sizeof *starts);
    size_t count = 0;
    pen.text->out_of_memory |= !starts;
    for (size_t i = 0; starts && i < stage->fate_count; i += vector_at(stage, i).count) {
        const spvlto_fate *fate = spvlto_result_fate(stage, i);
        uint64_t place =
            (uint64_t)fate->patch << 40 | (uint64_t)fate->location << 8 | fate->component;
        starts[count++].key = (struct digest){place, i};
    }
    if (starts)
        digest_sort(starts, count);
    for (size_t i = 0; i < count; i++) {
        struct vector vector = vector_at(stage, (size_t)starts[i].key.low);
        const spvlto_fate *first = vector.scalars[0];
        begin_line(pen.text, spell_location(first->location, first->patch).text, first->name);
        summary_add_fates(pen, &vector);
        text_append_string(pen.text, "\n");
    }
    free(starts);
}

static void add_outputs(struct pen pen, const spvlto_result *stage)
{
    add_user_outputs(pen, stage);
    for (size_t i = 0; i < stage->elimination_count; i++) {
        const spvlto_elimination *output = spvlto_result_elimination(stage, i);
        if (!output->builtin && !output->payload)
            continue;
        begin_line(pen.text, output->builtin ? "builtin" : "payload",
                   output->builtin ? output->builtin : output->name);
        colour_set(pen, colour_of_reason(output->reason));
        text_append_string(pen.text, facts_reason_word(output->reason));
        colour_set(pen, COLOUR_NONE);
        text_append_string(pen.text, "\n");
    }
    for (size_t i = 0; i < stage->left_alone_count; i++)
        add_left_alone(pen.text, spvlto_result_left_alone(stage, i));
}

/*
 * Whether the stage's outputs are worth listing. A fragment stage's are not, if it keeps them all.
 */
static bool has_news(const spvlto_result *stage)
{
    return stage->elimination_count > 0 || stage->left_alone_count > 0 ||
           (stage_sends_varyings(stage->kind) && stage->fate_count > 0);
}

static void add_unused(struct pen pen, const spvlto_pipeline *optimized)
{
    const spvlto_unused *unused = NULL;
    for (size_t i = 0; (unused = spvlto_pipeline_unused(optimized, i)) != NULL; i++) {
        if (i == 0)
            add_heading(pen, "no longer used", NULL);
        if (unused->is_push_constants) {
            begin_line(pen.text, "block", unused->name);
            text_append_string(pen.text, "push constants");
        } else if (unused->is_binding) {
            begin_line(pen.text, "binding", unused->name);
            text_printf(pen.text, "set %" PRIu32 ", binding %" PRIu32, unused->set, unused->index);
        } else {
            begin_line(pen.text, "attribute", unused->name);
            text_printf(pen.text, "location %" PRIu32, unused->index);
        }
        text_append_string(pen.text, unused->is_kept ? ": still declared\n" : ": dropped\n");
    }
}

void summary_add_pipeline(struct pen pen, const char *name, const spvlto_pipeline *optimized)
{
    colour_set(pen, COLOUR_BOLD);
    escape_for_terminal(pen.text, name);
    colour_set(pen, COLOUR_NONE);
    if (facts_depth_only(optimized))
        text_append_string(pen.text,
                           " (depth-only: no fragment stage reads the last stage's outputs)");
    text_printf(pen.text, "\n" ROW_FORMAT, "stage", "locations", "components", "instructions",
                "bytes");
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++)
        add_stage_row(pen.text, spvlto_pipeline_stage(optimized, i));

    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *stage = spvlto_pipeline_stage(optimized, i);
        const spvlto_result *next = spvlto_pipeline_stage(optimized, i + 1);
        const char *end = stage->kind == SPVLTO_STAGE_FRAGMENT ? "attachments" : "rasterizer";
        const char *reader = next ? stage_word(next->kind) : end;
        if (has_news(stage)) {
            add_heading(pen, stage_word(stage->kind),
                        stage_is_graphics(stage->kind) ? reader : NULL);
            add_outputs(pen, stage);
        }
    }
    add_unused(pen, optimized);
}
