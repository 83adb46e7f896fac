#include "cli/output/earlier_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/output/file_kind.h"
#include "support/json/json_tree.h"
#include "support/path.h"

enum {
    LONGEST_OWN_NAME = 32
};

static void format_own_name(char *name, spvlto_stage_kind kind, size_t alternative)
{
    const char *stem = stage_abbreviation(kind);
    size_t length = strlen(stem);
    memcpy(name, stem, length + 1);
    if (alternative)
        length +=
            (size_t)snprintf(name + length, LONGEST_OWN_NAME - length, ".%zu", alternative - 1);
    memcpy(name + length, ".spv", sizeof ".spv");
}

const char *own_module_name(struct storage *storage, spvlto_stage_kind kind, size_t alternative)
{
    char name[LONGEST_OWN_NAME];
    format_own_name(name, kind, alternative);
    return storage_copy(storage, name);
}

struct record {
    bool exists;
    bool has_module[LAST_STAGE_KIND + 1];           /* by stage, in the pipeline's own folder */
    size_t alternative_counts[LAST_STAGE_KIND + 1]; /* likewise */
};

static bool is_own_module(const char *path, spvlto_stage_kind kind, size_t alternative)
{
    char name[LONGEST_OWN_NAME];
    format_own_name(name, kind, alternative);
    return strcmp(path, name) == 0;
}

static bool is_shared_module(const char *path)
{
    static const char folder[] = "../" SHARED_FOLDER "/";
    if (strncmp(path, folder, strlen(folder)) != 0)
        return false;
    const char *name = path + strlen(folder);
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == 32 && strcmp(name + digits, ".spv") == 0;
}

/* Moves `kind` on to that of the stage. */
static bool read_stage(json_t *stage, size_t alternative, spvlto_stage_kind *kind,
                       struct record *record)
{
    const char *word = NULL;
    const char *module = NULL;
    json_t *other = NULL;
    if (json_unpack(stage, "{s:s, s:s, s?o, s?o, s?o !}", "stage", &word, "module", &module,
                    "entry", &other, "keep", &other, "may_read", &other))
        return false;
    while (*kind <= LAST_STAGE_KIND && strcmp(stage_word(*kind), word) != 0)
        ++*kind;
    if (*kind > LAST_STAGE_KIND)
        return false;
    if (!is_own_module(module, *kind, alternative))
        return is_shared_module(module);
    record->has_module[*kind] = !alternative;
    record->alternative_counts[*kind] = alternative;
    return true;
}

/* The stages are written in pipeline order. */
static bool read_stages(json_t *stages, struct record *record)
{
    spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX;
    for (size_t i = 0; i < json_array_size(stages); i++, kind++) {
        json_t *item = json_array_get(stages, i);
        if (!json_array_size(item) && !read_stage(item, 0, &kind, record))
            return false;
        for (size_t j = 0; j < json_array_size(item); j++)
            if (!read_stage(json_array_get(item, j), j + 1, &kind, record))
                return false;
    }
    return json_array_size(stages) > 0;
}

/* Line endings do not count, since version control may change them. */
static bool is_laid_out_as_written(json_t *root, const char *text)
{
    struct text written = {0};
    json_tree_dump(&written, json_incref(root), JSON_INDENT(2));
    text_append_string(&written, "\n");
    bool is_same = !written.out_of_memory;
    for (size_t i = 0; is_same && i <= written.length; i++) {
        text += *text == '\r';
        is_same = *text++ == written.bytes[i];
    }
    text_free(&written);
    return is_same;
}

static bool is_named(const char *written, const char *name)
{
    json_t *expected = json_tree_string(name);
    bool is_same = expected && strcasecmp(json_string_value(expected), written) == 0;
    json_decref(expected);
    return is_same;
}

/* Adds to `record` if spvlto wrote the file for a pipeline of that name, or of any name if it is
 * NULL. Returns whether it did. */
static bool read_record(const char *path, const char *name, struct record *record)
{
    struct file_contents contents;
    if (!path || file_read_input(path, &contents))
        return false;
    json_t *root = json_loadb(contents.bytes, contents.size, 0, NULL);
    int version = 0;
    const char *written_name = NULL;
    json_t *stages = NULL;
    json_t *state = NULL;
    struct record found = {0};
    found.exists = json_unpack(root, "{s:i, s:s, s:o, s?o !}", "version", &version, "name",
                               &written_name, "stages", &stages, "state", &state) == 0 &&
                   version == 1 && (!name || is_named(written_name, name)) &&
                   read_stages(stages, &found) && is_laid_out_as_written(root, contents.bytes);
    json_decref(root);
    free(contents.bytes);

    record->exists |= found.exists;
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++) {
        record->has_module[kind] |= found.exists && found.has_module[kind];
        if (found.exists && found.alternative_counts[kind] > record->alternative_counts[kind])
            record->alternative_counts[kind] = found.alternative_counts[kind];
    }
    return found.exists;
}

