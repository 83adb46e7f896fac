#include "cli/batch/job.h"

#include "cli/batch/identity.h"
#include "cli/batch/sources.h"

bool job_outputs_are_known(const struct job *job, const struct options *options)
{
    bool are_known = options->list_outputs && !options->dedupe;
    for (size_t i = 0; are_known && i < job->pipeline->stage_count; i++)
        are_known = job->pipeline->stages[i].kind != SPVLTO_STAGE_ANY;
    return are_known;
}

const struct source *job_largest_source(const struct job *job)
{
    const struct source *largest = job->job_stages[0].source;
    for (size_t i = 1; i < job->pipeline->stage_count; i++)
        if (job->job_stages[i].source->contents.size > largest->contents.size)
            largest = job->job_stages[i].source;
    return largest;
}

spvlto_stage job_stage_describe(const struct job_stage *job_stage)
{
    const struct stage *stage = job_stage->stage;
    return (spvlto_stage){
        .name = stage->module,
        .kind = stage->kind,
        .entry = stage->entry,
        .keep = stage->keep,
        .keep_count = stage->keep_count,
        .specialize = stage->specializations,
        .specialize_count = stage->specialization_count,
        .may_read = stage->may_read,
        .may_read_count = stage->may_read_count,
        .shared = job_stage->shared != NULL,
        .shared_needs = job_stage->shared ? job_stage->shared->bytes : NULL,
        .shared_need_count = job_stage->shared ? job_stage->shared->count : 0,
    };
}

bool job_check_alternatives(const struct job *job, const spvlto_pipeline *optimized,
                            struct diagnostics *diagnostics)
{
    const spvlto_result *before = NULL;
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        const struct stage *stage = &job->pipeline->stages[result->source];
        bool repeats_kind = before && before->kind == result->kind;
        if (stage->alternative > 1 && !(repeats_kind && before->source + 1 == result->source)) {
            diagnose_error(diagnostics, stage->place,
                           "this is a %s stage, but the alternative before it is not; give each "
                           "stage a list of its own",
                           stage_word(result->kind));
            return false;
        }
        if (stage->alternative <= 1 && repeats_kind) {
            diagnose_error(diagnostics, stage->place,
                           "a second %s stage; put all its alternatives into one list",
                           stage_word(result->kind));
            return false;
        }
        before = result;
    }
    return true;
}

void job_record(struct job *job, const spvlto_pipeline *optimized)
{
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        struct job_stage *job_stage = &job->job_stages[result->source];
        job_stage->kind = result->kind;
        job_stage->before = result->before;
        job_stage->after = result->after;
    }
}

void job_record_digests(struct job *job, const spvlto_pipeline *optimized)
{
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *result = spvlto_pipeline_stage(optimized, i);
        struct job_stage *job_stage = &job->job_stages[result->source];
        job_stage->shader =
            identity_of_shader(job_stage->source->digest, result->kind, result->entry);
        job_stage->output = digest_of(result->words, result->after.bytes);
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
