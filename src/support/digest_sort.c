#include "support/digest_sort.h"

#include <stdlib.h>

static int compare_entries(const void *left_pointer, const void *right_pointer)
{
    const struct digest_entry *left = left_pointer;
    const struct digest_entry *right = right_pointer;
    int order = digest_compare(left->key, right->key);
    return order != 0 ? order : (left->item > right->item) - (left->item < right->item);
}

void digest_sort(struct digest_entry *list, size_t count)
{
    qsort(list, count, sizeof *list, compare_entries);
}

size_t digest_group_end(const struct digest_entry *list, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && digest_compare(list[end].key, list[first].key) == 0)
        end++;
    return end;
}
