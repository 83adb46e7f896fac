/* A module is known by its magic number, and its stages by its entry points. */
#include "manifest/draft/scan.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "manifest/draft/listing.h"
#include "manifest/draft/stem.h"
#include "manifest/module_file.h"
#include "support/escape.h"
#include "support/file.h"
#include "support/path.h"

struct scan {
    struct draft_shaders shaders;
    size_t capacity;
    draft_output_test *is_output;
    size_t output_count;         /* modules that spvlto wrote */
    struct draft_module *module; /* the one being read */
    unsigned kinds;              /* a bit for each kind of its entry points */
    struct storage *storage;
    struct diagnostics *diagnostics;
};

struct folder {
    const char *path, *subfolder;
    struct draft_listing listing;
    const struct folder *parent;
};

static void add_shader(struct scan *scan, spvlto_stage_kind kind, const char *entry)
{
    struct draft_shaders *shaders = &scan->shaders;
    if (shaders->count == scan->capacity) {
        size_t capacity = 2 * scan->capacity + 1;
        struct draft_shader *larger = storage_array(scan->storage, capacity, sizeof *larger);
        if (!larger)
            return;
        for (size_t i = 0; i < shaders->count; i++)
            larger[i] = shaders->at[i];
        shaders->at = larger;
        scan->capacity = capacity;
    }
    shaders->at[shaders->count++] = (struct draft_shader){
        .module = scan->module,
        .kind = kind,
        .entry = storage_printf(scan->storage, "%s", entry),
        .entry_stem = draft_stem(scan->storage, entry, kind),
    };
}

static void visit_entry_point(void *user, spvlto_stage_kind kind, const char *name)
{
    struct scan *scan = user;
    struct place place = place_of_file(scan->module->path);
    if (kind == SPVLTO_STAGE_ANY) {
        diagnose_note(scan->diagnostics, place, "skipped \"%s\": it is no Vulkan stage", name);
    } else if (kind > LAST_STAGE_KIND) {
        diagnose_note(scan->diagnostics, place,
                      "skipped \"%s\": the %s stage cannot be linked; optimize it with spvlto-opt",
                      name, spvlto_stage_name(kind));
    } else {
        scan->module->entry_counts[kind]++;
        scan->kinds |= 1U << kind;
        add_shader(scan, kind, name);
    }
}

/*
 * The module keeps its stem, so that the other modules of that stem are not drafted as a pipeline
 * without it.
 */
static void add_unusable_module(struct scan *scan, const char *cause)
{
    diagnose_warning(scan->diagnostics, place_of_file(scan->module->path), "cannot use it: %s",
                     cause);
    scan->module->stem = draft_stem_of_unknown(scan->storage, scan->module->name);
    add_shader(scan, SPVLTO_STAGE_ANY, "");
}

static void add_module(struct scan *scan, const struct file_contents *contents)
{
    struct draft_module *module = scan->module;
    module->word_count = contents->size / sizeof(uint32_t);
    uint32_t *words = storage_array(scan->storage, module->word_count, sizeof *words);
    if (!words)
        return;
    module->words = memcpy(words, contents->bytes, module->word_count * sizeof *words);

    spvlto_error error;
    if (contents->size % sizeof *words != 0)
        add_unusable_module(scan, "its size is not a multiple of 4, so compile it again");
    else if (!is_utf8(module->path))
        add_unusable_module(scan, "its path is not UTF-8, so a manifest cannot name it");
    else if (strchr(module->subfolder, '\\') || strchr(module->name, '\\'))
        add_unusable_module(scan, "its path has a backslash, which parts folders on Windows");
    else if (!spvlto_visit_entry_points(words, module->word_count, visit_entry_point, scan, NULL,
                                        &error))
        add_unusable_module(scan, error.message);
    else
        module->stem = draft_stem(scan->storage, module->name, stage_of_module(scan->kinds));
}

static void scan_file(struct scan *scan, struct draft_module named)
{
    scan->module = storage_array(scan->storage, 1, sizeof *scan->module);
    if (!scan->module)
        return;
    *scan->module = named;
    scan->kinds = 0;

    const char *extension = strrchr(named.name, '.');
    struct file_contents contents = {0};
    const char *failure = file_read(named.path, &contents);
    bool is_module = !failure && module_file_has_magic(&contents);
    if (is_module && scan->is_output(named.path, &contents, scan->storage))
        scan->output_count++;
    else if (is_module)
        add_module(scan, &contents);
    else if (extension && strcasecmp(extension, ".spv") == 0)
        add_unusable_module(scan, failure ? failure : "SPIR-V's magic number is missing");
    else if (failure)
        diagnose_note(scan->diagnostics, place_of_file(named.path), "skipped: %s", failure);
    free(contents.bytes);
}

static bool open_folder(struct scan *scan, struct folder *folder)
{
    struct place place = place_of_file(folder->path);
    const char *failure = draft_listing_read(&folder->listing, folder->path, scan->storage);
    if (failure) {
        diagnose_warning(scan->diagnostics, place, "cannot read this folder: %s", failure);
        return false;
    }
    for (const struct folder *outer = folder->parent; outer; outer = outer->parent) {
        if (file_is_same(outer->path, folder->path)) {
            diagnose_note(scan->diagnostics, place, "skipped: it leads back to %s", outer->path);
            return false;
        }
    }
    return true;
}

static void scan_folder(struct scan *scan, struct folder *folder)
{
    if (!open_folder(scan, folder))
        return;
    for (size_t i = 0; i < folder->listing.count; i++) {
        const char *name = folder->listing.names[i];
        const char *path = path_join(scan->storage, folder->path, name);
        const char *subfolder = path_join(scan->storage, folder->subfolder, name);
        if (!path || !subfolder)
            return;
        if (!file_is_folder(path))
            scan_file(scan, (struct draft_module){
                                .path = path, .subfolder = folder->subfolder, .name = name});
        else if (name[0] != '.')
            scan_folder(scan,
                        &(struct folder){.path = path, .subfolder = subfolder, .parent = folder});
    }
}

struct draft_shaders draft_scan(const char *folder, draft_output_test *is_output,
                                struct storage *storage, struct diagnostics *diagnostics)
{
    struct scan scan = {.is_output = is_output, .storage = storage, .diagnostics = diagnostics};
    scan_folder(&scan, &(struct folder){.path = folder, .subfolder = ""});
    if (scan.output_count > 0)
        diagnose_note(diagnostics, place_of_file(folder), "skipped %zu module%s that spvlto wrote",
                      scan.output_count, scan.output_count == 1 ? "" : "s");
    return storage->out_of_memory ? (struct draft_shaders){0} : scan.shaders;
}
