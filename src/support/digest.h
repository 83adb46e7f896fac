/*
 * xxHash's XXH3-128, which is the same on every machine. Inputs with equal digests are taken to be
 * equal. That is safe against accidents, but not against a collision made on purpose.
 */
#ifndef SPVLTO_SUPPORT_DIGEST_H
#define SPVLTO_SUPPORT_DIGEST_H

#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t high, low;
};

struct digest digest_of(const void *bytes, size_t size);

/* These combine several values, starting from zero. Adding "ab" and "c" gives another digest than
 * adding "a" and "bc". */
void digest_add(struct digest *digest, const void *bytes, size_t size);
void digest_add_number(struct digest *digest, uint64_t number);
void digest_add_digest(struct digest *digest, struct digest other);
void digest_add_string(struct digest *digest, const char *string); /* may be NULL */

int digest_compare(struct digest a, struct digest b);

#endif
