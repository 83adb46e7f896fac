#include "verify/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Noreturn void conclude(struct trial *trial, enum verdict_kind kind, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(trial->verdict.detail, sizeof trial->verdict.detail, format, values);
    va_end(values);
    trial->verdict.kind = kind;
    longjmp(trial->on_verdict, 1);
}

void *trial_array(struct trial *trial, size_t count, size_t element_size)
{
    void *memory = storage_array(&trial->storage, count ? count : 1, element_size);
    if (!memory)
        conclude(trial, VERDICT_UNSUPPORTED, "out of memory");
    return memory;
}

void *trial_grow(struct trial *trial, const void *items, size_t *capacity, size_t element_size)
{
    size_t count = *capacity;
    *capacity = count ? 2 * count : 8;
    void *moved = trial_array(trial, *capacity, element_size);
    return count ? memcpy(moved, items, count * element_size) : moved;
}
