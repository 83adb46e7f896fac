/* What one folder holds. */
#ifndef SPVLTO_CLI_INIT_INIT_LISTING_H
#define SPVLTO_CLI_INIT_INIT_LISTING_H

#include <stddef.h>

#include "cli/base/storage.h"

struct init_listing {
    const char **names; /* in byte order, without "." and ".." */
    size_t count;
};

/* Returns NULL on success, and else the cause as text. */
const char *init_listing_read(struct init_listing *listing, const char *folder,
                              struct storage *storage);

#endif
