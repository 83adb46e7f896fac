/*
 * Parses a shader once for all the pipelines that use it, whatever constants they bake, and frees
 * it after the last. Where memory is short it holds fewer, which costs time and changes no result.
 */
#ifndef SPVLTO_CLI_BATCH_PARSE_CACHE_H
#define SPVLTO_CLI_BATCH_PARSE_CACHE_H

#include <pthread.h>
#include <stdatomic.h>

#include "cli/batch/block_cache.h"
#include "cli/batch/job.h"

struct cached_parse {
    pthread_mutex_t lock;
    size_t users_left;
    size_t cost; /* what `module` counts towards the cache's size */
    /* Those that all its users bake. If an array's length is among them, they share more work. */
    spvlto_constant *constants;
    size_t constant_count;
    spvlto_module *module;
    void *words; /* that `module` borrows, unless its source holds them */
};

struct parse_cache {
    struct cached_parse *entries;
    size_t count;
    atomic_size_t size;
    struct block_cache blocks; /* a module may be freed by another thread than made it */
    pthread_mutex_t block_lock;
};

/* Prepares the cache for one run over the jobs, and points their stages at its entries. */
void parse_cache_plan(struct parse_cache *cache, struct job *const *jobs, size_t job_count);

/*
 * Returns the parsed module, or NULL if the caller must parse it. `stage` need not hold the
 * module's words. Call parse_cache_release() either way.
 */
const spvlto_module *parse_cache_acquire(struct parse_cache *cache,
                                         const struct job_stage *job_stage, spvlto_stage stage);
void parse_cache_release(struct parse_cache *cache, struct job_stage *job_stage);

void parse_cache_free(struct parse_cache *cache);

#endif
