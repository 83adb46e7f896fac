/* Makes the jobs and checks them, before any is optimized or any file is written. */
#include "cli/batch/batch.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "cli/batch/bad_modules.h"
#include "manifest/pipeline_name.h"
#include "support/digest_sort.h"

static bool create_jobs(struct batch *batch, const struct inputs *inputs)
{
    size_t job_count = 0;
    size_t job_stage_count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct manifest *manifest = &inputs->files[i].manifest;
        job_count += manifest->pipeline_count;
        for (size_t j = 0; j < manifest->pipeline_count; j++)
            job_stage_count += manifest->pipelines[j].stage_count;
    }
    batch->jobs = storage_array(&batch->storage, job_count, sizeof *batch->jobs);
    batch->distinct_jobs = storage_array(&batch->storage, job_count, sizeof *batch->distinct_jobs);
    batch->job_stages = storage_array(&batch->storage, job_stage_count, sizeof *batch->job_stages);
    if (batch->storage.out_of_memory)
        return false;

    for (size_t i = 0; i < inputs->count; i++) {
        const struct manifest *manifest = &inputs->files[i].manifest;
        for (size_t j = 0; j < manifest->pipeline_count; j++) {
            struct job *job = &batch->jobs[batch->job_count++];
            job->pipeline = &manifest->pipelines[j];
            job->job_stages = &batch->job_stages[batch->job_stage_count];
            for (size_t k = 0; k < job->pipeline->stage_count; k++)
                batch->job_stages[batch->job_stage_count++] =
                    (struct job_stage){.stage = &job->pipeline->stages[k], .job = job};
        }
    }
    return true;
}

/* Case is ignored, since the file systems of Windows and macOS ignore it. */
static struct digest key_of_name(const char *name, bool as_identifier)
{
    struct text identifier = {0};
    if (as_identifier)
        pipeline_name_add_identifier(&identifier, name);
    struct digest key = {0};
    for (const char *at = identifier.bytes ? identifier.bytes : name; *at;) {
        char piece[64];
        size_t length = 0;
        while (*at && length < sizeof piece)
            piece[length++] = (char)tolower((unsigned char)*at++);
        digest_add(&key, piece, length);
    }
    text_free(&identifier);
    return key;
}

static void refuse_duplicate(struct job *job, const struct job *first)
{
    const char *name = job->pipeline->name;
    if (strcasecmp(name, first->pipeline->name) == 0)
        diagnose_error(&job->diagnostics, job->pipeline->place,
                       "two pipelines are named \"%s\"%s; give each its own \"name\"", name,
                       strcmp(name, first->pipeline->name) == 0 ? "" : ", apart from case");
    else
        diagnose_error(
            &job->diagnostics, job->pipeline->place,
            "\"%s\" and \"%s\" make the same name in C; rename one, or leave out --emit c", name,
            first->pipeline->name);
    diagnose_note(&job->diagnostics, first->pipeline->place, "the first one is here");
}

/* `list` has room for every job. */
static void refuse_duplicate_names(struct batch *batch, struct digest_entry *list,
                                   bool as_identifiers)
{
    for (size_t i = 0; i < batch->job_count; i++)
        list[i] = (struct digest_entry){key_of_name(batch->jobs[i].pipeline->name, as_identifiers),
                                        &batch->jobs[i]};
    digest_sort(list, batch->job_count);
    for (size_t first = 0, end = 0; first < batch->job_count; first = end) {
        end = digest_group_end(list, batch->job_count, first);
        for (size_t i = first + 1; i < end; i++)
            refuse_duplicate(list[i].item, list[first].item);
    }
}

/* These options follow a varying along one chain of stages. */
static void refuse_alternatives(struct batch *batch, const struct options *options)
{
    const char *option = options->why.stage       ? "--why"
                         : options->budget_path   ? "--budget"
                         : options->baseline_path ? "--baseline"
                                                  : NULL;
    for (struct job *job = batch->jobs; option && job != batch->jobs + batch->job_count; job++)
        if (job->pipeline->has_alternatives)
            diagnose_error(&job->diagnostics, job->pipeline->place,
                           "%s cannot be used on a pipeline with alternatives; list its "
                           "combinations as pipelines, and give --max-variants 1",
                           option);
}

/* Adds the file to those that no output may replace. */
static bool protect(struct batch *batch, const char *path, struct diagnostics *diagnostics)
{
    const char *failure = file_set_add(&batch->input_files, path);
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot read it: %s", failure);
    return !failure;
}

static bool protect_known(struct batch *batch, struct file_identity identity,
                          struct diagnostics *diagnostics)
{
    const char *failure = file_set_add_known(&batch->input_files, identity);
    if (failure)
        diagnose_out_of_memory(diagnostics, place_of_program());
    return !failure;
}

static bool protect_inputs(struct batch *batch, const struct inputs *inputs,
                           const struct options *options, struct diagnostics *diagnostics)
{
    bool are_safe = true;
    for (size_t i = 0; i < options->arguments.file_count; i++)
        are_safe &= protect(batch, options->arguments.files[i], diagnostics);
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->files[i].was_read)
            are_safe &= protect_known(batch, inputs->files[i].identity, diagnostics);
    for (size_t i = 0; i < inputs->count; i++)
        for (const struct mention *at = inputs->files[i].mentions; at; at = at->next)
            (void)file_set_add(&batch->input_files, at->path); /* most are not files */
    if (options->budget_path && !options->list_outputs)
        are_safe &= protect(batch, options->budget_path, diagnostics);
    for (size_t i = 0; i < batch->sources.count; i++) {
        const struct source *source = &batch->sources.files[i];
        if (source->is_valid)
            are_safe &= protect_known(batch, source->contents.identity, diagnostics);
        else
            (void)file_set_add(&batch->input_files, source->path); /* it may be missing */
    }
    file_set_seal(&batch->input_files);
    return are_safe;
}

bool batch_plan(struct batch *batch, const struct inputs *inputs, const struct options *options,
                struct diagnostics *diagnostics)
{
    *batch = (struct batch){0};
    struct digest_entry *list = NULL;
    if (create_jobs(batch, inputs) && sources_load(batch, options->thread_count) &&
        bad_modules_refuse(batch, options))
        list = storage_array(&batch->storage, batch->job_count, sizeof *list);
    if (!list) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    refuse_duplicate_names(batch, list, options->emit_c);
    refuse_alternatives(batch, options);
    return protect_inputs(batch, inputs, options, diagnostics);
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < batch->job_count; i++)
        job_free(&batch->jobs[i]);
    sources_free(&batch->sources);
    file_set_free(&batch->input_files);
    storage_free(&batch->storage);
    *batch = (struct batch){0};
}
