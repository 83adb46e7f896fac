/* The checks that come before any pipeline is optimized or any file is written. */
#include "cli/batch.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool create_jobs(struct batch *batch, const struct inputs *inputs)
{
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++)
        count += inputs->files[i].manifest.pipeline_count;
    if (count == 0)
        return true;

    batch->jobs = calloc(count, sizeof *batch->jobs);
    if (!batch->jobs)
        return false;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct manifest *manifest = &inputs->files[i].manifest;
        for (size_t j = 0; j < manifest->pipeline_count; j++)
            batch->jobs[batch->job_count++].pipeline = &manifest->pipelines[j];
    }
    return true;
}

struct claim {
    const char *name;
    struct job *job;
};

/* Case is ignored, since the file systems of Windows and macOS ignore it. */
static int compare_claims(const void *left_pointer, const void *right_pointer)
{
    const struct claim *left = left_pointer;
    const struct claim *right = right_pointer;
    int order = strcasecmp(left->name, right->name);
    return order != 0 ? order : (left->job > right->job) - (left->job < right->job);
}

static void refuse_duplicate(const struct claim *duplicate, const struct claim *first)
{
    struct job *job = duplicate->job;
    bool same_case = strcmp(duplicate->name, first->name) == 0;
    diagnose_error(&job->diagnostics, job->pipeline->place,
                   "two pipelines are named \"%s\"%s; give each its own \"name\"", duplicate->name,
                   same_case ? "" : ", apart from case");
    diagnose_note(&job->diagnostics, first->job->pipeline->place, "the first one is here");
}

/* Returns false if memory runs out. */
static bool refuse_duplicate_names(struct batch *batch)
{
    if (batch->job_count < 2)
        return true;
    struct claim *claims = calloc(batch->job_count, sizeof *claims);
    if (!claims)
        return false;
    for (size_t i = 0; i < batch->job_count; i++)
        claims[i] = (struct claim){.name = batch->jobs[i].pipeline->name, .job = &batch->jobs[i]};
    qsort(claims, batch->job_count, sizeof *claims, compare_claims);

    const struct claim *first = &claims[0];
    for (size_t i = 1; i < batch->job_count; i++) {
        if (strcasecmp(claims[i].name, first->name) == 0)
            refuse_duplicate(&claims[i], first);
        else
            first = &claims[i];
    }
    free(claims);
    return true;
}

static void check_stage(struct job *job, const struct stage *stage, struct file_set *input_files)
{
    const char *failure = file_set_add(input_files, stage->module);
    if (failure)
        diagnose_error(&job->diagnostics, stage->place,
                       "cannot read %s: %s; a module's path is relative to its manifest",
                       stage->module, failure);
}

static bool record_input_files(struct batch *batch, const struct inputs *inputs,
                               struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct input *input = &inputs->files[i];
        const char *failure =
            input->was_read ? file_set_add(&batch->input_files, input->path) : NULL;
        if (failure) {
            diagnose_error(diagnostics, place_of_file(input->path), "cannot read it: %s", failure);
            return false;
        }
    }
    return true;
}

bool batch_plan(struct batch *batch, const struct inputs *inputs, struct diagnostics *diagnostics)
{
    *batch = (struct batch){0};
    if (!create_jobs(batch, inputs) || !refuse_duplicate_names(batch)) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    if (!record_input_files(batch, inputs, diagnostics))
        return false;
    for (size_t i = 0; i < batch->job_count; i++) {
        struct job *job = &batch->jobs[i];
        for (size_t j = 0; j < job->pipeline->stage_count; j++)
            check_stage(job, &job->pipeline->stages[j], &batch->input_files);
    }
    file_set_seal(&batch->input_files);
    return true;
}
