#include "cli/batch/sources.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cli/batch/batch.h"
#include "manifest/module_file.h"
#include "support/thread_pool.h"

/* A large file is not kept: reading it again is cheaper than allocating fresh memory for it. */
enum {
    LARGEST_KEPT_FILE = 16 << 10,
    MOST_KEPT_BYTES = 128 << 20
};

struct loader {
    struct source *files;
    atomic_size_t bytes_kept;
};

/* A bad file is reported later, by bad_modules_refuse(). */
static void load_source(void *context, size_t task, size_t worker)
{
    (void)worker;
    struct loader *loader = context;
    struct source *source = &loader->files[task];
    struct diagnostics ignored = {0};
    struct file_contents contents;
    source->is_valid = module_file_read(source->path, place_of_program(), &contents, &ignored);
    text_free(&ignored.text);
    if (!source->is_valid)
        return;
    source->digest = digest_of(contents.bytes, contents.size);
    if (contents.size > LARGEST_KEPT_FILE ||
        atomic_fetch_add(&loader->bytes_kept, contents.size) > MOST_KEPT_BYTES) {
        free(contents.bytes);
        contents.bytes = NULL;
    }
    source->contents = contents;
}

static int compare_paths(const void *left_pointer, const void *right_pointer)
{
    const struct job_stage *const *left = left_pointer;
    const struct job_stage *const *right = right_pointer;
    return strcmp((*left)->stage->module, (*right)->stage->module);
}

bool sources_load(struct batch *batch, size_t thread_count)
{
    struct sources *sources = &batch->sources;
    struct job_stage **sorted =
        storage_array(&batch->storage, batch->job_stage_count, sizeof *sorted);
    sources->files = storage_array(&batch->storage, batch->job_stage_count, sizeof *sources->files);
    if (!sorted || !sources->files)
        return false;
    for (size_t i = 0; i < batch->job_stage_count; i++)
        sorted[i] = &batch->job_stages[i];
    qsort(sorted, batch->job_stage_count, sizeof *sorted, compare_paths);
    for (size_t i = 0; i < batch->job_stage_count; i++) {
        if (i == 0 || compare_paths(&sorted[i - 1], &sorted[i]) != 0)
            sources->files[sources->count++].path = sorted[i]->stage->module;
        sorted[i]->source = &sources->files[sources->count - 1];
    }
    thread_pool_run(thread_count, sources->count, load_source, &(struct loader){sources->files, 0});
    return true;
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->files[i].contents.bytes);
}
