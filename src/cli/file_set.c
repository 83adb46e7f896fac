/* The set is a sorted array of device and inode numbers. */
#include "cli/file_set.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct file_identity {
    dev_t device;
    ino_t inode;
};

static bool identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (struct file_identity){.device = status.st_dev, .inode = status.st_ino};
    return true;
}

static int compare_identities(const void *left_pointer, const void *right_pointer)
{
    const struct file_identity *left = left_pointer;
    const struct file_identity *right = right_pointer;
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    if (left->inode != right->inode)
        return left->inode < right->inode ? -1 : 1;
    return 0;
}

const char *file_set_add(struct file_set *set, const char *path)
{
    if (set->count == set->capacity) {
        size_t capacity = set->capacity ? 2 * set->capacity : 16;
        struct file_identity *files = realloc(set->files, capacity * sizeof *files);
        if (!files)
            return "out of memory";
        set->files = files;
        set->capacity = capacity;
    }
    if (!identify(path, &set->files[set->count]))
        return strerror(errno);
    set->count++;
    return NULL;
}

void file_set_seal(struct file_set *set)
{
    if (set->count > 0)
        qsort(set->files, set->count, sizeof *set->files, compare_identities);
}

bool file_set_contains(const struct file_set *set, const char *path)
{
    struct file_identity identity;
    return set->count > 0 && identify(path, &identity) &&
           bsearch(&identity, set->files, set->count, sizeof identity, compare_identities) != NULL;
}

void file_set_free(struct file_set *set)
{
    free(set->files);
    *set = (struct file_set){0};
}
