#include "cli/batch/runner.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/batch/block_cache.h"
#include "cli/batch/job_sets.h"
#include "cli/batch/parse_cache.h"
#include "cli/batch/sources.h"
#include "manifest/module_file.h"
#include "support/progress.h"
#include "support/thread_pool.h"

/* A shorter run shows no progress bar. */
enum {
    QUIET_MILLISECONDS = 500,
    MILLISECONDS_PER_FRAME = 100
};

/* Chunks are kept short, so that the threads finish at about the same time. */
enum {
    LONGEST_CHUNK = 16,
    FEWEST_CHUNKS_PER_THREAD = 4
};

struct runner {
    const struct run *run;
    struct job *const *jobs;
    size_t count;
    size_t *chunks;             /* the first job of each, and then `count` */
    struct block_cache *blocks; /* one for each worker */
    struct parse_cache parses;
    atomic_size_t done;
    atomic_bool lacked_memory; /* in a run whose errors are not shown */
    long long next_frame;
    bool shows_progress;
};

static long long milliseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Only one worker draws. */
static void count_progress(struct runner *runner, size_t worker)
{
    size_t done = ++runner->done;
    if (worker != 0 || runner->run->options->quiet || milliseconds() < runner->next_frame)
        return;
    progress_show(done, runner->count);
    runner->shows_progress = true;
    runner->next_frame = milliseconds() + MILLISECONDS_PER_FRAME;
}

/*
 * A trial run need not record other errors, since the final run meets them again. Running out of
 * memory may not happen twice.
 */
static void note_lack_of_memory(struct runner *runner)
{
    if (!runner->run->is_final)
        runner->lacked_memory = true;
}

/* Reads the module again if the batch does not hold it, and reports a file that cannot be used. */
static spvlto_stage load_stage(struct runner *runner, const struct job_stage *job_stage,
                               struct diagnostics *diagnostics)
{
    spvlto_stage stage = job_stage_describe(job_stage);
    struct file_contents contents = job_stage->source->contents;
    stage.parsed = parse_cache_acquire(&runner->parses, job_stage, stage);
    if (stage.parsed)
        return stage;
    if (!contents.bytes &&
        !module_file_read(stage.name, job_stage->stage->place, &contents, diagnostics)) {
        if (job_stage->source->is_valid)
            note_lack_of_memory(runner);
        return stage;
    }
    stage.words = contents.bytes;
    stage.word_count = contents.size / sizeof *stage.words;
    return stage;
}

static struct place place_of_fault(const struct job *job, const spvlto_error *fault)
{
    if (!fault->stage)
        return job->pipeline->place;
    if (fault->word == SPVLTO_NO_WORD)
        return place_of_file(fault->stage);
    return place_of_word(fault->stage, fault->word);
}

static void list_stage(void *user, spvlto_stage_kind stage, const char *transformation,
                       const char *text)
{
    struct job *job = user;
    diagnose_note(&job->listing, place_of_file(job->pipeline->name), "the %s stage after %s",
                  spvlto_stage_name(stage), transformation);
    text_append_string(&job->listing.text, text);
}

static spvlto_options options_for(const struct runner *runner, struct job *job,
                                  const spvlto_allocator *allocator)
{
    spvlto_options options = runner->run->options->optimizer;
    options.allocator = allocator;
    options.details = runner->run->is_final && options_need_details(runner->run->options);
    options.state = job->pipeline->state;
    options.print = runner->run->is_final ? list_stage : NULL;
    options.print_user = job;
    return options;
}

static spvlto_pipeline *call_library(struct runner *runner, struct job *job,
                                     const spvlto_stage *stages, size_t worker,
                                     struct diagnostics *diagnostics)
{
    spvlto_allocator allocator = block_cache_allocator(&runner->blocks[worker]);
    spvlto_options options = options_for(runner, job, &allocator);
    size_t count = job->pipeline->stage_count;
    spvlto_error error;
    const struct question *why = &runner->run->options->why;
    spvlto_pipeline *result =
        runner->run->explains
            ? spvlto_explain(stages, count, &options, why->stage, &why->output, &error)
        : runner->run->liveness_only ? spvlto_find_liveness(stages, count, &options, &error)
                                     : spvlto_optimize(stages, count, &options, &error);
    if (!result && error.code == SPVLTO_ERROR_OUT_OF_MEMORY)
        note_lack_of_memory(runner);
    if (!result)
        diagnose_error(diagnostics, place_of_fault(job, &error), "%s", error.message);
    const spvlto_error *warning = NULL;
    for (size_t i = 0; result && (warning = spvlto_pipeline_warning(result, i)) != NULL; i++)
        diagnose_warning(diagnostics, place_of_fault(job, warning), "%s", warning->message);
    return result;
}

