/* Reads each input, and lists each name once, since a name stands for a folder or file of DIR. */
#include "verify/worklist.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "manifest/module_file.h"
#include "support/path.h"

struct reader {
    struct worklist *worklist;
    const struct options *options;
    struct diagnostics *diagnostics;
};

static char *checked(const struct reader *reader, char *allocated)
{
    if (!allocated)
        conclude(&reader->worklist->memory, VERDICT_UNSUPPORTED, "out of memory");
    return allocated;
}

static void enrol(const struct reader *reader, struct job job)
{
    struct worklist *worklist = reader->worklist;
    for (size_t i = 0; i < worklist->jobs.count; i++) {
        const struct pipeline *earlier = &worklist->jobs.at[i].pipeline;
        if (strcmp(earlier->name, job.pipeline.name) == 0) {
            diagnose_error(reader->diagnostics, job.pipeline.place,
                           job.lone.path ? "two modules are named \"%s\"; check them in two runs"
                                         : "two pipelines are named \"%s\"; give each its own "
                                           "\"name\"",
                           job.pipeline.name);
            diagnose_note(reader->diagnostics, earlier->place, "the first one is here");
            return;
        }
    }
    APPEND(&worklist->memory, worklist->jobs, job);
}

/* Such as "sky.spv@vertex.main". The name is also that of a folder of pictures. */
static const char *name_entry_point(const struct reader *reader, const struct lone_entry *entry)
{
    char *name = checked(reader, storage_printf(&reader->worklist->memory.storage, "%s@%s.%s",
                                                path_base_name(entry->path),
                                                model_word(entry->model), entry->name));
    for (char *letter = name + strlen(name) - strlen(entry->name); *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return name;
}

static void add_entry_points(const struct reader *reader, const char *path, entry_list entries)
{
    struct storage *storage = &reader->worklist->memory.storage;
    const char *against = reader->options->against;
    const char *file = path_base_name(path);
    for (size_t i = 0; i < entries.count; i++) {
        struct lone_entry entry = entries.at[i];
        entry.name = checked(reader, storage_printf(storage, "%s", entry.name));
        entry.replacement =
            file_is_folder(against) ? checked(reader, path_join(storage, against, file)) : against;
        const char *name = entries.count > 1 ? name_entry_point(reader, &entry) : file;
        enrol(reader, (struct job){{place_of_file(path), .name = name}, entry});
    }
}

static void add_module(const struct reader *reader, const char *path)
{
    struct verification *scratch = &reader->worklist->scratch;
    if (setjmp(scratch->on_verdict))
        diagnose_error(reader->diagnostics, place_of_program(), "%s", scratch->verdict.detail);
    else
        add_entry_points(reader, path, list_entry_points(scratch, path));
    storage_free(&scratch->storage);
}

static int is_module_name(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, ".spv") == 0;
}

static void add_folder(const struct reader *reader, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_module_name, alphasort);
    if (count <= 0)
        diagnose_error(reader->diagnostics, place_of_file(folder), "cannot read it: %s",
                       count ? strerror(errno) : "this folder has no .spv file");
    for (int i = 0; i < count; i++) {
        char *path = path_join(&reader->worklist->memory.storage, folder, entries[i]->d_name);
        free(entries[i]);
        add_module(reader, checked(reader, path));
    }
    free((void *)entries);
}

static void add_file(const struct reader *reader, const char *path)
{
    struct worklist *worklist = reader->worklist;
    struct file_contents contents;
    const char *failure = file_read(path, &contents);
    if (failure) {
        diagnose_error(reader->diagnostics, place_of_file(path), "cannot read it: %s", failure);
        return;
    }
    bool is_module = module_file_has_magic(&contents);
    struct manifest manifest =
        is_module ? (struct manifest){0} : manifest_parse(path, &contents, reader->diagnostics);
    free(contents.bytes);
    APPEND(&worklist->memory, worklist->manifests, manifest);
    if (is_module)
        add_module(reader, path);
    for (size_t i = 0; i < manifest.pipeline_count; i++)
        enrol(reader, (struct job){.pipeline = manifest.pipelines[i]});
}

/* Only a single module can be checked against a file. */
static bool check_against(const struct reader *reader)
{
    const struct options *options = reader->options;
    const struct worklist *worklist = reader->worklist;
    bool is_one_module = options->input_count == 1 && worklist->jobs.count > 0 &&
                         worklist->jobs.at[0].lone.path == options->inputs[0];
    struct stat status;
    int error = stat(options->against, &status) != 0       ? errno
                : S_ISDIR(status.st_mode) || is_one_module ? 0
                                                           : ENOTDIR;
    if (error)
        diagnose_error(reader->diagnostics, place_of_file(options->against),
                       "cannot read it: %s; --against takes the %s that the optimizer wrote",
                       strerror(error), is_one_module ? "module" : "folder");
    return !error;
}

bool worklist_read(struct worklist *worklist, const struct options *options,
                   struct diagnostics *diagnostics)
{
    *worklist = (struct worklist){0};
    if (setjmp(worklist->memory.on_verdict)) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    struct reader reader = {worklist, options, diagnostics};
    for (size_t i = 0; i < options->input_count; i++) {
        if (file_is_folder(options->inputs[i]))
            add_folder(&reader, options->inputs[i]);
        else
            add_file(&reader, options->inputs[i]);
    }
    return check_against(&reader);
}

void worklist_free(struct worklist *worklist)
{
    for (size_t i = 0; i < worklist->manifests.count; i++)
        manifest_free(&worklist->manifests.at[i]);
    storage_free(&worklist->memory.storage);
    storage_free(&worklist->scratch.storage);
    *worklist = (struct worklist){0};
}
