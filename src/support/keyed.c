#include "support/keyed.h"

#include <stdlib.h>

static int compare_keyed(const void *left_pointer, const void *right_pointer)
{
    const struct keyed *left = left_pointer;
    const struct keyed *right = right_pointer;
    int order = digest_compare(left->key, right->key);
    return order != 0 ? order : (left->item > right->item) - (left->item < right->item);
}

void keyed_sort(struct keyed *list, size_t count)
{
    qsort(list, count, sizeof *list, compare_keyed);
}

size_t keyed_run_end(const struct keyed *list, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && digest_compare(list[end].key, list[first].key) == 0)
        end++;
    return end;
}
