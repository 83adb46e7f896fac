/*
 * Memory and failure for one call into the library.
 *
 * Everything is allocated from arenas and released with them. Nothing else needs undoing, so bad
 * input and a failed allocation both jump straight back to the API function, and the code in
 * between has no error paths.
 */
#ifndef SPVLTO_IR_CONTEXT_H
#define SPVLTO_IR_CONTEXT_H

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "spvlto.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define IR_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define IR_PRINTF(format_at)
#endif

/* For the slow half of an inline function, which then stays out of its callers' way. */
#ifdef __GNUC__
#define IR_COLD __attribute__((cold))
#else
#define IR_COLD
#endif

/* A sanitizer sees only whole chunks, unless it is told which bytes of them are in use. */
#ifdef SPVLTO_GUARD_ARENAS
#include <sanitizer/asan_interface.h>
#define IR_GAP 8
#define IR_FORBID(memory, size) __asan_poison_memory_region(memory, size)
#define IR_PERMIT(memory, size) __asan_unpoison_memory_region(memory, size)
#else
#define IR_GAP 0
#define IR_FORBID(memory, size) ((void)0)
#define IR_PERMIT(memory, size) ((void)0)
#endif

struct ir_arena {
    struct ir_context *context;
    struct ir_chunk *chunk; /* the newest and largest; it links to the older ones */
    char *free;
    size_t room;
};

struct ir_context {
    spvlto_allocator allocator;
    struct ir_arena lasting; /* the IR, until the call returns */
    struct ir_arena scratch; /* side tables, until the pass returns */
    const char *blamed;      /* the module that an error will name */
    spvlto_error *error;
    jmp_buf on_failure;
};

/* Fills in the error and jumps to `on_failure`. */
_Noreturn void ir_fail(struct ir_context *context, spvlto_error_code code, size_t word,
                       const char *format, ...) IR_PRINTF(4);

/* The slow half of ir_reserve(). */
IR_COLD void ir_arena_grow(struct ir_arena *arena, size_t size);

/* Both end the life of all that the arena holds. The first keeps the memory for reuse. */
void ir_arena_reset(struct ir_arena *arena);
void ir_arena_release(struct ir_arena *arena, const spvlto_allocator *allocator);

/* Never returns NULL. The memory is not cleared. */
static inline void *ir_reserve(struct ir_arena *arena, size_t size)
{
    size = (size + IR_GAP + 7) & ~(size_t)7;
    if (size >= arena->room)
        ir_arena_grow(arena, size);
    void *memory = arena->free;
    arena->free += size;
    arena->room -= size;
    IR_PERMIT(memory, size - IR_GAP);
    return memory;
}

static inline void *ir_allocate(struct ir_arena *arena, size_t size)
{
    return memset(ir_reserve(arena, size), 0, size);
}

/* `count` zeroed values of `type`. */
#define IR_NEW(arena, type, count) ((type *)ir_allocate(arena, sizeof(type) * (size_t)(count)))

char *ir_format(struct ir_arena *arena, const char *format, ...) IR_PRINTF(2);

/* A growing array. Zero is empty. */
#define IR_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

void *ir_array_grow(struct ir_arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* Evaluates `array` more than once, and `item` once. */
#define IR_PUSH(arena, array, item)                                                                \
    do {                                                                                           \
        if ((array).count == (array).capacity)                                                     \
            (array).at = ir_array_grow(arena, (array).at, &(array).capacity, sizeof *(array).at);  \
        (array).at[(array).count] = (item);                                                        \
        (array).count++;                                                                           \
    } while (0)

#endif
