/*
 * The reverse of the manifest reader. What was not given is not written.
 *
 * The parts that every manifest has are written as text, which is several times faster than
 * building a tree. Their layout must be jansson's, since a later run knows its own files by that.
 */
#include "manifest/manifest_write.h"

#include <string.h>

#include "support/escape.h"
#include "support/json/json_tree.h"

enum {
    INDENT = 2
};

static json_t *encode_keep(const struct stage *stage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < stage->keep_count; i++) {
        const spvlto_output *output = &stage->keep[i];
        json_tree_append(&list,
                         output->name ? json_string(output->name) : json_integer(output->location));
    }
    return list;
}

static json_t *encode_resource(const spvlto_resource *resource)
{
    if (resource->push_constants)
        return json_string(PUSH_CONSTANTS_WORD);
    json_t *object = json_object();
    json_tree_set(&object, "set", json_integer(resource->set));
    json_tree_set(&object, "binding", json_integer(resource->binding));
    return object;
}

static json_t *encode_may_read(const struct stage *stage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < stage->may_read_count; i++)
        json_tree_append(&list, encode_resource(&stage->may_read[i]));
    return list;
}

static json_t *encode_mask(unsigned mask)
{
    char letters[sizeof COLOR_CHANNELS] = "";
    size_t length = 0;
    for (unsigned channel = 0; COLOR_CHANNELS[channel]; channel++)
        if (mask & (1U << channel))
            letters[length++] = COLOR_CHANNELS[channel];
    return json_string(letters);
}

static json_t *encode_masks(const spvlto_state *state)
{
    json_t *list = json_array();
    for (size_t i = 0; i < state->color_write_mask_count; i++)
        json_tree_append(&list, encode_mask(state->color_write_masks[i]));
    return list;
}

static json_t *encode_blend(const spvlto_state *state)
{
    json_t *list = json_array();
    for (size_t i = 0; i < state->blend_count; i++)
        json_tree_append(&list, json_boolean(state->blend[i]));
    return list;
}

static void set_choice(json_t **object, const char *key, unsigned choice, const char *const *words)
{
    if (choice > 0)
        json_tree_set(object, key, json_string(words[choice - 1]));
}

static void set_toggle(json_t **object, const char *key, spvlto_toggle toggle)
{
    if (toggle != SPVLTO_TOGGLE_ANY)
        json_tree_set(object, key, json_boolean(toggle == SPVLTO_TOGGLE_ON));
}

json_t *manifest_encode_state(const spvlto_state *state)
{
    json_t *object = json_object();
    set_choice(&object, "topology", state->topology, topology_words);
    set_choice(&object, "polygon_mode", state->polygon_mode, polygon_mode_words);
    if (state->color_write_masks)
        json_tree_set(&object, "color_write_masks", encode_masks(state));
    if (state->blend)
        json_tree_set(&object, "blend", encode_blend(state));
    set_toggle(&object, "alpha_to_coverage", state->alpha_to_coverage);
    set_toggle(&object, "rasterizer_discard", state->rasterizer_discard);
    return object;
}

/* Appends `before`, and starts a line at the depth. */
static void start_line(struct text *text, const char *before, size_t depth)
{
    static const char deepest[] = "\n        ";
    text_append_string(text, before);
    text_append(text, deepest, 1 + INDENT * depth);
}

/* Takes ownership of `value`, which starts on a line of that depth. */
static void write_tree(struct text *text, json_t *value, size_t depth)
{
    struct text lines = {0};
    json_tree_dump(&lines, value, JSON_INDENT(INDENT) | JSON_ENCODE_ANY);
    text->out_of_memory |= lines.out_of_memory;
    for (const char *at = lines.bytes; at && *at;) {
        size_t length = strcspn(at, "\n");
        text_append(text, at, length);
        at += length;
        if (*at == '\n') {
            start_line(text, "", depth);
            at++;
        }
    }
    text_free(&lines);
}

static void write_string(struct text *text, const char *string)
{
    if (is_plain_json(string))
        escape_as_json(text, string);
    else
        write_tree(text, json_tree_string(string), 0);
}

/* Starts a member that is not the first of its object. */
static void write_key(struct text *text, const char *key, size_t depth)
{
    start_line(text, ",", depth);
    write_string(text, key);
    text_append_string(text, ": ");
}

static void write_stage(struct text *text, const struct stage *stage, size_t depth)
{
    start_line(text, "{", depth + 1);
    text_append_string(text, "\"stage\": ");
    write_string(text, stage_word(stage->kind));
    write_key(text, "module", depth + 1);
    write_string(text, stage->module);
    /*
     * JSON cannot hold an entry name that is not UTF-8. The entry point was found without its name,
     * and will be again.
     */
    if (stage->entry[0] && is_utf8(stage->entry)) {
        write_key(text, "entry", depth + 1);
        write_string(text, stage->entry);
    }
    if (stage->keep_count > 0) {
        write_key(text, "keep", depth + 1);
        write_tree(text, encode_keep(stage), depth + 1);
    }
    if (stage->may_read_count > 0) {
        write_key(text, "may_read", depth + 1);
        write_tree(text, encode_may_read(stage), depth + 1);
    }
    start_line(text, "", depth);
    text_append_string(text, "}");
}

/* Writes the stage at `index`, or all the alternatives that start there. Returns the next index. */
static size_t write_item(struct text *text, const struct pipeline *pipeline, size_t index,
                         size_t depth)
{
    if (!pipeline->stages[index].alternative) {
        write_stage(text, &pipeline->stages[index], depth);
        return index + 1;
    }
    size_t first = index;
    do {
        start_line(text, index == first ? "[" : ",", depth + 1);
        write_stage(text, &pipeline->stages[index++], depth + 1);
    } while (index < pipeline->stage_count && pipeline->stages[index].alternative > 1);
    start_line(text, "", depth);
    text_append_string(text, "]");
    return index;
}

void manifest_write(struct text *text, const struct pipeline *pipeline)
{
    start_line(text, "{", 1);
    text_append_string(text, "\"version\": 1");
    write_key(text, "name", 1);
    write_string(text, pipeline->name);

    write_key(text, "stages", 1);
    for (size_t i = 0; i < pipeline->stage_count;) {
        start_line(text, i == 0 ? "[" : ",", 2);
        i = write_item(text, pipeline, i, 2);
    }
    start_line(text, "", 1);
    text_append_string(text, "]");

    json_t *state = manifest_encode_state(&pipeline->state);
    if (state && json_object_size(state) == 0) {
        json_decref(state);
    } else {
        write_key(text, "state", 1);
        write_tree(text, state, 1);
    }
    text_append_string(text, "\n}\n");
}
