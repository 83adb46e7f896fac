/*
 * Checked access to the JSON of an entry, which spells out the structures of Vulkan. A function
 * that finds the wrong thing records the key and returns zero, so a reader checks once, at its end.
 */
#ifndef SPVLTO_MANIFEST_CAPTURE_FIELDS_H
#define SPVLTO_MANIFEST_CAPTURE_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/storage.h"

struct fields {
    struct storage *storage; /* owns what is read */
    const char *bad_key;     /* the first that was missing or wrong */
};

/* Returns `holds`. If false, records `key` as wrong. */
bool field_expect(struct fields *fields, const char *key, bool holds);

/* These take an item of the list that is named `key`. */
uint64_t item_number(struct fields *fields, const json_t *item, const char *key);
uint64_t item_hash(struct fields *fields, const json_t *item, const char *key);

uint64_t field_number(struct fields *fields, const json_t *object, const char *key);
uint64_t field_hash(struct fields *fields, const json_t *object, const char *key);

/* These may be absent, and are NULL then. */
const json_t *field_object(struct fields *fields, const json_t *object, const char *key);
const json_t *field_list(struct fields *fields, const json_t *object, const char *key);

/* The structure of that sType in the pNext chain, or NULL. */
const json_t *field_extension(struct fields *fields, const json_t *object, uint32_t type);

/* Exactly `size` bytes in base64, or NULL. */
void *field_bytes(struct fields *fields, const json_t *object, const char *key, uint64_t size);

#endif
