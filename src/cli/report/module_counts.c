#include "cli/report/module_counts.h"

#include <stdlib.h>

#include "cli/batch/batch.h"
#include "support/digest_sort.h"

static struct module_counts count_distinct(const struct batch *batch, struct digest_entry *list,
                                           bool of_outputs)
{
    size_t count = 0;
    for (struct job_stage *job_stage = batch->job_stages;
         job_stage != batch->job_stages + batch->job_stage_count; job_stage++)
        if (job_stage->job->succeeded)
            list[count++] = (struct digest_entry){
                of_outputs ? job_stage->output : job_stage->source->digest, job_stage};
    digest_sort(list, count);

    struct module_counts counts = {0};
    for (size_t at = 0; at < count; at = digest_group_end(list, count, at)) {
        const struct job_stage *job_stage = list[at].item;
        counts.modules++;
        counts.bytes += of_outputs ? job_stage->after.bytes : job_stage->before.bytes;
    }
    return counts;
}

bool module_counts_take(const struct batch *batch, struct module_counts *before,
                        struct module_counts *after)
{
    struct digest_entry *list = calloc(batch->job_stage_count + 1, sizeof *list);
    if (!list)
        return false;
    *before = count_distinct(batch, list, false);
    *after = count_distinct(batch, list, true);
    free(list);
    return true;
}
