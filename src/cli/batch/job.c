#include "cli/batch/job.h"

#include "cli/batch/identity.h"
#include "cli/batch/sources.h"
#include "cli/gates/gates.h"
#include "cli/report/facts.h"
#include "cli/report/report.h"
#include "cli/report/summary.h"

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
        slot->position_may_vary = result->position_may_vary;
    }
}

static void describe(struct job *job, const struct options *options,
                     const spvlto_pipeline *optimized)
{
    if (options->describes_each)
        summary_add_pipeline((struct pen){&job->summary, options->has_colour}, job->pipeline->name,
                             optimized);
    if (options_need_report(options))
        report_describe_pipeline(&job->report_entry, job->pipeline->name, optimized);
}

void job_finish(struct job *job, const spvlto_pipeline *optimized, struct destination *destination)
{
    if (optimized && !job->pipeline->from_manifest && facts_depth_only(optimized))
        diagnose_warning(&job->diagnostics, job->pipeline->place,
                         "no fragment stage, so this is a depth-only pipeline and the last stage "
                         "loses its user outputs; add the fragment module, or list the stages in "
                         "a manifest if that is meant");
    if (optimized) {
        job_record(job, optimized);
        job->succeeded = output_write(destination, job, optimized);
    }
    if (job->succeeded)
        describe(job, destination->options, optimized);

    /* A module may serve many pipelines, so its path alone does not say which one is meant. */
    if (job->diagnostics.text.length > 0 && job->pipeline->from_manifest)
        diagnose_note(&job->diagnostics, job->pipeline->place, "in pipeline \"%s\"%s",
                      job->pipeline->name, job->succeeded ? "" : ", which was not written");
    if (job->succeeded && job->gate)
        gates_check(job, optimized);
}

void job_free(struct job *job)
{
    text_free(&job->diagnostics.text);
    text_free(&job->paths);
    text_free(&job->summary);
    text_free(&job->report_entry);
}
