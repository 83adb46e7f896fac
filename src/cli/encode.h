/*
 * Building JSON without a check at every step. Each function takes over the values it is given,
 * and NULL, which stands for a failed allocation, carries through to encode_dump().
 */
#ifndef SPVLTO_CLI_ENCODE_H
#define SPVLTO_CLI_ENCODE_H

#include <jansson.h>
#include <stddef.h>

#include "cli/text.h"

/* On failure these release the container and set it to NULL. */
void encode_set(json_t **object, const char *key, json_t *value);
void encode_append(json_t **array, json_t *value);

/* Appends `value` to `text`, laid out by jansson's `flags`. */
void encode_dump(struct text *text, json_t *value, size_t flags);

#endif
