/* What one folder holds. */
#ifndef SPVLTO_CLI_INIT_LISTING_H
#define SPVLTO_CLI_INIT_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/storage.h"

struct init_listing {
    const char **names; /* in byte order, without "." and ".." */
    size_t count;
    uintmax_t inode; /* 0 where the system tells none */
};

/* Returns NULL on success, and else the cause as text. */
const char *init_listing_read(struct init_listing *listing, const char *folder,
                              struct storage *storage);

/* Whether both are of one folder, as far as its inode and its names can tell. */
bool init_listing_equal(const struct init_listing *left, const struct init_listing *right);

#endif
