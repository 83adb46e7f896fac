/*
 * Optimized modules work only with each other, so a pipeline's files are all written under
 * temporary names first, and renamed only once all are complete.
 */
#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/file.h"
#include "cli/manifest_write.h"
#include "cli/path.h"

struct output_file {
    const char *path;
    const char *temporary;
    const void *bytes;
    size_t size;
};

struct output {
    const char *folder;
    long process_id;
    struct output_file files[STAGE_KIND_COUNT + 1];
    size_t file_count;
    struct text manifest;
    struct storage storage;
};

static bool add_file(struct output *output, const char *name, const void *bytes, size_t size)
{
    const char *path = path_join(&output->storage, output->folder, name);
    const char *temporary =
        path ? path_temporary(&output->storage, path, output->process_id) : NULL;
    output->files[output->file_count++] =
        (struct output_file){.path = path, .temporary = temporary, .bytes = bytes, .size = size};
    return temporary != NULL;
}

/* Returns false if memory runs out. */
static bool list_files(struct output *output, const struct pipeline *pipeline,
                       const spvlto_pipeline *optimized)
{
    struct stage stages[STAGE_KIND_COUNT];
    struct pipeline written = *pipeline;
    written.stages = stages;
    written.stage_count = spvlto_pipeline_stage_count(optimized);

    for (size_t i = 0; i < written.stage_count; i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        const char *name =
            storage_printf(&output->storage, "%s.spv", stage_abbreviation(result->kind));
        if (!name || !add_file(output, name, result->words, result->word_count * sizeof(uint32_t)))
            return false;
        stages[i] = pipeline->stages[result->source];
        stages[i].module = name;
        stages[i].kind = result->kind;
        stages[i].entry = result->entry;
    }

    manifest_write(&output->manifest, &written);
    return !output->manifest.out_of_memory &&
           add_file(output, "pipeline.json", output->manifest.bytes, output->manifest.length);
}

static bool check_written(const char *path, const char *failure, struct diagnostics *diagnostics)
{
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot write it: %s", failure);
    return !failure;
}

/* Why an existing file may not be replaced, or NULL. */
static const char *obstacle_at(const char *path, const struct file_set *input_files)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    if (S_ISDIR(status.st_mode))
        return "a folder has that name; move it away";
    if (file_set_contains(input_files, path))
        return "that would overwrite an input; choose another folder with -o";
    return NULL;
}

static bool check_replaceable(const struct output *output, const struct file_set *input_files,
                              struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < output->file_count; i++) {
        const char *path = output->files[i].path;
        if (!check_written(path, obstacle_at(path, input_files), diagnostics))
            return false;
    }
    return true;
}

static bool write_temporaries(const struct output *output, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < output->file_count; i++) {
        const struct output_file *file = &output->files[i];
        const char *failure = file_write(file->temporary, file->bytes, file->size);
        if (!check_written(file->path, failure, diagnostics))
            return false;
    }
    return true;
}

static bool rename_temporaries(const struct output *output, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < output->file_count; i++) {
        const struct output_file *file = &output->files[i];
        if (rename(file->temporary, file->path) != 0)
            return check_written(file->path, strerror(errno), diagnostics);
    }
    return true;
}

static bool write_files(const struct output *output, const struct file_set *input_files,
                        struct diagnostics *diagnostics)
{
    bool folder_is_new = mkdir(output->folder, 0777) == 0;
    if (!folder_is_new && errno != EEXIST)
        return check_written(output->folder, strerror(errno), diagnostics);
    if (!folder_is_new && !check_replaceable(output, input_files, diagnostics))
        return false;
    if (write_temporaries(output, diagnostics) && rename_temporaries(output, diagnostics))
        return true;

    for (size_t i = 0; i < output->file_count; i++)
        unlink(output->files[i].temporary);
    if (folder_is_new)
        rmdir(output->folder);
    return false;
}

bool output_write(const struct destination *destination, const struct pipeline *pipeline,
                  const spvlto_pipeline *optimized, struct diagnostics *diagnostics)
{
    struct output output = {.process_id = getpid()};
    output.folder = path_join(&output.storage, destination->folder, pipeline->name);

    bool written = false;
    if (output.folder && list_files(&output, pipeline, optimized))
        written = write_files(&output, destination->input_files, diagnostics);
    else
        diagnose_out_of_memory(diagnostics, pipeline->place);
    text_free(&output.manifest);
    storage_free(&output.storage);
    return written;
}
