#include "cli/gates/job_index.h"

#include <stdlib.h>
#include <string.h>

#include "support/escape.h"

struct job_index job_index_of(const struct batch *batch, struct storage *storage)
{
    struct digest_entry *entries = storage_array(storage, batch->job_count, sizeof *entries);
    if (!entries)
        return (struct job_index){0};
    for (size_t i = 0; i < batch->job_count; i++) {
        struct text name = {0};
        escape_as_utf8(&name, batch->jobs[i].pipeline->name);
        storage->out_of_memory |= name.out_of_memory;
        entries[i] = (struct digest_entry){digest_of(name.bytes, name.length), &batch->jobs[i]};
        text_free(&name);
    }
    digest_sort(entries, batch->job_count);
    return (struct job_index){entries, batch->job_count};
}

static int compare_with_entry(const void *key, const void *entry)
{
    return digest_compare(*(const struct digest *)key, ((const struct digest_entry *)entry)->key);
}

struct job *job_index_find(const struct job_index *index, const char *name)
{
    struct digest key = digest_of(name, strlen(name));
    const struct digest_entry *found =
        bsearch(&key, index->entries, index->count, sizeof *found, compare_with_entry);
    return found ? found->item : NULL;
}
