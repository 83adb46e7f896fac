#include "cli/output/output.h"

#include <string.h>

#include "cli/output/c_header.h"
#include "cli/output/earlier_run.h"
#include "manifest/manifest_write.h"
#include "support/path.h"

struct output {
    struct job *job;
    struct storage storage;
    struct file_group own, shared;
    struct text manifest, header;
};

static void open_output(struct output *output, struct job *job, const struct options *options)
{
    *output = (struct output){.job = job};
    output->own.folder = path_join(&output->storage, options->output_folder, job->pipeline->name);
    output->shared.folder = path_join(&output->storage, options->output_folder, SHARED_FOLDER);
}

static bool has_memory(const struct output *output)
{
    bool out_of_memory = output->storage.out_of_memory || output->job->paths.out_of_memory ||
                         output->manifest.out_of_memory || output->header.out_of_memory;
    if (out_of_memory)
        diagnose_out_of_memory(&output->job->diagnostics, output->job->pipeline->place);
    return !out_of_memory;
}

static void close_output(struct output *output)
{
    text_free(&output->manifest);
    text_free(&output->header);
    storage_free(&output->storage);
}

static void add_file(struct output *output, struct file_group *group, const char *name,
                     const void *bytes, size_t size)
{
    const char *path =
        name && group->folder ? path_join(&output->storage, group->folder, name) : NULL;
    if (!path)
        return;
    /* Two stages may come out as one shared module. */
    for (size_t i = 0; group == &output->shared && i < group->count; i++)
        if (strcmp(group->files[i].path, path) == 0)
            return;
    struct group_file file = {path, bytes, size, .is_index = strcmp(name, MANIFEST_NAME) == 0};
    file_group_add(group, file, &output->storage);
    text_append(&output->job->paths, path, strlen(path) + 1);
}

/* Returns its path as seen from pipeline.json. */
static const char *add_module(struct output *output, const spvlto_result *result, bool is_shared)
{
    const struct job_stage *job_stage = &output->job->job_stages[result->source];
    const char *name =
        is_shared ? shared_module_name(&output->storage, job_stage->output)
                  : own_module_name(&output->storage, result->kind, job_stage->stage->alternative);
    add_file(output, is_shared ? &output->shared : &output->own, name, result->words,
             job_stage->after.bytes);
    return name && is_shared ? path_join(&output->storage, "../" SHARED_FOLDER, name) : name;
}

static void list_files(struct output *output, const spvlto_pipeline *optimized,
                       const struct options *options)
{
    const struct pipeline *pipeline = output->job->pipeline;
    struct stage *stages = storage_array(&output->storage, pipeline->stage_count, sizeof *stages);
    struct pipeline written = *pipeline;
    written.stages = stages;
    written.stage_count = spvlto_pipeline_stage_count(optimized);
    for (size_t i = 0; stages && i < written.stage_count; i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        stages[i] = pipeline->stages[result->source];
        stages[i].module = add_module(output, result, options->dedupe);
        stages[i].kind = result->kind;
        stages[i].entry = result->entry;
        stages[i].keep = result->keep;
        stages[i].keep_count = result->keep_count;
    }
    if (output->storage.out_of_memory)
        return;

    manifest_write(&output->manifest, &written);
    add_file(output, &output->own, MANIFEST_NAME, output->manifest.bytes, output->manifest.length);
    if (options->emit_c) {
        c_header_write(&output->header, pipeline, optimized);
        add_file(output, &output->own, HEADER_NAME, output->header.bytes, output->header.length);
    }
}

static bool write_shared_modules(struct output *output, struct destination *destination)
{
    struct file_group *group = &output->shared;
    struct diagnostics *diagnostics = &output->job->diagnostics;
    pthread_mutex_lock(&destination->lock);
    bool written = file_group_open(group, destination->input_files, diagnostics) &&
                   file_group_replace(group, diagnostics);
    if (written && !destination->is_shared_folder_cleared)
        file_group_clear_leftovers(group);
    destination->is_shared_folder_cleared |= written;
    file_group_close(group);
    pthread_mutex_unlock(&destination->lock);
    return written;
}

/* The shared modules come first, so that no pipeline.json ever names one that is missing. */
static bool write_files(struct output *output, struct destination *destination)
{
    if (output->shared.count > 0 && !write_shared_modules(output, destination))
        return false;
    struct file_group *group = &output->own;
    if (staging_create_group(&destination->staging, group))
        return true;
    struct diagnostics *diagnostics = &output->job->diagnostics;
    bool written = file_group_open(group, destination->input_files, diagnostics) &&
                   earlier_run_supersede(group, output->job->pipeline->name,
                                         destination->input_files, &output->storage, diagnostics) &&
                   has_memory(output) && file_group_replace(group, diagnostics);
    if (written)
        file_group_clear_leftovers(group);
    file_group_close(group);
    return written;
}

bool output_write(struct destination *destination, struct job *job,
                  const spvlto_pipeline *optimized)
{
    if (!destination->options->output_folder)
        return true;
    struct output output;
    open_output(&output, job, destination->options);
    list_files(&output, optimized, destination->options);
    bool written =
        has_memory(&output) && (destination->options->dry_run || write_files(&output, destination));
    close_output(&output);
    return written;
}

static void list_known_modules(struct output *output, spvlto_stage_kind kind)
{
    const struct pipeline *pipeline = output->job->pipeline;
    bool is_listed = false;
    for (size_t i = 0; i < pipeline->stage_count; i++) {
        const struct stage *stage = &pipeline->stages[i];
        if (stage->kind == kind && (stage->alternative || !is_listed))
            add_file(output, &output->own,
                     own_module_name(&output->storage, kind, stage->alternative), NULL, 0);
        is_listed |= stage->kind == kind;
    }
}

bool output_list_known(struct job *job, const struct options *options)
{
    struct output output;
    open_output(&output, job, options);
    for (spvlto_stage_kind kind = SPVLTO_STAGE_VERTEX; kind <= LAST_STAGE_KIND; kind++)
        list_known_modules(&output, kind);
    add_file(&output, &output.own, MANIFEST_NAME, NULL, 0);
    if (options->emit_c)
        add_file(&output, &output.own, HEADER_NAME, NULL, 0);
    bool listed = has_memory(&output);
    close_output(&output);
    return listed;
}
