/*
 * 128 bits that stand for some bytes, the same on every machine. Two inputs do not share a digest
 * by accident; it is not made to withstand someone who tries.
 */
#ifndef SPVLTO_SUPPORT_DIGEST_H
#define SPVLTO_SUPPORT_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Zero is the digest of nothing. */
struct digest {
    uint64_t high, low;
};

/* The boundaries between additions count: "ab" and "c" differ from "a" and "bc". */
void digest_add(struct digest *digest, const void *bytes, size_t size);
void digest_add_number(struct digest *digest, uint64_t number);
void digest_add_digest(struct digest *digest, struct digest other);
void digest_add_string(struct digest *digest, const char *string); /* may be NULL */

struct digest digest_of(const void *bytes, size_t size);

int digest_compare(struct digest a, struct digest b);

#endif