/* Tries every module, so that one run reports all that are bad. NULL after an error. */
static spvlto_pipeline *optimize(struct runner *runner, struct job *job, size_t worker,
                                 struct diagnostics *diagnostics)
{
    size_t count = job->pipeline->stage_count;
    spvlto_stage *stages = calloc(count, sizeof *stages);
    if (!stages) {
        note_lack_of_memory(runner);
        diagnose_out_of_memory(diagnostics, job->pipeline->place);
    }
    for (size_t i = 0; stages && i < count; i++)
        stages[i] = load_stage(runner, &job->job_stages[i], diagnostics);
    spvlto_pipeline *result =
        diagnostics->error_count ? NULL : call_library(runner, job, stages, worker, diagnostics);
    for (size_t i = 0; i < count; i++) {
        parse_cache_release(&runner->parses, &job->job_stages[i]);
        if (stages && !job->job_stages[i].source->contents.bytes)
            free((void *)stages[i].words);
    }
    free(stages);
    return result;
}

static void release_parses(struct runner *runner, struct job *job)
{
    for (size_t i = 0; i < job->pipeline->stage_count; i++)
        parse_cache_release(&runner->parses, &job->job_stages[i]);
}

/* Reports the set's warnings about the job's modules. */
static void report_warnings(const spvlto_set *set, const struct job *job,
                            struct diagnostics *diagnostics)
{
    const spvlto_error *warning = NULL;
    for (size_t i = 0; (warning = spvlto_set_warning(set, i)) != NULL; i++)
        for (size_t j = 0; j < job->pipeline->stage_count; j++)
            if (warning->stage == job->pipeline->stages[j].module)
                diagnose_warning(diagnostics, place_of_fault(job, warning), "%s", warning->message);
}

/* A job with alternatives is a set by itself. */
static void run_alternatives(struct runner *runner, struct job *job, size_t worker)
{
    struct diagnostics unheard = {0};
    struct diagnostics *diagnostics = runner->run->is_final ? &job->diagnostics : &unheard;
    spvlto_allocator allocator = block_cache_allocator(&runner->blocks[worker]);
    spvlto_options options = options_for(runner, job, &allocator);
    spvlto_error error;
    spvlto_set *set = job_set_optimize(&(struct job_set){&job, 1}, &options, &error);
    const spvlto_pipeline *result = set ? spvlto_set_pipeline(set, 0) : NULL;
    if (!set && error.code == SPVLTO_ERROR_OUT_OF_MEMORY)
        note_lack_of_memory(runner);
    if (!set)
        diagnose_error(diagnostics, place_of_fault(job, &error), "%s", error.message);
    else
        report_warnings(set, job, diagnostics);
    if (result && !job_check_alternatives(job, result, diagnostics))
        result = NULL;
    runner->run->receive(runner->run->context, job, result);
    release_parses(runner, job);
    spvlto_set_free(set);
    text_free(&unheard.text);
}

static void run_job(struct runner *runner, struct job *first, size_t worker)
{
    const struct run *run = runner->run;
    if (first->pipeline->has_alternatives) {
        for (struct job *job = first; job; job = run->is_final ? job->next_duplicate : NULL)
            run_alternatives(runner, job, worker);
        count_progress(runner, worker);
        return;
    }
    struct diagnostics unheard = {0};
    spvlto_pipeline *result = NULL;
    bool is_reusable = false;
    for (struct job *job = first; job; job = run->is_final ? job->next_duplicate : NULL) {
        struct diagnostics *diagnostics = run->is_final ? &job->diagnostics : &unheard;
        if (!is_reusable) {
            spvlto_pipeline_free(result);
            result = optimize(runner, job, worker, diagnostics);
            /* Messages name paths, and a duplicate job may have other paths. */
            is_reusable = result && !spvlto_pipeline_warning(result, 0) &&
                          !run->options->optimizer.print_after;
        }
        run->receive(run->context, job, result);
    }
    spvlto_pipeline_free(result);
    text_free(&unheard.text);
    count_progress(runner, worker);
}

