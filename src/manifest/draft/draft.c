/*
 * A pipeline is named after its subfolders and its stem: "fx/sky.vert.spv" gives "fx-sky". Graphics
 * pipelines are named first, so "fx/sky.comp.spv" beside it gives "fx-sky-comp".
 */
#include "manifest/draft/draft.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "manifest/pipeline.h"
#include "manifest/pipeline_name.h"
#include "support/json/json_tree.h"
#include "support/path.h"

enum {
    LONGEST_NAME = 200 /* in bytes; file systems allow 255, which leaves room for a number */
};

struct named_pipeline {
    const char *name;
    struct draft_shaders stages;
};

/* Makes the name a valid folder name on any system. An entry point's name may hold any bytes. */
static const char *make_safe(char *name)
{
    size_t length = strlen(name);
    if (length > LONGEST_NAME) {
        length = LONGEST_NAME;
        while (length > 0 && ((unsigned char)name[length] & 0xC0U) == 0x80U)
            length--;
    }
    while (length > 0 && strchr(". ", name[length - 1]))
        length--;
    name[length] = '\0';
    for (char *character = name; *character; character++)
        if (iscntrl((unsigned char)*character) || strchr("/\\:*?\"<>|", *character))
            *character = '-';
    return length > 0 ? name : "pipeline";
}

static const char *natural_name(const struct draft_pipeline *pipeline, struct storage *storage)
{
    const struct draft_module *module = pipeline->stages.at[0].module;
    const char *parts[] = {module->subfolder, module->stem, pipeline->entry_stem};
    char *name = storage_array(storage, 1, 1);
    for (size_t i = 0; name && i < sizeof parts / sizeof *parts; i++)
        name = storage_printf(storage, "%s%s%s", name, name[0] && parts[i][0] ? "-" : "", parts[i]);
    if (name && pipeline_name_is_device(name))
        name = storage_printf(storage, "pipeline-%s", name);
    return name ? make_safe(name) : NULL;
}

/*
 * If the name is already a key of `*taken`, ignoring case, appends the suffix, and then a number if
 * that is not enough. Adds the resulting name to `*taken`.
 */
static const char *unique_name(const char *name, const char *suffix, json_t **taken,
                               struct storage *storage)
{
    const char *candidate = name;
    for (size_t number = suffix[0] ? 1 : 2; candidate; number++) {
        char *key = storage_printf(storage, "%s", candidate);
        if (!key)
            return NULL;
        for (char *character = key; *character; character++)
            *character = (char)tolower((unsigned char)*character);
        if (!json_object_get(*taken, key)) {
            json_tree_set(taken, key, json_null());
            return *taken ? candidate : NULL;
        }
        candidate = number == 1 ? storage_printf(storage, "%s%s", name, suffix)
                                : storage_printf(storage, "%s%s-%zu", name, suffix, number);
    }
    return NULL;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct named_pipeline *)left)->name,
                  ((const struct named_pipeline *)right)->name);
}

/* NULL if memory runs out. */
static struct named_pipeline *name_and_sort(struct draft_pipelines pipelines,
                                            struct storage *storage)
{
    struct named_pipeline *named = storage_array(storage, pipelines.count, sizeof *named);
    json_t *taken = json_object();
    for (size_t i = 0; named && i < pipelines.count; i++) {
        const char *suffix =
            pipelines.at[i].stages.at[0].kind == SPVLTO_STAGE_COMPUTE ? "-comp" : "";
        named[i].name =
            unique_name(natural_name(&pipelines.at[i], storage), suffix, &taken, storage);
        named[i].stages = pipelines.at[i].stages;
        if (!named[i].name)
            named = NULL;
    }
    json_decref(taken);
    if (named)
        qsort(named, pipelines.count, sizeof *named, compare_names);
    return named;
}

static json_t *encode_shader(const struct draft_shader *shader, const char *route,
                             struct storage *storage)
{
    const struct draft_module *module = shader->module;
    const char *path = path_join(storage, module->subfolder, module->name);
    json_t *object = json_object();
    json_tree_set(&object, "stage", json_string(stage_word(shader->kind)));
    json_tree_set(&object, "module", path ? json_sprintf("%s%s", route, path) : NULL);
    if (module->entry_counts[shader->kind] > 1)
        json_tree_set(&object, "entry", json_tree_string(shader->entry));
    return object;
}

/* A stage to a line, as a person would lay it out. */
static void add_pipeline(struct text *text, const struct named_pipeline *pipeline,
                         const char *route, struct storage *storage)
{
    text_append_string(text, "    {\n      \"name\": ");
    json_tree_dump(text, json_tree_string(pipeline->name), JSON_ENCODE_ANY);
    text_append_string(text, ",\n      \"stages\": [");
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        text_append_string(text, i > 0 ? ",\n        " : "\n        ");
        json_tree_dump(text, encode_shader(&pipeline->stages.at[i], route, storage), 0);
    }
    text_append_string(text, "\n      ]\n    }");
}

void draft_write(struct text *text, struct draft_pipelines pipelines, const char *route,
                 struct storage *storage)
{
    const struct named_pipeline *named = name_and_sort(pipelines, storage);
    if (!named) {
        text->out_of_memory = true;
        return;
    }
    text_append_string(text, "{\n  \"version\": 1,\n  \"pipelines\": [");
    for (size_t i = 0; i < pipelines.count; i++) {
        text_append_string(text, i > 0 ? ",\n" : "\n");
        add_pipeline(text, &named[i], route, storage);
    }
    text_append_string(text, "\n  ]\n}\n");
}