static const struct group_file *find_file(const struct file_group *group, const char *name)
{
    for (size_t i = 0; i < group->count; i++)
        if (strcmp(path_base_name(group->files[i].path), name) == 0)
            return &group->files[i];
    return NULL;
}

/* Returns false if the manifest that is there is the user's. */
static bool find_record(const struct group_file *manifest, const char *name,
                        struct storage *storage, struct record *record)
{
    /* An unchanged manifest lists no stale module. */
    record->exists = manifest->is_unchanged;
    if (manifest->is_unchanged)
        return true;
    if (manifest->exists)
        return read_record(manifest->path, name, record) || file_holds(manifest->path, "", 0);
    /* A run that was killed may have left both its own modules and those of the run before. */
    read_record(storage_printf(storage, "%s" SET_ASIDE_SUFFIX, manifest->path), name, record);
    read_record(storage_printf(storage, "%s" DRAFT_SUFFIX, manifest->path), name, record);
    return true;
}

static void note_stage(void *stages, spvlto_stage_kind kind, const char *entry)
{
    (void)entry;
    *(unsigned *)stages |= 1U << kind;
}

static bool is_module_of(const struct file_contents *contents, spvlto_stage_kind kind)
{
    unsigned stages = 0;
    return spvlto_visit_entry_points(contents->bytes, contents->size / sizeof(uint32_t), note_stage,
                                     &stages, NULL, &(spvlto_error){0}) &&
           (stages >> kind & 1);
}

/* `kind` is SPVLTO_STAGE_ANY for the header. A link is never removed, since spvlto writes none. */
static void remove_if_stale(struct file_group *group, const char *name, spvlto_stage_kind kind,
                            const struct file_set *input_files, struct storage *storage)
{
    const char *path =
        name && !find_file(group, name) ? path_join(storage, group->folder, name) : NULL;
    struct file_contents contents;
    if (!path || file_read(path, &contents))
        return;
    if ((kind == SPVLTO_STAGE_ANY ? file_is_c_header(&contents) : is_module_of(&contents, kind)) &&
        !platform_is_link(path) && !file_set_contains_known(input_files, contents.identity))
        file_group_add(group, (struct group_file){.path = path, .exists = true}, storage);
    free(contents.bytes);
}

static bool refuse(const struct group_file *file, struct diagnostics *diagnostics)
{
    diagnose_error(diagnostics, place_of_file(file->path),
                   "cannot write it: that would overwrite a file that spvlto did not write for "
                   "this pipeline; choose another folder with -o, or move the file away");
    return false;
}

bool earlier_run_supersede(struct file_group *group, const char *name,
                           const struct file_set *input_files, struct storage *storage,
                           struct diagnostics *diagnostics)
{
    if (group->folder_is_new)
        return true;
    struct record record = {0};
    const struct group_file *manifest = find_file(group, MANIFEST_NAME);
    if (!find_record(manifest, name, storage, &record))
        return refuse(manifest, diagnostics);
    const struct group_file *header = find_file(group, HEADER_NAME);
    if (header && !header->is_unchanged && !file_kind_may_replace(file_is_c_header, header->path))
        return refuse(header, diagnostics);

    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++)
        for (size_t i = record.has_module[kind] ? 0 : 1; i <= record.alternative_counts[kind]; i++)
            remove_if_stale(group, own_module_name(storage, kind, i), kind, input_files, storage);
    if (record.exists)
        remove_if_stale(group, HEADER_NAME, SPVLTO_STAGE_ANY, input_files, storage);
    return true;
}

const char *shared_module_name(struct storage *storage, struct digest digest)
{
    return storage_printf(storage, "%016" PRIx64 "%016" PRIx64 ".spv", digest.high, digest.low);
}

bool earlier_run_wrote_module(const char *path, const struct file_contents *contents,
                              struct storage *storage)
{
    const char *name = path_base_name(path);
    const char *dot = strchr(name, '.');
    size_t alternative = dot ? (size_t)strtoull(dot + 1, NULL, 10) + 1 : 0;
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++) {
        struct record record = {0};
        if (is_own_module(name, kind, 0) || is_own_module(name, kind, alternative))
            return read_record(path_beside(storage, path, MANIFEST_NAME), NULL, &record) &&
                   (is_own_module(name, kind, 0) ? record.has_module[kind]
                                                 : alternative <= record.alternative_counts[kind]);
    }
    const char *shared = shared_module_name(storage, digest_of(contents->bytes, contents->size));
    return shared && strcmp(name, shared) == 0;
}
