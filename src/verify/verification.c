#include "verify/verification.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Noreturn void conclude(struct verification *verification, enum verdict_kind kind,
                        const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(verification->verdict.detail, sizeof verification->verdict.detail, format, values);
    va_end(values);
    verification->verdict.kind = kind;
    longjmp(verification->on_verdict, 1);
}

void *verification_array(struct verification *verification, size_t count, size_t element_size)
{
    void *memory = storage_array(&verification->storage, count ? count : 1, element_size);
    if (!memory)
        conclude(verification, VERDICT_UNSUPPORTED, "out of memory");
    return memory;
}

void *verification_grow(struct verification *verification, const void *items, size_t *capacity,
                        size_t element_size)
{
    size_t count = *capacity;
    *capacity = count ? 2 * count : 8;
    void *moved = verification_array(verification, *capacity, element_size);
    return count ? memcpy(moved, items, count * element_size) : moved;
}
