#include "manifest/capture/archive.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char magic[] = "\x81"
                            "FOSSILIZEDB\0\0\0";

enum {
    MAGIC_BYTES = sizeof magic - 1, /* the version follows */
    HASH_DIGITS = 16,
    NAME_BYTES = 40,
    HEADER_BYTES = NAME_BYTES + 4 * sizeof(uint32_t),
    LEADING_ZEROS = 23, /* of a name, since every tag is below 16 */
    MAX_ENTRY_BYTES = 64 << 20
};

enum compression {
    STORED = 1,
    DEFLATED = 2
};

bool archive_refuse(const struct archive *archive, const struct archive_entry *entry,
                    const char *cause)
{
    diagnose_error(archive->diagnostics, place_of_file(archive->path), "the entry at byte %zu %s",
                   entry->offset, cause);
    return false;
}

static bool end_early(struct archive *archive)
{
    diagnose_warning(archive->diagnostics, place_of_file(archive->path),
                     "the last entry, at byte %zu, is cut short, as when a game is killed; the "
                     "rest is kept",
                     archive->next);
    archive->next = archive->size;
    return false;
}

bool archive_open(struct archive *archive)
{
    struct place place = place_of_file(archive->path);
    if (memcmp(archive->bytes, magic, archive->size < MAGIC_BYTES ? archive->size : MAGIC_BYTES) !=
        0) {
        diagnose_error(archive->diagnostics, place,
                       "this is no Fossilize capture; give init .foz files or a folder of modules");
        return false;
    }
    if (archive->size <= MAGIC_BYTES) {
        end_early(archive);
        return true;
    }
    int version = archive->bytes[MAGIC_BYTES];
    if (version < OLDEST_CAPTURE_VERSION || version > NEWEST_CAPTURE_VERSION) {
        diagnose_error(archive->diagnostics, place,
                       "this capture has version %d; spvlto reads versions %d to %d", version,
                       OLDEST_CAPTURE_VERSION, NEWEST_CAPTURE_VERSION);
        return false;
    }
    archive->next = MAGIC_BYTES + 1;
    return true;
}

bool archive_read_hash(const char *digits, uint64_t *hash)
{
    *hash = 0;
    for (size_t i = 0; i < HASH_DIGITS; i++) {
        int digit = tolower((unsigned char)digits[i]);
        if (!isxdigit(digit))
            return false;
        *hash = *hash << 4 | (uint64_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

static uint32_t header_word(const uint8_t *header, size_t index)
{
    const uint8_t *bytes = header + NAME_BYTES + index * sizeof(uint32_t);
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Returns NULL, or what is wrong with the header. */
static const char *read_header(const uint8_t *header, struct archive_entry *entry)
{
    entry->payload = header + HEADER_BYTES;
    entry->stored_size = header_word(header, 0);
    entry->compression = header_word(header, 1);
    entry->checksum = header_word(header, 2);
    entry->size = header_word(header, 3);

    const char *hash = (const char *)header + NAME_BYTES - HASH_DIGITS;
    if (!archive_read_hash(hash - HASH_DIGITS, &entry->tag) ||
        !archive_read_hash(hash, &entry->hash))
        return "is damaged: its name is not hexadecimal";
    if (entry->compression != STORED && entry->compression != DEFLATED)
        return "is damaged: its compression is unknown";
    if (entry->stored_size > MAX_ENTRY_BYTES || entry->size > MAX_ENTRY_BYTES)
        return "is larger than the limit of 64 MiB";
    if (entry->compression == STORED && entry->stored_size != entry->size)
        return "is damaged: its two sizes differ";
    return NULL;
}

/*
 * An entry that overruns the file was cut short, unless its size is wrong. That shows when the
 * `rest` of the file is its whole payload, or holds the name of a later entry.
 */
static bool has_wrong_size(const struct archive_entry *entry, size_t rest)
{
    size_t zeros = 0;
    for (size_t i = 0; i < rest && zeros < LEADING_ZEROS; i++)
        zeros = entry->payload[i] == '0' ? zeros + 1 : 0;
    return zeros == LEADING_ZEROS ||
           (entry->checksum && entry->checksum == crc32(0, entry->payload, (uInt)rest));
}

bool archive_next(struct archive *archive, struct archive_entry *entry)
{
    size_t rest = archive->size - archive->next;
    if (rest == 0)
        return false;
    if (rest < HEADER_BYTES)
        return end_early(archive);
    rest -= HEADER_BYTES;

    entry->offset = archive->next;
    const char *fault = read_header(archive->bytes + archive->next, entry);
    if (fault)
        return archive_refuse(archive, entry, fault);
    if (entry->stored_size > rest)
        return has_wrong_size(entry, rest)
                   ? archive_refuse(archive, entry, "is damaged: its size overruns the file")
                   : end_early(archive);
    if (entry->checksum && entry->checksum != crc32(0, entry->payload, entry->stored_size))
        return archive_refuse(archive, entry, "is damaged: its checksum is wrong");
    archive->next += HEADER_BYTES + entry->stored_size;
    return true;
}

/* Returns zlib's status. */
static int fill(char *bytes, const struct archive_entry *entry)
{
    bytes[entry->size] = '\0';
    if (entry->compression == STORED) {
        memcpy(bytes, entry->payload, entry->size);
        return Z_OK;
    }
    uLong size = entry->size;
    uLong stored_size = entry->stored_size;
    int status = uncompress2((Bytef *)bytes, &size, entry->payload, &stored_size);
    bool is_whole = size == entry->size && stored_size == entry->stored_size;
    return status == Z_OK && !is_whole ? Z_DATA_ERROR : status;
}

char *archive_unpack(const struct archive *archive, const struct archive_entry *entry)
{
    char *bytes = malloc((size_t)entry->size + 1);
    int status = bytes ? fill(bytes, entry) : Z_MEM_ERROR;
    if (status == Z_OK)
        return bytes;
    if (status == Z_MEM_ERROR)
        diagnose_out_of_memory(archive->diagnostics, place_of_file(archive->path));
    else
        archive_refuse(archive, entry, "is damaged: it does not inflate to its stated size");
    free(bytes);
    return NULL;
}
