/* What one folder holds. */
#ifndef SPVLTO_MANIFEST_DRAFT_LISTING_H
#define SPVLTO_MANIFEST_DRAFT_LISTING_H

#include <stddef.h>

#include "support/storage.h"

struct draft_listing {
    const char **names; /* in byte order, without "." and ".." */
    size_t count;
};

/* Returns NULL on success, and else the cause as text. */
const char *draft_listing_read(struct draft_listing *listing, const char *folder,
                               struct storage *storage);

#endif
