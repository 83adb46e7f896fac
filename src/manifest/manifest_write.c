/* The reverse of the manifest reader. What was not given is not written. */
#include "manifest/manifest_write.h"

#include "support/escape.h"
#include "support/json/json_tree.h"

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

static json_t *encode_stage(const struct stage *stage)
{
    json_t *object = json_object();
    json_tree_set(&object, "stage", json_string(stage_word(stage->kind)));
    json_tree_set(&object, "module", json_string(stage->module));
    /*
     * JSON cannot hold an entry name that is not UTF-8. The entry point was found without its name,
     * and will be again.
     */
    if (stage->entry[0] && is_utf8(stage->entry))
        json_tree_set(&object, "entry", json_string(stage->entry));
    if (stage->keep_count > 0)
        json_tree_set(&object, "keep", encode_keep(stage));
    if (stage->may_read_count > 0)
        json_tree_set(&object, "may_read", encode_may_read(stage));
    return object;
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

/* Moves `index` past the stage there, or past all the alternatives that start there. */
static json_t *encode_item(const struct pipeline *pipeline, size_t *index)
{
    if (!pipeline->stages[*index].alternative)
        return encode_stage(&pipeline->stages[(*index)++]);
    json_t *list = json_array();
    do
        json_tree_append(&list, encode_stage(&pipeline->stages[(*index)++]));
    while (*index < pipeline->stage_count && pipeline->stages[*index].alternative > 1);
    return list;
}

void manifest_write(struct text *text, const struct pipeline *pipeline)
{
    json_t *stages = json_array();
    for (size_t i = 0; i < pipeline->stage_count;)
        json_tree_append(&stages, encode_item(pipeline, &i));

    json_t *root = json_object();
    json_tree_set(&root, "version", json_integer(1));
    json_tree_set(&root, "name", json_tree_string(pipeline->name));
    json_tree_set(&root, "stages", stages);

    json_t *state = manifest_encode_state(&pipeline->state);
    if (state && json_object_size(state) == 0)
        json_decref(state);
    else
        json_tree_set(&root, "state", state);

    json_tree_dump(text, root, JSON_INDENT(2));
    text_append_string(text, "\n");
}
