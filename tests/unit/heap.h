/* malloc() and free() as an spvlto_allocator takes them, for tests that make their own context. */
#ifndef SPVLTO_TESTS_HEAP_H
#define SPVLTO_TESTS_HEAP_H

#include <stdlib.h>

static inline void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static inline void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

#endif
