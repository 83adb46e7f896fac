/* Chooses the jobs that have to be optimized, and their order. */
#include "cli/batch/batch.h"

#include "cli/batch/identity.h"
#include "support/keyed.h"

static bool has_sound_sources(const struct job *job)
{
    for (size_t i = 0; i < job->pipeline->stage_count; i++)
        if (!job->slots[i].source->is_sound)
            return false;
    return true;
}

static void pair_twins(struct batch *batch, struct keyed *list)
{
    size_t count = 0;
    for (struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++)
        if (job_is_runnable(job) && has_sound_sources(job))
            list[count++] = (struct keyed){identity_of_job(job), job};
    keyed_sort(list, count);
    for (size_t i = 1; i < count; i++) {
        if (digest_compare(list[i - 1].key, list[i].key) == 0) {
            struct job *twin = list[i].item;
            ((struct job *)list[i - 1].item)->twin = twin;
            twin->is_twin = true;
        }
    }
}

/*
 * The jobs with the largest modules run first, so that no thread is left with one at the end. That
 * also brings the users of a module together, and its parse need not be held for long.
 */
static void order_jobs(struct batch *batch, struct keyed *list)
{
    for (struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++) {
        if (!job_is_runnable(job) || job->is_twin)
            continue;
        /* No digest, but a sort key: the largest size, inverted, and then which module has it. */
        const struct source *largest = job_largest_source(job);
        struct digest key = {~(uint64_t)largest->contents.size, largest->digest.low};
        list[batch->distinct_count++] = (struct keyed){key, job};
    }
    keyed_sort(list, batch->distinct_count);
    for (size_t i = 0; i < batch->distinct_count; i++)
        batch->distinct_jobs[i] = list[i].item;
}

bool batch_order(struct batch *batch)
{
    struct keyed *list = storage_array(&batch->storage, batch->job_count, sizeof *list);
    if (!list)
        return false;
    pair_twins(batch, list);
    order_jobs(batch, list);
    return true;
}
