/* Chooses the jobs that have to be optimized, and their order. */
#include "cli/batch/batch.h"

#include "cli/batch/identity.h"
#include "support/digest_sort.h"

static bool has_valid_sources(const struct job *job)
{
    for (size_t i = 0; i < job->pipeline->stage_count; i++)
        if (!job->job_stages[i].source->is_valid)
            return false;
    return true;
}

static void link_duplicates(struct batch *batch, struct digest_entry *list)
{
    size_t count = 0;
    for (struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++)
        if (job_is_runnable(job) && has_valid_sources(job))
            list[count++] = (struct digest_entry){identity_of_job(job), job};
    digest_sort(list, count);
    for (size_t i = 1; i < count; i++) {
        if (digest_compare(list[i - 1].key, list[i].key) == 0) {
            struct job *duplicate = list[i].item;
            ((struct job *)list[i - 1].item)->next_duplicate = duplicate;
            duplicate->is_duplicate = true;
        }
    }
}

/*
 * The jobs with the largest modules run first, so that the run does not end with one thread on a
 * long job. This order also puts the jobs that use one module together, so its parsed form can be
 * freed early.
 */
static void order_jobs(struct batch *batch, struct digest_entry *list)
{
    for (struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++) {
        if (!job_is_runnable(job) || job->is_duplicate)
            continue;
        /* This is only a sort key: by size, largest first, and then by module. */
        const struct source *largest = job_largest_source(job);
        struct digest key = {~(uint64_t)largest->contents.size, largest->digest.low};
        list[batch->distinct_count++] = (struct digest_entry){key, job};
    }
    digest_sort(list, batch->distinct_count);
    for (size_t i = 0; i < batch->distinct_count; i++)
        batch->distinct_jobs[i] = list[i].item;
}

bool batch_order(struct batch *batch)
{
    struct digest_entry *list = storage_array(&batch->storage, batch->job_count, sizeof *list);
    if (!list)
        return false;
    link_duplicates(batch, list);
    order_jobs(batch, list);
    return true;
}
