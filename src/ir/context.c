#include "ir/context.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    FIRST_CHUNK_SIZE = 1 << 16,
    FIRST_ARRAY_CAPACITY = 4
};

struct ir_chunk {
    struct ir_chunk *older;
    size_t size;
};

_Noreturn void ir_fail(struct ir_context *context, spvlto_error_code code, size_t word,
                       const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(context->error->message, sizeof context->error->message, format, values);
    va_end(values);
    context->error->stage = context->blamed;
    context->error->code = code;
    context->error->word = word;
    longjmp(context->on_failure, 1);
}

void ir_arena_grow(struct ir_arena *arena, size_t size)
{
    const spvlto_allocator *allocator = &arena->context->allocator;
    struct ir_chunk *chunk = NULL;
    size_t chunk_size = arena->chunk ? arena->chunk->size * 2 : FIRST_CHUNK_SIZE;
    if (size < SIZE_MAX / 4 && chunk_size < SIZE_MAX / 4) {
        while (chunk_size <= size + sizeof *chunk)
            chunk_size *= 2;
        chunk = allocator->allocate(allocator->user, chunk_size);
    }
    if (!chunk)
        ir_fail(arena->context, SPVLTO_ERROR_OUT_OF_MEMORY, SPVLTO_NO_WORD, "out of memory");
    *chunk = (struct ir_chunk){.older = arena->chunk, .size = chunk_size};
    arena->chunk = chunk;
    ir_arena_reset(arena);
}

/* Reuses the largest chunk. The older ones, which add up to less, wait for the release. */
void ir_arena_reset(struct ir_arena *arena)
{
    if (arena->chunk) {
        arena->free = (char *)(arena->chunk + 1);
        arena->room = arena->chunk->size - sizeof *arena->chunk;
        IR_FORBID(arena->free, arena->room);
    }
}

void ir_arena_release(struct ir_arena *arena, const spvlto_allocator *allocator)
{
    while (arena->chunk) {
        struct ir_chunk *chunk = arena->chunk;
        arena->chunk = chunk->older;
        allocator->release(allocator->user, chunk, chunk->size);
    }
    arena->room = 0;
}

char *ir_format(struct ir_arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);

    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = ir_allocate(arena, size);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

void *ir_array_grow(struct ir_arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 2)
        ir_fail(arena->context, SPVLTO_ERROR_OUT_OF_MEMORY, SPVLTO_NO_WORD, "out of memory");
    uint32_t larger = *capacity ? *capacity * 2 : FIRST_ARRAY_CAPACITY;
    void *moved = ir_reserve(arena, larger * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}
