/*
 * A module is named by the digest of its code, and a pipeline by the digest of what the manifest
 * says of it. So pipelines that differ in nothing that spvlto knows are one, and neither a name nor
 * the order depends on the rest of the capture.
 */
#include "manifest/capture/catalogue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "manifest/capture/assemble.h"
#include "manifest/capture/constants.h"
#include "manifest/manifest_write.h"
#include "support/digest.h"
#include "support/json/json_tree.h"

static const char *const omission_causes[OMISSION_COUNT] = {
    [OMIT_RAY_TRACING] = "ray tracing cannot be linked",
    [OMIT_UNKNOWN_STAGE] = "a stage is of a kind that spvlto does not know",
    [OMIT_UNRECORDED_MODULE] = "a stage is given by identifier or inline, without its module",
    [OMIT_MISSING_MODULE] = "a module is missing; give init all files of the capture",
    [OMIT_FOREIGN_MODULE] = "a module is not SPIR-V",
    [OMIT_MISSING_LIBRARY] = "a library is missing; give init all files of the capture",
    [OMIT_INCOMPLETE] = "the stages and libraries make no whole pipeline",
};

struct listed {
    const char *name;
    const char *members; /* the rest of its JSON object */
};

struct catalogue {
    struct capture *capture;
    bool bakes_constants;
    struct listed *listed;
    size_t listed_count;
    size_t linked_count;
    size_t open_count;
    struct {
        const struct record *first;
        size_t count;
    } omitted[OMISSION_COUNT];
};

static json_t *encode_stage(struct catalogue *catalogue, const struct captured_stage *stage,
                            struct captured_module *module)
{
    struct storage *storage = &catalogue->capture->storage;
    if (!module->path) {
        struct digest digest = digest_of(module->words, module->word_count * sizeof *module->words);
        module->path = storage_printf(storage, CAPTURED_MODULES "/%016" PRIx64 "%016" PRIx64 ".spv",
                                      digest.high, digest.low);
    }
    json_t *object = json_object();
    json_tree_set(&object, "stage", json_string(stage_word(stage->kind)));
    json_tree_set(&object, "module", json_string(module->path));
    if (stage->entry[0])
        json_tree_set(&object, "entry", json_string(stage->entry));
    if (!catalogue->bakes_constants || stage->value_count == 0)
        return object;

    json_t *constants = constants_encode(stage, module, storage, &catalogue->open_count);
    if (constants && json_object_size(constants) == 0)
        json_decref(constants);
    else
        json_tree_set(&object, "specialize", constants);
    return object;
}

/* Returns false if memory runs out. */
static bool list_pipeline(struct catalogue *catalogue, const struct assembly *assembly)
{
    bool is_compute = assembly->stages[SPVLTO_STAGE_COMPUTE] != NULL;
    struct text members = {0};
    const char *separator = "\"stages\": [";
    for (size_t kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++) {
        if (!assembly->stages[kind])
            continue;
        text_printf(&members, "%s\n        ", separator);
        json_tree_dump(&members,
                       encode_stage(catalogue, assembly->stages[kind], assembly->modules[kind]),
                       JSON_SORT_KEYS);
        separator = ",";
    }
    text_append_string(&members, "\n      ]");
    if (!is_compute) {
        text_append_string(&members, ",\n      \"state\": ");
        json_tree_dump(&members, manifest_encode_state(&assembly->state), 0);
    }

    struct storage *storage = &catalogue->capture->storage;
    bool is_whole = !members.out_of_memory;
    if (is_whole)
        catalogue->listed[catalogue->listed_count++] = (struct listed){
            storage_printf(storage, "%s-%016" PRIx64, is_compute ? "compute" : "graphics",
                           digest_of(members.bytes, members.length).high),
            storage_printf(storage, "%s", members.bytes),
        };
    text_free(&members);
    return is_whole && !storage->out_of_memory;
}

/* A library is listed only as a part of the pipelines that link it. */
static bool is_pipeline(const struct record *record)
{
    return record->tag >= TAG_GRAPHICS && !record->pipeline.is_library;
}

/* Returns false if memory runs out. */
static bool list_pipelines(struct catalogue *catalogue)
{
    struct capture *capture = catalogue->capture;
    catalogue->listed = storage_array(&capture->storage, json_object_size(capture->index),
                                      sizeof *catalogue->listed);
    if (!catalogue->listed)
        return false;
    for (const struct record *record = capture->first; record; record = record->next) {
        if (!is_pipeline(record))
            continue;
        struct assembly assembly;
        enum omission omission = assemble_pipeline(capture, record, &assembly);
        if (omission) {
            if (catalogue->omitted[omission].count++ == 0)
                catalogue->omitted[omission].first = record;
            continue;
        }
        if (!list_pipeline(catalogue, &assembly))
            return false;
        catalogue->linked_count += record->pipeline.library_count > 0;
    }
    return true;
}

static void add_notes(const struct catalogue *catalogue, struct diagnostics *diagnostics)
{
    for (size_t omission = 0; omission < OMISSION_COUNT; omission++) {
        const struct record *first = catalogue->omitted[omission].first;
        size_t count = catalogue->omitted[omission].count;
        if (first)
            diagnose_note(diagnostics, place_of_file(first->file),
                          "left out %zu %s %016" PRIx64 ": %s", count,
                          count == 1 ? "pipeline," : "pipelines, such as", first->hash,
                          omission_causes[omission]);
    }
    if (catalogue->open_count > 0)
        diagnose_note(
            diagnostics, place_of_program(),
            "specialization values that stay open, as a manifest cannot hold them or they "
            "do not fit their constant: %zu",
            catalogue->open_count);
    if (catalogue->linked_count > 0)
        diagnose_note(diagnostics, place_of_program(),
                      "the game links pipeline libraries; optimize with --max-variants 1, so that "
                      "each shader stays one binary");
}

static int compare_listed(const void *left, const void *right)
{
    return strcmp(((const struct listed *)left)->name, ((const struct listed *)right)->name);
}

size_t catalogue_write(struct text *text, struct capture *capture, bool bakes_constants,
                       struct diagnostics *diagnostics)
{
    struct catalogue catalogue = {.capture = capture, .bakes_constants = bakes_constants};
    if (!list_pipelines(&catalogue)) {
        text->out_of_memory = true;
        return 0;
    }
    add_notes(&catalogue, diagnostics);
    qsort(catalogue.listed, catalogue.listed_count, sizeof *catalogue.listed, compare_listed);

    size_t count = 0;
    text_append_string(text, "{\n  \"version\": 1,\n  \"pipelines\": [");
    for (size_t i = 0; i < catalogue.listed_count; i++) {
        const struct listed *each = &catalogue.listed[i];
        if (i == 0 || compare_listed(each - 1, each) != 0)
            text_printf(text, "%s\n    {\n      \"name\": \"%s\",\n      %s\n    }",
                        count++ > 0 ? "," : "", each->name, each->members);
    }
    text_append_string(text, "\n  ]\n}\n");
    return count;
}
