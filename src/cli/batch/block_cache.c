/* Sizes are rounded up to a power of two, and each size has a free list. */
#include "cli/batch/block_cache.h"

#include <stdlib.h>

struct spare_block {
    struct spare_block *next;
};

static size_t size_of_class(unsigned size_class)
{
    return (size_t)1 << size_class;
}

/* BLOCK_CLASS_COUNT for a block that is too large to keep. */
static unsigned class_of_size(size_t size)
{
    size_t needed = size < sizeof(struct spare_block) ? sizeof(struct spare_block) : size;
    unsigned size_class = 0;
    while (size_class < BLOCK_CLASS_COUNT && size_of_class(size_class) < needed)
        size_class++;
    return size_class;
}

static void *allocate(void *user, size_t size)
{
    struct block_cache *cache = user;
    unsigned size_class = class_of_size(size);
    if (size_class == BLOCK_CLASS_COUNT)
        return malloc(size);

    struct spare_block *block = cache->spares[size_class];
    if (!block)
        return malloc(size_of_class(size_class));
    cache->spares[size_class] = block->next;
    return block;
}

static void release(void *user, void *memory, size_t size)
{
    struct block_cache *cache = user;
    unsigned size_class = class_of_size(size);
    if (size_class == BLOCK_CLASS_COUNT) {
        free(memory);
        return;
    }
    struct spare_block *block = memory;
    block->next = cache->spares[size_class];
    cache->spares[size_class] = block;
}

spvlto_allocator block_cache_allocator(struct block_cache *cache)
{
    return (spvlto_allocator){.allocate = allocate, .release = release, .user = cache};
}

void block_cache_free(struct block_cache *cache)
{
    for (size_t i = 0; i < BLOCK_CLASS_COUNT; i++) {
        while (cache->spares[i]) {
            struct spare_block *next = cache->spares[i]->next;
            free(cache->spares[i]);
            cache->spares[i] = next;
        }
    }
}
