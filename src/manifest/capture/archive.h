/*
 * The entries of a Fossilize archive. The file starts with 16 bytes of magic and version. Each
 * entry then has a name of 40 hexadecimal digits, four little-endian words, and its payload:
 *
 *     00000000 TAG(16) HASH(16)   stored size, compression, CRC-32 or 0, inflated size   payload
 */
#ifndef SPVLTO_MANIFEST_CAPTURE_ARCHIVE_H
#define SPVLTO_MANIFEST_CAPTURE_ARCHIVE_H

#include <stdint.h>

#include "support/diagnostics.h"

enum {
    OLDEST_CAPTURE_VERSION = 5,
    NEWEST_CAPTURE_VERSION = 6
};

struct archive {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    size_t next; /* where the next entry starts */
    struct diagnostics *diagnostics;
};

struct archive_entry {
    size_t offset;
    uint64_t tag, hash;
    const uint8_t *payload;
    uint32_t stored_size, compression, checksum, size;
};

/* Checks the magic and the version. Returns false after an error. */
bool archive_open(struct archive *archive);

/* Returns false at the end, which a warning reports if it is cut short, and after an error. */
bool archive_next(struct archive *archive, struct archive_entry *entry);

/* The `entry->size` bytes of the payload and a NUL, from malloc. NULL after an error. */
char *archive_unpack(const struct archive *archive, const struct archive_entry *entry);

/* Reports what is wrong with an entry, and returns false. */
bool archive_refuse(const struct archive *archive, const struct archive_entry *entry,
                    const char *cause);

/* Reads 16 hexadecimal digits. Returns false at any other character. */
bool archive_read_hash(const char *digits, uint64_t *hash);

#endif
