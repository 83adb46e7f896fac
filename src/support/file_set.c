/* The set is a sorted array of identities. */
#include "support/file_set.h"

#include <stdlib.h>

static int compare_identities(const void *left_pointer, const void *right_pointer)
{
    const struct file_identity *left = left_pointer;
    const struct file_identity *right = right_pointer;
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    if (left->number != right->number)
        return left->number < right->number ? -1 : 1;
    return 0;
}

const char *file_set_add_known(struct file_set *set, struct file_identity identity)
{
    if (set->count == set->capacity) {
        size_t capacity = set->capacity ? 2 * set->capacity : 16;
        struct file_identity *files = realloc(set->files, capacity * sizeof *files);
        if (!files)
            return "out of memory";
        set->files = files;
        set->capacity = capacity;
    }
    set->files[set->count++] = identity;
    return NULL;
}

const char *file_set_add(struct file_set *set, const char *path)
{
    struct file_status status;
    const char *failure = platform_inspect(path, &status);
    return failure ? failure : file_set_add_known(set, status.identity);
}

void file_set_seal(struct file_set *set)
{
    if (set->count > 0)
        qsort(set->files, set->count, sizeof *set->files, compare_identities);
}

bool file_set_contains_known(const struct file_set *set, struct file_identity identity)
{
    return set->count > 0 &&
           bsearch(&identity, set->files, set->count, sizeof *set->files, compare_identities);
}

bool file_set_contains(const struct file_set *set, const char *path)
{
    struct file_status status;
    return !platform_inspect(path, &status) && file_set_contains_known(set, status.identity);
}

void file_set_free(struct file_set *set)
{
    free(set->files);
    *set = (struct file_set){0};
}