/* Hands a job and its duplicates their part of a set. */
static void deliver_member(struct runner *runner, struct job *first, const spvlto_pipeline *result,
                           size_t worker)
{
    release_parses(runner, first);
    for (struct job *job = first; job; job = job->next_duplicate) {
        /* A warning is about one pipeline, and names its paths. */
        if (first->has_warnings)
            spvlto_pipeline_free(optimize(runner, job, worker, &job->diagnostics));
        runner->run->receive(runner->run->context, job,
                             job->diagnostics.error_count ? NULL : result);
    }
    count_progress(runner, worker);
}

/*
 * Each of the jobs works alone. If they do not work together, they share their stages by the
 * needs alone, which freezes the interfaces.
 */
static void run_set(struct runner *runner, const struct job_set *jobs, size_t worker)
{
    spvlto_allocator allocator = block_cache_allocator(&runner->blocks[worker]);
    spvlto_options options = options_for(runner, jobs->jobs[0], &allocator);
    spvlto_error error;
    spvlto_set *set = job_set_optimize(jobs, &options, &error);
    for (size_t i = 0; i < jobs->count; i++) {
        struct job *job = jobs->jobs[i];
        if (set && job->pipeline->has_alternatives)
            report_warnings(set, job, &job->diagnostics);
        if (set) {
            deliver_member(runner, job, spvlto_set_pipeline(set, i), worker);
        } else if (error.code == SPVLTO_ERROR_OUT_OF_MEMORY) {
            diagnose_out_of_memory(&job->diagnostics, job->pipeline->place);
            for (struct job *each = job->next_duplicate; each; each = each->next_duplicate)
                diagnose_out_of_memory(&each->diagnostics, each->pipeline->place);
            deliver_member(runner, job, NULL, worker);
        } else {
            if (i == 0)
                diagnose_warning(&job->diagnostics, place_of_fault(job, &error),
                                 "the %zu pipelines that share modules with this one keep their "
                                 "layout, because together they fail: %s",
                                 jobs->count, error.message);
            run_job(runner, job, worker);
        }
    }
    spvlto_set_free(set);
}

static void run_chunk(void *context, size_t task, size_t worker)
{
    struct runner *runner = context;
    for (size_t i = runner->chunks[task]; i < runner->chunks[task + 1]; i++) {
        struct job *job = runner->jobs[i];
        if (!job->set || !runner->run->is_final)
            run_job(runner, job, worker);
        else if (job == job->set->jobs[0])
            run_set(runner, job->set, worker);
    }
}

/*
 * Divides the jobs into chunks, and returns how many. One thread runs each chunk. Neighbouring jobs
 * with the same largest module go in one chunk: otherwise several threads would wait while one of
 * them parses that module.
 */
static size_t find_chunks(struct runner *runner, size_t thread_count)
{
    size_t longest = runner->count / FEWEST_CHUNKS_PER_THREAD / thread_count;
    longest = longest < LONGEST_CHUNK ? longest : LONGEST_CHUNK;
    size_t count = 0;
    for (size_t i = 0; i < runner->count; i++)
        if (i == 0 || i - runner->chunks[count - 1] >= longest ||
            digest_compare(job_largest_source(runner->jobs[i - 1])->digest,
                           job_largest_source(runner->jobs[i])->digest) != 0)
            runner->chunks[count++] = i;
    runner->chunks[count] = runner->count;
    return count;
}

bool run_jobs(const struct run *run, struct job *const *jobs, size_t count)
{
    size_t thread_count = run->options->thread_count;
    struct runner runner = {run,
                            jobs,
                            count,
                            calloc(count + 1, sizeof *runner.chunks),
                            calloc(thread_count, sizeof *runner.blocks),
                            .next_frame = milliseconds() + QUIET_MILLISECONDS};
    if (!runner.chunks || !runner.blocks) {
        free(runner.chunks);
        free(runner.blocks);
        return false;
    }
    parse_cache_plan(&runner.parses, jobs, count);
    thread_pool_run(thread_count, find_chunks(&runner, thread_count), run_chunk, &runner);
    if (runner.shows_progress)
        progress_hide();
    parse_cache_free(&runner.parses);
    for (size_t i = 0; i < thread_count; i++)
        block_cache_free(&runner.blocks[i]);
    free(runner.chunks);
    free(runner.blocks);
    return !runner.lacked_memory;
}
