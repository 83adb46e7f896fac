#include "manifest/capture/capture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "manifest/capture/archive.h"
#include "support/json/document.h"

#define MAX_INFLATED_BYTES (UINT64_C(4) << 30)

/* The member of an entry's JSON that holds its object. */
static const char *const group_of_tag[] = {
    [TAG_MODULE] = "shaderModules",
    [TAG_RENDER_PASS] = "renderPasses",
    [TAG_GRAPHICS] = "graphicsPipelines",
    [TAG_COMPUTE] = "computePipelines",
};

static const struct document_kind entry_kind = {
    .noun = "entry",
    .expected = "an entry of a capture",
    .if_not_json = "this entry is damaged: it is not JSON",
};

struct record *capture_find(const struct capture *capture, enum capture_tag tag, uint64_t hash)
{
    const uint64_t key[] = {tag, hash};
    const json_t *address = json_object_getn(capture->index, (const char *)key, sizeof key);
    struct record *record = NULL;
    if (address)
        memcpy((void *)&record, json_string_value(address), sizeof(struct record *));
    return record;
}

/* NULL if memory runs out. */
static struct record *add_record(struct capture *capture, const char *path, enum capture_tag tag,
                                 uint64_t hash)
{
    struct record *record = storage_array(&capture->storage, 1, sizeof *record);
    if (!capture->index)
        capture->index = json_object();
    const uint64_t key[] = {tag, hash};
    if (!record || json_object_setn_new_nocheck(
                       capture->index, (const char *)key, sizeof key,
                       json_stringn_nocheck((const char *)&record, sizeof(struct record *))) != 0)
        return NULL;
    record->file = path;
    record->tag = tag;
    record->hash = hash;
    *(capture->last ? &capture->last->next : &capture->first) = record;
    capture->last = record;
    return record;
}

/* As in {"version": 6, "shaderModules": {"HASH": OBJECT}}. */
static const json_t *find_object(struct fields *fields, const json_t *root,
                                 const struct record *record)
{
    uint64_t version = field_number(fields, root, "version");
    field_expect(fields, "version",
                 version >= OLDEST_CAPTURE_VERSION && version <= NEWEST_CAPTURE_VERSION);

    const char *group = group_of_tag[record->tag];
    if (record->tag == TAG_RENDER_PASS && !json_object_get(root, group))
        group = "renderPasses2";
    char key[2 * sizeof record->hash + 1];
    (void)snprintf(key, sizeof key, "%016" PRIx64, record->hash);
    const json_t *object = json_object_get(json_object_get(root, group), key);
    field_expect(fields, group, json_is_object(object));
    return object;
}

/* The payload is JSON. In a module's entry, a NUL and the code follow. */
static bool read_payload(struct capture *capture, struct record *record, char *payload, size_t size,
                         const char *place_name, struct diagnostics *diagnostics)
{
    struct file_contents text = {.bytes = payload, .size = strlen(payload)};
    json_t *root = document_parse(&entry_kind, place_name, &text, diagnostics).value;
    if (!root)
        return false;

    struct fields fields = {.storage = &capture->storage};
    const json_t *object = find_object(&fields, root, record);
    size_t code_start = text.size < size ? text.size + 1 : size;
    if (record->tag == TAG_MODULE)
        record_module(&fields, object, (const uint8_t *)payload + code_start, size - code_start,
                      &record->module);
    else if (record->tag == TAG_RENDER_PASS)
        record_render_pass(&fields, object, &record->render_pass);
    else if (record->tag == TAG_GRAPHICS)
        record_graphics(&fields, object, &record->pipeline);
    else
        record_compute(&fields, object, &record->pipeline);
    json_decref(root);

    if (capture->storage.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_file(record->file));
    else if (fields.bad_key)
        diagnose_error(diagnostics, place_of_file(place_name), "\"%s\" is missing or damaged",
                       fields.bad_key);
    return !capture->storage.out_of_memory && !fields.bad_key;
}

static bool read_entry(struct capture *capture, const struct archive *archive,
                       const struct archive_entry *entry)
{
    bool has_object = entry->tag >= TAG_MODULE && entry->tag <= TAG_COMPUTE;
    if (!has_object && entry->tag != TAG_RAY_TRACING)
        return true;
    enum capture_tag tag = (enum capture_tag)entry->tag;
    if (capture_find(capture, tag, entry->hash))
        return true;

    struct record *record = add_record(capture, archive->path, tag, entry->hash);
    const char *place_name = storage_printf(&capture->storage, "%s: the entry at byte %zu",
                                            archive->path, entry->offset);
    if (!record || !place_name) {
        diagnose_out_of_memory(archive->diagnostics, place_of_file(archive->path));
        return false;
    }
    if (!has_object)
        return true;

    capture->inflated_bytes += entry->size;
    if (capture->inflated_bytes > MAX_INFLATED_BYTES)
        return archive_refuse(archive, entry,
                              "passes the limit of 4 GiB for all entries, inflated");
    char *payload = archive_unpack(archive, entry);
    bool is_read = payload && read_payload(capture, record, payload, entry->size, place_name,
                                           archive->diagnostics);
    free(payload);
    return is_read;
}

bool capture_read(struct capture *capture, const char *path, const void *bytes, size_t size,
                  struct diagnostics *diagnostics)
{
    size_t earlier_errors = diagnostics->error_count;
    struct archive archive = {
        .path = path, .bytes = bytes, .size = size, .diagnostics = diagnostics};
    struct archive_entry entry;
    bool goes_on = archive_open(&archive);
    while (goes_on)
        goes_on = archive_next(&archive, &entry) && read_entry(capture, &archive, &entry);
    return diagnostics->error_count == earlier_errors;
}

void capture_free(struct capture *capture)
{
    json_decref(capture->index);
    storage_free(&capture->storage);
}
