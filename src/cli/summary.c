/* Lays out the summary in fixed columns, so that each pipeline can be written on its own. */
#include "cli/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/escape.h"
#include "cli/facts.h"
#include "cli/pipeline.h"

#define ROW_FORMAT "  %-15s %10s  %12s  %14s  %18s\n"

struct cell {
    char text[48];
};

static struct cell change(size_t before, size_t after)
{
    struct cell cell;
    (void)snprintf(cell.text, sizeof cell.text, "%zu -> %zu", before, after);
    return cell;
}

static void add_stage_row(struct text *text, const spvlto_result *stage)
{
    struct cell locations = change(stage->before.locations, stage->after.locations);
    struct cell components = change(stage->before.components, stage->after.components);
    struct cell instructions = change(stage->before.instructions, stage->after.instructions);
    struct cell bytes = change(stage->before.bytes, stage->after.bytes);

    /* Only the varyings between stages are counted, and a fragment stage writes none. */
    bool has_varyings = stage->kind != SPVLTO_STAGE_FRAGMENT;
    text_printf(text, ROW_FORMAT, stage_word(stage->kind), has_varyings ? locations.text : "",
                has_varyings ? components.text : "", instructions.text, bytes.text);
}

static void add_elimination(struct text *text, const spvlto_elimination *output)
{
    const char *reason = facts_reason_word(output->reason);
    if (output->builtin) {
        text_printf(text, "    - %s (builtin): %s\n", output->builtin, reason);
        return;
    }

    char swizzle[COMPONENTS_PER_LOCATION + 1] = "";
    size_t length = 0;
    for (unsigned component = 0; component < COMPONENTS_PER_LOCATION; component++)
        if (output->components & (1U << component))
            swizzle[length++] = "xyzw"[component];

    text_append_string(text, "    - ");
    escape_for_terminal(text, output->name && output->name[0] ? output->name : "<unnamed>");
    if (output->payload)
        text_printf(text, " (payload): %s\n", reason);
    else
        text_printf(text, " (location %" PRIu32 ", %s): %s\n", output->location, swizzle, reason);
}

void summary_add_pipeline(struct text *text, const char *name, const spvlto_pipeline *optimized)
{
    escape_for_terminal(text, name);
    if (facts_depth_only(optimized))
        text_append_string(text, " (depth-only: no fragment stage reads the last stage's outputs)");
    text_printf(text, "\n" ROW_FORMAT, "stage", "locations", "components", "instructions", "bytes");

    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *stage = spvlto_pipeline_stage(optimized, i);
        add_stage_row(text, stage);
        for (size_t j = 0; j < stage->elimination_count; j++)
            add_elimination(text, spvlto_result_elimination(stage, j));
    }
}

static void add_total(struct text *text, const char *label, size_t before, size_t after)
{
    struct cell cell = change(before, after);
    text_printf(text, "  %-16s %23s", label, cell.text);
    if (before > 0)
        text_printf(text, "  %+6.1f%%", 100.0 * ((double)after - (double)before) / (double)before);
    text_append_string(text, "\n");
}

void summary_add_totals(struct text *text, const struct totals *totals)
{
    text_printf(text, "Total of %zu pipelines\n", totals->pipeline_count);
    add_total(text, "locations", totals->before.locations, totals->after.locations);
    add_total(text, "components", totals->before.components, totals->after.components);
    add_total(text, "instructions", totals->before.instructions, totals->after.instructions);
    add_total(text, "bytes", totals->before.bytes, totals->after.bytes);
    add_total(text, "distinct modules", totals->read.modules, totals->written.modules);
    add_total(text, "their bytes", totals->read.bytes, totals->written.bytes);
}
