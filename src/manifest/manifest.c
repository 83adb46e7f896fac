/* The outer levels of a manifest: one pipeline, or "defaults" and a list of "pipelines". */
#include "manifest/manifest.h"

#include <string.h>

#include "manifest/manifest_stages.h"
#include "manifest/manifest_state.h"
#include "manifest/pipeline_name.h"
#include "support/json/document.h"
#include "support/json/reader.h"
#include "support/path.h"

static const struct document_kind manifest_kind = {
    .noun = "manifest",
    .expected = "a manifest or a SPIR-V module",
    .if_not_json = "neither a manifest, which starts with {, nor a SPIR-V module; "
                   "compile a shader to binary SPIR-V first",
};

/*
 * "pipelines" makes a manifest a batch. It is listed for a single pipeline too, so that it can be
 * suggested for a misspelt key.
 */
static const char *const lone_pipeline_keys[] = {
    "name", "stages", "state", "version", "$schema", "pipelines", NULL,
};
static const char *const batch_keys[] = {"pipelines", "defaults", "version", "$schema", NULL};
static const char *const listed_pipeline_keys[] = {"name", "stages", "state", NULL};
static const char *const defaults_keys[] = {"stages", "state", NULL};

static bool has_key(const struct node *member, const char *key)
{
    return strcmp(member->key, key) == 0;
}

/* Ignores "defaults" and "pipelines", which must be read in that order wherever they stand. */
static void read_member(struct reader *reader, const struct node *member, struct pipeline *pipeline)
{
    if (has_key(member, "name")) {
        pipeline->place = member->start.place;
        pipeline->name = reader_string(reader, member, "a name");
    } else if (has_key(member, "stages")) {
        manifest_read_stages(reader, member, pipeline);
    } else if (has_key(member, "state")) {
        manifest_read_state(reader, member, &pipeline->state);
    } else if (has_key(member, "version")) {
        reader_version(reader, member, manifest_kind.noun);
    } else if (has_key(member, "$schema")) {
        reader_expect(reader, member, json_is_string(member->value), "a string");
    }
}

/*
 * Overrides the fields of `pipeline` with the members of `object`. Returns false after any mistake.
 */
static bool read_object(struct reader *reader, const struct node *object, const char *const *keys,
                        struct pipeline *pipeline)
{
    if (!reader_expect(reader, object, json_is_object(object->value), "an object"))
        return false;
    size_t earlier_errors = reader->diagnostics->error_count;
    pipeline->place = object->start.place;
    for (struct node member = node_first(object); member.value; node_next(&member))
        if (reader_key(reader, &member, keys) >= 0)
            read_member(reader, &member, pipeline);
    return reader->diagnostics->error_count == earlier_errors && !reader->storage->out_of_memory;
}

static void add_pipeline(struct reader *reader, const struct node *object, const char *const *keys,
                         const struct pipeline *defaults, struct manifest *manifest)
{
    struct pipeline pipeline = *defaults;
    if (!read_object(reader, object, keys, &pipeline))
        return;
    if (pipeline.stage_count == 0)
        diagnose_error(reader->diagnostics, object->start.place,
                       "this pipeline has no \"stages\"; add the list of its modules");
    else if (pipeline_name_check(&pipeline, reader->diagnostics))
        manifest->pipelines[manifest->pipeline_count++] = pipeline;
}

/* Its value is NULL if `object` has no such member. */
static struct node find_member(const struct node *object, const char *key)
{
    struct node member = node_first(object);
    while (member.value && !has_key(&member, key))
        node_next(&member);
    return member;
}

static void read_batch(struct reader *reader, const struct node *root, struct pipeline *defaults,
                       struct manifest *manifest)
{
    if (!read_object(reader, root, batch_keys, defaults))
        return;
    struct node shared = find_member(root, "defaults");
    if (shared.value && !read_object(reader, &shared, defaults_keys, defaults))
        return;
    struct node list = find_member(root, "pipelines");
    if (!list.value) {
        diagnose_error(reader->diagnostics, shared.key_place,
                       "\"defaults\" applies to nothing; add a list of \"pipelines\"");
        return;
    }

    manifest->pipelines =
        reader_list(reader, &list, sizeof *manifest->pipelines, "a list of pipelines");
    if (!manifest->pipelines)
        return;
    for (struct node item = node_first(&list); item.value; node_next(&item))
        add_pipeline(reader, &item, listed_pipeline_keys, defaults, manifest);
}

static void read_root(struct reader *reader, const struct node *root, struct manifest *manifest)
{
    struct pipeline defaults = {
        .name = path_stem(reader->storage, reader->path),
        .from_manifest = true,
    };
    if (json_object_get(root->value, "pipelines") || json_object_get(root->value, "defaults")) {
        read_batch(reader, root, &defaults, manifest);
        return;
    }
    manifest->pipelines = storage_array(reader->storage, 1, sizeof *manifest->pipelines);
    if (manifest->pipelines)
        add_pipeline(reader, root, lone_pipeline_keys, &defaults, manifest);
}

struct manifest manifest_parse(const char *path, const struct file_contents *contents,
                               struct diagnostics *diagnostics)
{
    struct manifest manifest = {0};
    struct node root = document_parse(&manifest_kind, path, contents, diagnostics);
    if (!root.value)
        return manifest;

    struct reader reader = {.path = path, .storage = &manifest.storage, .diagnostics = diagnostics};
    read_root(&reader, &root, &manifest);
    if (manifest.storage.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_file(path));
    json_decref(root.value);
    return manifest;
}

void manifest_free(struct manifest *manifest)
{
    storage_free(&manifest->storage);
    *manifest = (struct manifest){0};
}
