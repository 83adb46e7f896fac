/*
 * An allocator for one worker that keeps released blocks for its next pipeline.
 *
 * The library asks for a few large blocks per pipeline. malloc would hand those back to the
 * system, and every page would then be faulted in again.
 */
#ifndef SPVLTO_CLI_BATCH_BLOCK_CACHE_H
#define SPVLTO_CLI_BATCH_BLOCK_CACHE_H

#include "spvlto.h"

/* Blocks of up to 2^26 bytes are kept. Larger ones are too rare to be worth their memory. */
enum {
    BLOCK_CLASS_COUNT = 27
};

/* Zero is an empty cache. */
struct block_cache {
    struct spare_block *spares[BLOCK_CLASS_COUNT]; /* class N holds blocks of 2^N bytes */
};

spvlto_allocator block_cache_allocator(struct block_cache *cache);
void block_cache_free(struct block_cache *cache);

#endif
