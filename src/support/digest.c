#include "support/digest.h"

#include <string.h>

/* One to one, so a difference never vanishes by itself; three steps spread it over both halves. */
static struct digest absorb(struct digest state, uint64_t high, uint64_t low)
{
    high ^= state.high;
    low ^= state.low;
    low += (high ^ high >> 32) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    high += (low ^ low >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    low += (high ^ high >> 31) * UINT64_C(0x94D049BB133111EB);
    return (struct digest){high, low};
}

static inline uint64_t little_endian(const unsigned char *at)
{
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    unsigned char last[16] = {0};
    struct digest state = *digest;
    struct digest beside = {0};
    size_t left = size;
    /* Two chains, so that a processor can work on both at once. */
    for (; left >= 2 * sizeof last; left -= 2 * sizeof last, at += 2 * sizeof last) {
        state = absorb(state, little_endian(at), little_endian(at + 8));
        beside = absorb(beside, little_endian(at + 16), little_endian(at + 24));
    }
    digest_add_digest(&state, beside);
    for (; left >= sizeof last; left -= sizeof last, at += sizeof last)
        state = absorb(state, little_endian(at), little_endian(at + 8));
    if (left)
        memcpy(last, at, left);
    *digest = absorb(absorb(state, little_endian(last), little_endian(last + 8)), size, 0);
}

void digest_add_number(struct digest *digest, uint64_t number)
{
    *digest = absorb(*digest, number, 0);
}

void digest_add_digest(struct digest *digest, struct digest other)
{
    *digest = absorb(absorb(*digest, other.high, 0), other.low, 0);
}

void digest_add_string(struct digest *digest, const char *string)
{
    digest_add(digest, string, string ? strlen(string) + 1 : 0);
}

struct digest digest_of(const void *bytes, size_t size)
{
    struct digest digest = {0};
    digest_add(&digest, bytes, size);
    return digest;
}

int digest_compare(struct digest a, struct digest b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}
