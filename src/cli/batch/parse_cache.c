#include "cli/batch/parse_cache.h"

#include <stdlib.h>

#include "cli/batch/identity.h"
#include "cli/batch/sources.h"
#include "support/digest_sort.h"

/* A parsed module takes up to about thirty times its file, and at least one block of memory. */
enum {
    MOST_BYTES = 256 << 20,
    GROWTH = 30,
    OVERHEAD = 64 << 10
};

static size_t list_uses(struct digest_entry *uses, struct job *const *jobs, size_t job_count)
{
    size_t count = 0;
    for (size_t i = 0; i < job_count; i++) {
        for (size_t j = 0; j < jobs[i]->pipeline->stage_count; j++) {
            struct job_stage *job_stage = &jobs[i]->job_stages[j];
            const struct stage *stage = job_stage->stage;
            struct digest key =
                identity_of_shader(job_stage->source->digest, stage->kind, stage->entry);
            if (job_stage->source->is_valid)
                uses[count++] = (struct digest_entry){key, job_stage};
        }
    }
    return count;
}

static bool bakes(const struct stage *stage, const spvlto_constant *constant)
{
    for (size_t i = 0; i < stage->specialization_count; i++)
        if (is_same_constant(&stage->specializations[i], constant))
            return true;
    return false;
}

/* Without the memory for them, the entry has none, which is only slower. */
static void find_common_constants(struct cached_parse *entry, const struct digest_entry *uses,
                                  size_t use_count)
{
    const struct stage *first = ((const struct job_stage *)uses->item)->stage;
    if (first->specialization_count)
        entry->constants = calloc(first->specialization_count, sizeof *entry->constants);
    for (size_t i = 0; entry->constants && i < first->specialization_count; i++) {
        bool is_common = true;
        for (size_t j = 1; is_common && j < use_count; j++)
            is_common =
                bakes(((const struct job_stage *)uses[j].item)->stage, &first->specializations[i]);
        if (is_common)
            entry->constants[entry->constant_count++] = first->specializations[i];
    }
}

void parse_cache_plan(struct parse_cache *cache, struct job *const *jobs, size_t job_count)
{
    *cache = (struct parse_cache){.block_lock = PTHREAD_MUTEX_INITIALIZER};
    size_t job_stage_count = 0;
    for (size_t i = 0; i < job_count; i++)
        job_stage_count += jobs[i]->pipeline->stage_count;
    struct digest_entry *uses = calloc(job_stage_count + 1, sizeof *uses);
    cache->entries = calloc(job_stage_count / 2 + 1, sizeof *cache->entries);
    size_t count = uses && cache->entries ? list_uses(uses, jobs, job_count) : 0;
    if (count > 0)
        digest_sort(uses, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        struct cached_parse *entry = &cache->entries[cache->count];
        end = digest_group_end(uses, count, first);
        if (end - first < 2 || pthread_mutex_init(&entry->lock, NULL) != 0)
            continue;
        cache->count++;
        entry->users_left = end - first;
        find_common_constants(entry, uses + first, end - first);
        for (size_t i = first; i < end; i++)
            ((struct job_stage *)uses[i].item)->cached = entry;
    }
    free(uses);
}

static void *allocate(void *user, size_t size)
{
    struct parse_cache *cache = user;
    pthread_mutex_lock(&cache->block_lock);
    void *memory = block_cache_allocator(&cache->blocks).allocate(&cache->blocks, size);
    pthread_mutex_unlock(&cache->block_lock);
    return memory;
}

static void release(void *user, void *memory, size_t size)
{
    struct parse_cache *cache = user;
    pthread_mutex_lock(&cache->block_lock);
    block_cache_allocator(&cache->blocks).release(&cache->blocks, memory, size);
    pthread_mutex_unlock(&cache->block_lock);
}

/* A failure is ignored here. Each job then parses the module itself, and reports the error. */
static void parse(struct parse_cache *cache, const struct job_stage *job_stage, spvlto_stage stage)
{
    struct cached_parse *entry = job_stage->cached;
    struct file_contents contents = job_stage->source->contents;
    entry->cost = OVERHEAD + GROWTH * contents.size;
    cache->size += entry->cost;
    if (!contents.bytes && file_read(job_stage->source->path, &contents))
        return;
    entry->words = job_stage->source->contents.bytes ? NULL : contents.bytes;
    stage.specialize = entry->constants;
    stage.specialize_count = entry->constant_count;
    stage.words = contents.bytes;
    stage.word_count = contents.size / sizeof *stage.words;
    entry->module = spvlto_parse(&stage, &(spvlto_allocator){allocate, release, cache}, NULL);
}

const spvlto_module *parse_cache_acquire(struct parse_cache *cache,
                                         const struct job_stage *job_stage, spvlto_stage stage)
{
    struct cached_parse *entry = job_stage->cached;
    if (!entry)
        return NULL;
    pthread_mutex_lock(&entry->lock);
    if (!entry->cost && entry->users_left > 1 && cache->size < MOST_BYTES)
        parse(cache, job_stage, stage);
    const spvlto_module *module = entry->module;
    pthread_mutex_unlock(&entry->lock);
    return module;
}

void parse_cache_release(struct parse_cache *cache, struct job_stage *job_stage)
{
    struct cached_parse *entry = job_stage->cached;
    if (!entry)
        return;
    job_stage->cached = NULL;
    pthread_mutex_lock(&entry->lock);
    if (--entry->users_left == 0) {
        spvlto_module_free(entry->module);
        free(entry->words);
        cache->size -= entry->cost;
    }
    pthread_mutex_unlock(&entry->lock);
}

void parse_cache_free(struct parse_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++) {
        pthread_mutex_destroy(&cache->entries[i].lock);
        free(cache->entries[i].constants);
    }
    free(cache->entries);
    block_cache_free(&cache->blocks);
}
