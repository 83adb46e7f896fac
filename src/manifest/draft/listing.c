/* The names are sorted, since each file system has an order of its own. */
#include "manifest/draft/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Joins the names with their NULs between them. */
static const char *read_names(DIR *stream, struct draft_listing *listing, struct text *names)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            return errno ? strerror(errno) : NULL;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            text_append(names, entry->d_name, strlen(entry->d_name) + 1);
            listing->count++;
        }
    }
}

static const char *sort_names(struct draft_listing *listing, const struct text *names,
                              struct storage *storage)
{
    storage->out_of_memory |= names->out_of_memory;
    listing->names = storage_array(storage, listing->count, sizeof *listing->names);
    const char *name = names->bytes;
    for (size_t i = 0; name && i < listing->count && !storage->out_of_memory; i++) {
        listing->names[i] = storage_printf(storage, "%s", name);
        name += strlen(name) + 1;
    }
    if (storage->out_of_memory)
        return "out of memory";
    qsort((void *)listing->names, listing->count, sizeof *listing->names, compare_names);
    return NULL;
}

const char *draft_listing_read(struct draft_listing *listing, const char *folder,
                               struct storage *storage)
{
    *listing = (struct draft_listing){0};
    DIR *stream = opendir(folder);
    if (!stream)
        return strerror(errno);
    struct text names = {0};
    const char *failure = read_names(stream, listing, &names);
    closedir(stream);
    if (!failure)
        failure = sort_names(listing, &names, storage);
    text_free(&names);
    return failure;
}
