#include "cli/batch/job.h"

#include "cli/batch/identity.h"
#include "cli/batch/sources.h"

bool job_is_foreseeable(const struct job *job, const struct options *options)
{
    bool is_foreseeable = options->list_outputs && !options->dedupe;
    for (size_t i = 0; is_foreseeable && i < job->pipeline->stage_count; i++)
        is_foreseeable = job->pipeline->stages[i].kind != SPVLTO_STAGE_ANY;
    return is_foreseeable;
}

const struct source *job_largest_source(const struct job *job)
{
    const struct source *largest = job->slots[0].source;
    for (size_t i = 1; i < job->pipeline->stage_count; i++)
        if (job->slots[i].source->contents.size > largest->contents.size)
            largest = job->slots[i].source;
    return largest;
}

void job_record(struct job *job, const spvlto_pipeline *optimized)
{
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        struct slot *slot = &job->slots[result->source];
        slot->kind = result->kind;
        slot->shader = identity_of_shader(slot->source->digest, result->kind, result->entry);
        slot->output = digest_of(result->words, result->after.bytes);
        slot->before = result->before;
        slot->after = result->after;
    }
}

void job_free(struct job *job)
{
    text_free(&job->listing.text);
    text_free(&job->diagnostics.text);
    text_free(&job->paths);
    text_free(&job->summary);
    text_free(&job->report_entry);
}
