#include "support/digest.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (struct digest){hash.high64, hash.low64};
}

/* The canonical form has a fixed byte order. */
static XXH128_canonical_t canonical(struct digest digest)
{
    XXH128_canonical_t bytes;
    XXH128_canonicalFromHash(&bytes, (XXH128_hash_t){.high64 = digest.high, .low64 = digest.low});
    return bytes;
}

void digest_add_digest(struct digest *digest, struct digest other)
{
    XXH128_canonical_t pair[] = {canonical(*digest), canonical(other)};
    *digest = digest_of(pair, sizeof pair);
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    digest_add_digest(digest, digest_of(bytes, size));
}

void digest_add_number(struct digest *digest, uint64_t number)
{
    digest_add_digest(digest, (struct digest){.low = number});
}

void digest_add_string(struct digest *digest, const char *string)
{
    digest_add(digest, string, string ? strlen(string) + 1 : 0);
}

int digest_compare(struct digest a, struct digest b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}
