#include "cli/report/report.h"

#include <math.h>

#include "cli/report/facts.h"
#include "cli/report/problems.h"
#include "manifest/pipeline.h"
#include "support/json/json_text.h"

static void add_flag(struct text *text, const char *key, bool is_set)
{
    if (is_set)
        json_text_literal(text, key, "true");
}

static void add_figures(struct text *text, const char *key, const spvlto_figures *figures)
{
    json_text_open(text, key, '{');
    json_text_count(text, "locations", figures->locations);
    json_text_count(text, "components", figures->components);
    json_text_count(text, "instructions", figures->instructions);
    json_text_count(text, "bytes", figures->bytes);
    json_text_close(text, '}');
}

static void add_components(struct text *text, uint32_t location, uint32_t mask, bool patch)
{
    json_text_count(text, "location", location);
    json_text_open(text, "components", '[');
    for (unsigned component = 0; component < COMPONENTS_PER_LOCATION; component++)
        if (mask & (1U << component))
            json_text_count(text, NULL, component);
    json_text_close(text, ']');
    add_flag(text, "patch", patch);
}

static void add_eliminations(struct text *text, const spvlto_result *stage)
{
    json_text_open(text, "eliminated", '[');
    for (size_t i = 0; i < stage->elimination_count; i++) {
        const spvlto_elimination *output = spvlto_result_elimination(stage, i);
        json_text_open(text, NULL, '{');
        if (output->builtin)
            json_text_string(text, "builtin", output->builtin);
        else
            json_text_string(text, "name", output->name);
        if (!output->builtin && !output->payload)
            add_components(text, output->location, output->components, output->patch);
        add_flag(text, "payload", output->payload);
        json_text_string(text, "reason", facts_reason_word(output->reason));
        json_text_close(text, '}');
    }
    json_text_close(text, ']');
}

static void add_scalar(struct text *text, const char *name, uint32_t location, uint32_t component)
{
    json_text_string(text, "name", name);
    json_text_count(text, "location", location);
    json_text_count(text, "component", component);
}

static void add_new_place(struct text *text, uint32_t location, uint32_t component)
{
    json_text_count(text, "new_location", location);
    json_text_count(text, "new_component", component);
}

static void add_placements(struct text *text, const spvlto_result *stage)
{
    json_text_open(text, "placed", '[');
    for (size_t i = 0; i < stage->placement_count; i++) {
        const spvlto_placement *output = spvlto_result_placement(stage, i);
        json_text_open(text, NULL, '{');
        add_scalar(text, output->name, output->location, output->component);
        add_new_place(text, output->new_location, output->new_component);
        json_text_close(text, '}');
    }
    json_text_close(text, ']');
}

/* JSON has no numbers for infinity and NaN. */
static void add_value(struct text *text, const spvlto_constant *constant)
{
    struct spelling spelling = facts_spell_constant(constant);
    if (constant->type == SPVLTO_CONSTANT_REAL && !isfinite(constant->value.real))
        json_text_string(text, "value", spelling.text);
    else
        json_text_literal(text, "value", spelling.text);
}

static void add_fate(struct text *text, const spvlto_fate *fate)
{
    json_text_open(text, NULL, '{');
    add_scalar(text, fate->name, fate->location, fate->component);
    if (fate->width > 1)
        json_text_count(text, "width", fate->width);
    if (fate->lane_count > 1)
        json_text_count(text, "lane", fate->lane);
    add_flag(text, "patch", fate->patch);
    add_flag(text, "unwritten", fate->is_unwritten);
    add_flag(text, "left_alone", fate->is_left_alone);
    json_text_string(text, "fate", fate->is_live ? "kept" : facts_reason_word(fate->reason));
    if (fate->has_place)
        add_new_place(text, fate->new_location, fate->new_component);
    add_flag(text, "recomputed", fate->is_live && fate->is_recomputed);
    if (!fate->is_live && fate->reason == SPVLTO_REASON_CONSTANT)
        add_value(text, &fate->value);
    if (!fate->is_live && fate->reason == SPVLTO_REASON_DUPLICATE) {
        json_text_open(text, "of", '{');
        add_scalar(text, fate->twin->name, fate->twin->location, fate->twin->component);
        add_flag(text, "patch", fate->twin->patch);
        json_text_close(text, '}');
    }
    json_text_close(text, '}');
}

