#include "cli/report/census.h"

#include <stdlib.h>

#include "cli/batch/batch.h"
#include "support/keyed.h"

static struct census count_distinct(const struct batch *batch, struct keyed *list, bool of_outputs)
{
    size_t count = 0;
    for (struct slot *slot = batch->slots; slot != batch->slots + batch->slot_count; slot++)
        if (slot->job->succeeded)
            list[count++] = (struct keyed){of_outputs ? slot->output : slot->source->digest, slot};
    keyed_sort(list, count);

    struct census census = {0};
    for (size_t at = 0; at < count; at = keyed_run_end(list, count, at)) {
        const struct slot *slot = list[at].item;
        census.modules++;
        census.bytes += of_outputs ? slot->after.bytes : slot->before.bytes;
    }
    return census;
}

bool census_take(const struct batch *batch, struct census *before, struct census *after)
{
    struct keyed *list = calloc(batch->slot_count + 1, sizeof *list);
    if (!list)
        return false;
    *before = count_distinct(batch, list, false);
    *after = count_distinct(batch, list, true);
    free(list);
    return true;
}
