/* An arena: small allocations that are all freed together, such as the strings of one manifest. */
#ifndef SPVLTO_SUPPORT_STORAGE_H
#define SPVLTO_SUPPORT_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

#include "support/text.h"

/* Zero is an empty storage. */
struct storage {
    union storage_header *newest;
    bool out_of_memory; /* some allocation has returned NULL */
};

/* A zeroed array, or NULL. */
void *storage_array(struct storage *storage, size_t count, size_t element_size);

/* The first `length` bytes of `start`, followed by `rest`; or NULL. */
char *storage_splice(struct storage *storage, const char *start, size_t length, const char *rest);

/* A copy of the string, or NULL. */
char *storage_copy(struct storage *storage, const char *string);

/* A formatted string, or NULL. */
char *storage_printf(struct storage *storage, const char *format, ...) PRINTF_LIKE(2, 3);

void storage_free(struct storage *storage);

#endif
