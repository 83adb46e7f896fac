#include "cli/init/init_captures.h"

#include <stdlib.h>

#include "manifest/capture/catalogue.h"
#include "support/file.h"
#include "support/path.h"

#define MAX_CAPTURE_BYTES (UINT64_C(2) << 30)

/* What this run has written, so that a failure can take it back. */
struct written {
    const char **paths;
    size_t count;
};

static bool read_file(struct capture *capture, const char *path, struct diagnostics *diagnostics)
{
    struct file_status status;
    struct file_contents contents = {0};
    const char *failure = platform_inspect(path, &status);
    if (!failure)
        failure = status.size > MAX_CAPTURE_BYTES ? "it is larger than the limit of 2 GiB"
                                                  : file_read(path, &contents);
    if (failure) {
        diagnose_error(diagnostics, place_of_file(path), "cannot read the capture: %s", failure);
        return false;
    }
    bool is_read = capture_read(capture, path, contents.bytes, contents.size, diagnostics);
    free(contents.bytes);
    return is_read;
}

/* An earlier run may have written the same module. Any other file of that name is not ours. */
static const char *write_module(const struct captured_module *module, const char *path,
                                struct written *written)
{
    size_t size = module->word_count * sizeof *module->words;
    if (file_exists(path) || platform_is_link(path))
        return file_holds(path, module->words, size) ? NULL
                                                     : "another file of that name is in the way";
    const char *failure = file_replace(path, module->words, size);
    if (!failure)
        written->paths[written->count++] = path;
    return failure;
}

static bool write_modules(struct capture *capture, const char *folder, struct written *written,
                          struct diagnostics *diagnostics)
{
    for (const struct record *record = capture->first; record; record = record->next) {
        if (record->tag != TAG_MODULE || !record->module.path)
            continue;
        const char *path = path_join(&capture->storage, folder, record->module.path);
        const char *failure = path ? write_module(&record->module, path, written) : "out of memory";
        if (!check_written(path ? path : folder, failure, diagnostics))
            return false;
    }
    return true;
}

/* The manifest comes last, so that it never names a module that is not there. */
static void write_files(struct capture *capture, const struct text *manifest, const char *path,
                        struct diagnostics *diagnostics)
{
    struct storage *storage = &capture->storage;
    const char *folder = path_folder(storage, path);
    const char *modules = folder ? path_join(storage, folder, CAPTURED_MODULES) : NULL;
    struct written written = {0};
    written.paths = (const char **)storage_array(storage, json_object_size(capture->index),
                                                 sizeof *written.paths);
    if (!modules || !written.paths) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return;
    }

    bool is_new = false;
    if (check_written(folder, file_create_folders(folder), diagnostics) &&
        check_written(modules, file_create_folder(modules, &is_new), diagnostics) &&
        write_modules(capture, folder, &written, diagnostics) &&
        check_written(path, file_replace(path, manifest->bytes, manifest->length), diagnostics))
        return;
    for (size_t i = 0; i < written.count; i++)
        file_remove(written.paths[i]);
    if (is_new)
        file_remove_folder(modules);
}

static void list_and_write(struct capture *capture, const struct init_options *options,
                           struct diagnostics *diagnostics)
{
    struct text manifest = {0};
    size_t count = catalogue_write(&manifest, capture, options->bakes_constants, diagnostics);
    if (manifest.out_of_memory || diagnostics->text.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (count == 0)
        diagnose_error(
            diagnostics, place_of_program(),
            "no whole graphics or compute pipeline was captured, so there is no manifest");
    else
        write_files(capture, &manifest, options->manifest_path, diagnostics);
    text_free(&manifest);
}

void init_from_captures(const struct init_options *options, struct diagnostics *diagnostics)
{
    struct capture capture = {0};
    bool is_read = true;
    for (size_t i = 0; is_read && i < options->input_count; i++)
        is_read = read_file(&capture, options->inputs[i], diagnostics);
    if (is_read)
        list_and_write(&capture, options, diagnostics);
    capture_free(&capture);
}
