/* The one caller of the optimizer. */
#include "cli/job.h"

#include <stdlib.h>

#include "cli/facts.h"
#include "cli/module_file.h"
#include "cli/report.h"
#include "cli/summary.h"

/* Tries every module, so that one run reports all that are bad. */
static bool read_stages(struct job *job, spvlto_stage *stages)
{
    for (size_t i = 0; i < job->pipeline->stage_count; i++) {
        const struct stage *stage = &job->pipeline->stages[i];
        struct file_contents contents;
        if (module_file_read(stage->module, stage->place, &contents, &job->diagnostics))
            stages[i] = (spvlto_stage){
                .name = stage->module,
                .words = contents.bytes,
                .word_count = contents.size / sizeof(uint32_t),
                .kind = stage->kind,
                .entry = stage->entry,
                .keep = stage->keep,
                .keep_count = stage->keep_count,
                .specialize = stage->specializations,
                .specialize_count = stage->specialization_count,
                .may_read = stage->may_read,
                .may_read_count = stage->may_read_count,
            };
    }
    return job->diagnostics.error_count == 0;
}

static struct place place_of_fault(const struct job *job, const spvlto_error *fault)
{
    if (!fault->stage)
        return job->pipeline->place;
    if (fault->word == SPVLTO_NO_WORD)
        return place_of_file(fault->stage);
    return place_of_word(fault->stage, fault->word);
}

/* NULL after an error. */
static spvlto_pipeline *optimize(struct job *job, const spvlto_options *options)
{
    size_t count = job->pipeline->stage_count;
    spvlto_stage *stages = calloc(count, sizeof *stages);
    if (!stages) {
        diagnose_out_of_memory(&job->diagnostics, job->pipeline->place);
        return NULL;
    }

    spvlto_pipeline *optimized = NULL;
    if (read_stages(job, stages)) {
        spvlto_error error;
        optimized = spvlto_optimize(stages, count, options, &error);
        if (optimized)
            job->position_writer = invariance_find_writer(stages, optimized);
        else
            diagnose_error(&job->diagnostics, place_of_fault(job, &error), "%s", error.message);
    }
    for (size_t i = 0; i < count; i++)
        free((void *)stages[i].words);
    free(stages);
    return optimized;
}

static void warn(struct job *job, const spvlto_pipeline *optimized)
{
    const spvlto_error *warning = NULL;
    for (size_t i = 0; (warning = spvlto_pipeline_warning(optimized, i)) != NULL; i++)
        diagnose_warning(&job->diagnostics, place_of_fault(job, warning), "%s", warning->message);

    if (!job->pipeline->from_manifest && facts_depth_only(optimized))
        diagnose_warning(&job->diagnostics, job->pipeline->place,
                         "no fragment stage, so this is a depth-only pipeline and the last stage "
                         "loses its user outputs; add the fragment module, or list the stages in "
                         "a manifest if that is meant");
}

static void describe(struct job *job, const struct options *options,
                     const spvlto_pipeline *optimized)
{
    for (size_t i = 0; i < spvlto_pipeline_stage_count(optimized); i++) {
        const spvlto_result *stage = spvlto_pipeline_stage(optimized, i);
        facts_add_figures(&job->before, &stage->before);
        facts_add_figures(&job->after, &stage->after);
    }
    if (!options->quiet)
        summary_add_pipeline(&job->summary, job->pipeline->name, optimized);
    if (options->report_path)
        report_describe_pipeline(&job->report_entry, job->pipeline->name, optimized);
}

void job_run(struct job *job, const struct options *options, const struct destination *destination,
             const spvlto_allocator *allocator)
{
    spvlto_options optimizer = options->optimizer;
    optimizer.allocator = allocator;
    optimizer.state = job->pipeline->state;
    spvlto_pipeline *optimized = optimize(job, &optimizer);
    if (optimized) {
        warn(job, optimized);
        job->written = output_write(destination, job->pipeline, optimized, &job->diagnostics);
        if (job->written)
            describe(job, options, optimized);
        spvlto_pipeline_free(optimized);
    }

    /* A module may serve many pipelines, so its path alone does not say which one is meant. */
    if (job->diagnostics.text.length > 0 && job->pipeline->from_manifest)
        diagnose_note(&job->diagnostics, job->pipeline->place, "in pipeline \"%s\"%s",
                      job->pipeline->name, job->written ? "" : ", which was not written");
}

void job_free(struct job *job)
{
    text_free(&job->diagnostics.text);
    text_free(&job->summary);
    text_free(&job->report_entry);
}
