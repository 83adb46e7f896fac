/*
 * Groups items by their digests, with a sort in place of a hash table.
 *
 *     digest_sort(list, count);
 *     for (size_t first = 0; first < count; first = digest_group_end(list, count, first))
 */
#ifndef SPVLTO_SUPPORT_DIGEST_SORT_H
#define SPVLTO_SUPPORT_DIGEST_SORT_H

#include <stddef.h>

#include "support/digest.h"

struct digest_entry {
    struct digest key;
    void *item;
};

/* By key, and then by the items' addresses. */
void digest_sort(struct digest_entry *list, size_t count);

/* The end of the run of equal keys that starts at `first`. */
size_t digest_group_end(const struct digest_entry *list, size_t count, size_t first);

#endif
