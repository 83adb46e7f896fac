/* Entries are kept as text: for a large batch, a tree of them would take many times the memory. */
#include "cli/report.h"

#include "cli/encode.h"
#include "cli/escape.h"
#include "cli/facts.h"
#include "cli/pipeline.h"

static json_t *encode_figures(const spvlto_figures *figures)
{
    json_t *object = json_object();
    encode_set(&object, "locations", encode_count(figures->locations));
    encode_set(&object, "components", encode_count(figures->components));
    encode_set(&object, "instructions", encode_count(figures->instructions));
    encode_set(&object, "bytes", encode_count(figures->bytes));
    return object;
}

static json_t *encode_components(uint32_t mask)
{
    json_t *list = json_array();
    for (unsigned component = 0; component < COMPONENTS_PER_LOCATION; component++)
        if (mask & (1U << component))
            encode_append(&list, encode_count(component));
    return list;
}

static json_t *encode_elimination(const spvlto_elimination *output)
{
    json_t *object = json_object();
    if (output->builtin) {
        encode_set(&object, "builtin", json_string(output->builtin));
    } else if (output->payload) {
        encode_set(&object, "name", output->name ? escape_for_json(output->name) : json_null());
        encode_set(&object, "payload", json_true());
    } else {
        encode_set(&object, "name", output->name ? escape_for_json(output->name) : json_null());
        encode_set(&object, "location", encode_count(output->location));
        encode_set(&object, "components", encode_components(output->components));
    }
    encode_set(&object, "reason", json_string(facts_reason_word(output->reason)));
    return object;
}

static json_t *encode_placement(const spvlto_placement *output)
{
    json_t *object = json_object();
    encode_set(&object, "name", output->name ? escape_for_json(output->name) : json_null());
    encode_set(&object, "location", encode_count(output->location));
    encode_set(&object, "component", encode_count(output->component));
    encode_set(&object, "new_location", encode_count(output->new_location));
    encode_set(&object, "new_component", encode_count(output->new_component));
    return object;
}

static json_t *encode_stage(const spvlto_result *stage)
{
    json_t *eliminated = json_array();
    for (size_t i = 0; i < stage->elimination_count; i++)
        encode_append(&eliminated, encode_elimination(spvlto_result_elimination(stage, i)));
    json_t *placed = json_array();
    for (size_t i = 0; i < stage->placement_count; i++)
        encode_append(&placed, encode_placement(spvlto_result_placement(stage, i)));

    json_t *object = json_object();
    encode_set(&object, "stage", json_string(stage_word(stage->kind)));
    encode_set(&object, "entry", escape_for_json(stage->entry));
    encode_set(&object, "before", encode_figures(&stage->before));
    encode_set(&object, "after", encode_figures(&stage->after));
    encode_set(&object, "eliminated", eliminated);
    encode_set(&object, "placed", placed);
    return object;
}

void report_describe_pipeline(struct text *entry, const char *name,
                              const spvlto_pipeline *optimized)
{
    json_t *stages = json_array();
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++)
        encode_append(&stages, encode_stage(spvlto_pipeline_stage(optimized, i)));

    json_t *object = json_object();
    encode_set(&object, "name", escape_for_json(name));
    encode_set(&object, "depth_only", json_boolean(facts_depth_only(optimized)));
    encode_set(&object, "stages", stages);
    encode_dump(entry, object, JSON_ENSURE_ASCII);
}

void report_begin(struct text *report)
{
    text_append_string(report, "{\"version\": 1, \"pipelines\": [");
}

void report_add_entry(struct text *report, const struct text *entry, size_t index)
{
    text_append_string(report, index > 0 ? ",\n" : "\n");
    text_append_text(report, entry);
}

void report_end(struct text *report)
{
    text_append_string(report, "\n]}\n");
}