static void add_live_outputs(struct text *text, const spvlto_result *stage)
{
    json_text_open(text, "live", '{');
    json_text_open(text, "locations", '[');
    for (size_t i = 0; i < stage->live_output_count; i++) {
        const spvlto_live_output *output = spvlto_result_live_output(stage, i);
        if (output->builtin)
            continue;
        json_text_open(text, NULL, '{');
        add_components(text, output->location, output->components, output->patch);
        json_text_close(text, '}');
    }
    json_text_close(text, ']');
    json_text_open(text, "builtins", '[');
    for (size_t i = 0; i < stage->live_output_count; i++)
        if (spvlto_result_live_output(stage, i)->builtin)
            json_text_string(text, NULL, spvlto_result_live_output(stage, i)->builtin);
    json_text_close(text, ']');
    json_text_close(text, '}');
}

static void add_left_alone(struct text *text, const spvlto_result *stage)
{
    json_text_open(text, "left_alone", '[');
    for (size_t i = 0; i < stage->left_alone_count; i++) {
        const spvlto_left_alone *thing = spvlto_result_left_alone(stage, i);
        json_text_open(text, NULL, '{');
        if (thing->builtin)
            json_text_string(text, "builtin", thing->builtin);
        if (thing->has_location) {
            json_text_string(text, "name", thing->name);
            json_text_count(text, "location", thing->location);
        }
        json_text_string(text, "reason", thing->reason);
        json_text_string(text, "explanation", thing->explanation);
        json_text_close(text, '}');
    }
    json_text_close(text, ']');
}

static void add_stage(struct text *text, const spvlto_result *stage)
{
    json_text_open(text, NULL, '{');
    json_text_string(text, "stage", stage_word(stage->kind));
    json_text_string(text, "entry", stage->entry);
    add_figures(text, "before", &stage->before);
    add_figures(text, "after", &stage->after);
    add_eliminations(text, stage);
    add_placements(text, stage);
    json_text_open(text, "outputs", '[');
    for (size_t i = 0; i < stage->fate_count; i++)
        add_fate(text, spvlto_result_fate(stage, i));
    json_text_close(text, ']');
    add_live_outputs(text, stage);
    add_left_alone(text, stage);
    json_text_close(text, '}');
}

/* Lists those of the same kind as `like`. */
static void add_unused(struct text *text, const char *key, const spvlto_pipeline *optimized,
                       spvlto_unused like)
{
    const spvlto_unused *unused = NULL;
    json_text_open(text, key, '[');
    for (size_t i = 0; (unused = spvlto_pipeline_unused(optimized, i)) != NULL; i++) {
        if (unused->is_binding != like.is_binding ||
            unused->is_push_constants != like.is_push_constants)
            continue;
        json_text_open(text, NULL, '{');
        json_text_string(text, "name", unused->name);
        if (unused->is_binding)
            json_text_count(text, "set", unused->set);
        if (!unused->is_push_constants)
            json_text_count(text, unused->is_binding ? "binding" : "location", unused->index);
        json_text_literal(text, "kept", unused->is_kept ? "true" : "false");
        json_text_close(text, '}');
    }
    json_text_close(text, ']');
}

void report_describe_pipeline(struct text *entry, const char *name,
                              const spvlto_pipeline *optimized)
{
    json_text_open(entry, NULL, '{');
    json_text_string(entry, "name", name);
    json_text_literal(entry, "depth_only", facts_depth_only(optimized) ? "true" : "false");
    json_text_open(entry, "stages", '[');
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++)
        add_stage(entry, spvlto_pipeline_stage(optimized, i));
    json_text_close(entry, ']');
    add_unused(entry, "unused_attributes", optimized, (spvlto_unused){0});
    add_unused(entry, "unused_bindings", optimized, (spvlto_unused){.is_binding = true});
    add_unused(entry, "unused_push_constants", optimized,
               (spvlto_unused){.is_push_constants = true});
    json_text_close(entry, '}');
}

void report_add_element(struct text *list, const struct text *element)
{
    bool is_first = list->length == 0 || list->bytes[list->length - 1] == '[';
    text_append_string(list, is_first ? "\n" : ",\n");
    text_append_text(list, element);
}

void report_join(struct text *report, const struct batch *batch, const struct inputs *inputs,
                 const struct diagnostics *general, const struct text *last_good)
{
    text_append_string(report, "{\"version\": 1, \"problems\": [");
    problems_add(report, batch, inputs, general);
    text_append_string(report, "\n], \"pipelines\": [");
    for (size_t i = 0; i < batch->job_count; i++)
        if (batch->jobs[i].succeeded)
            report_add_element(report, &batch->jobs[i].report_entry);
    if (last_good->length > 0)
        text_append_string(report, "\n], \"last_good\": [");
    text_append_text(report, last_good);
    text_append_string(report, "\n]}\n");
}
