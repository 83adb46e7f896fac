#include "cli/gates/baseline_entry.h"

#include <string.h>

#include "cli/report/report.h"

static bool is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool read_count(const json_t *object, const char *key, size_t *count)
{
    const json_t *value = json_object_get(object, key);
    *count = (size_t)json_integer_value(value);
    return is_count(value);
}

static bool read_figures(const json_t *object, spvlto_figures *figures)
{
    return read_count(object, "locations", &figures->locations) &&
           read_count(object, "components", &figures->components) &&
           read_count(object, "instructions", &figures->instructions) &&
           read_count(object, "bytes", &figures->bytes);
}

static spvlto_stage_kind kind_of(const char *word)
{
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; word && kind <= LAST_STAGE_KIND; kind++)
        if (strcmp(word, stage_word(kind)) == 0)
            return kind;
    return SPVLTO_STAGE_ANY;
}

static uint32_t number_of(const json_t *value)
{
    return (uint32_t)json_integer_value(value);
}

/* `item` is an element of "outputs" or of "eliminated". */
static struct varying read_varying(const json_t *item)
{
    struct varying part = {
        .name = json_string_value(json_object_get(item, "name")),
        .location = number_of(json_object_get(item, "location")),
        .patch = json_is_true(json_object_get(item, "patch")),
    };
    if (json_object_get(item, "new_location"))
        part.sent = varying_mask(number_of(json_object_get(item, "component")),
                                 number_of(json_object_get(item, "width")));
    const json_t *components = json_object_get(item, "components");
    for (size_t i = 0; i < json_array_size(components); i++)
        part.eliminated |= varying_mask(number_of(json_array_get(components, i)), 1);
    return part;
}

static const char *read_stage(const json_t *object, struct baseline_stage *stage,
                              struct storage *storage)
{
    if (json_is_string(object) || json_object_get(object, "module"))
        return "it lists modules, as a manifest does";
    stage->kind = kind_of(json_string_value(json_object_get(object, "stage")));
    if (stage->kind == SPVLTO_STAGE_ANY)
        return "a stage of this pipeline has no \"stage\" such as \"vertex\"";
    if (!read_figures(json_object_get(object, "after"), &stage->after))
        return "a stage of this pipeline lacks one of the four counts of \"after\"";

    stage->lists_outputs = json_object_get(object, "outputs") != NULL;
    const json_t *list = json_object_get(object, stage->lists_outputs ? "outputs" : "eliminated");
    if (!json_is_array(list))
        return "a stage of this pipeline has no list of \"outputs\" or \"eliminated\"";
    struct varyings *varyings = &stage->varyings;
    varyings->at = storage_array(storage, json_array_size(list), sizeof *varyings->at);
    for (size_t i = 0; varyings->at && i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (is_count(json_object_get(item, "location")))
            varyings_add(varyings, read_varying(item), storage);
        else if (stage->lists_outputs)
            return "an output of this pipeline has no \"location\"";
    }
    return NULL;
}

const char *baseline_entry_read(const json_t *entry, const struct baseline_pipeline **result,
                                struct storage *storage)
{
    const json_t *stages = json_object_get(entry, "stages");
    size_t count = json_array_size(stages);
    if (count == 0)
        return "this pipeline has no \"stages\"";
    struct baseline_pipeline *pipeline =
        storage_array(storage, 1, sizeof *pipeline + count * sizeof *pipeline->stages);
    *result = pipeline;
    const char *fault = NULL;
    while (pipeline && !fault && pipeline->stage_count < count) {
        size_t i = pipeline->stage_count++;
        fault = read_stage(json_array_get(stages, i), &pipeline->stages[i], storage);
    }
    return fault;
}

/* The file may have been reformatted, but a report has one entry to a line, and no '<'. */
void baseline_entry_copy(struct text *list, struct baseline_text entry)
{
    struct text line = {0};
    for (const char *at = entry.start; at < entry.end; at++)
        if (*at == '<')
            text_append_string(&line, "\\u003c");
        else if (*at != '\n' && *at != '\r')
            text_append(&line, at, 1);
    report_add_element(list, &line);
    text_free(&line);
}
