/*
 * Groups items by their digests, with a sort in place of a hash table.
 *
 *     keyed_sort(list, count);
 *     for (size_t first = 0; first < count; first = keyed_run_end(list, count, first))
 */
#ifndef SPVLTO_SUPPORT_KEYED_H
#define SPVLTO_SUPPORT_KEYED_H

#include <stddef.h>

#include "support/digest.h"

struct keyed {
    struct digest key;
    void *item;
};

/* By key, and then by the items' addresses. */
void keyed_sort(struct keyed *list, size_t count);

/* The end of the run of equal keys that starts at `first`. */
size_t keyed_run_end(const struct keyed *list, size_t count, size_t first);

#endif
