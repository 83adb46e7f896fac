/*
 * Builds JSON with jansson, which can lay it out for people to read, as in a manifest. The report
 * is too large for a tree, and uses json_text.h.
 *
 * Only the last step needs an error check. Each function takes ownership of the values that it is
 * given. NULL stands for a failed allocation, and is passed on until json_tree_dump().
 */
#ifndef SPVLTO_SUPPORT_JSON_JSON_TREE_H
#define SPVLTO_SUPPORT_JSON_JSON_TREE_H

#include <jansson.h>
#include <stddef.h>

#include "support/text.h"

/* A string of arbitrary bytes; see escape_as_utf8(). */
json_t *json_tree_string(const char *name);

/* On failure these release the container and set it to NULL. */
void json_tree_set(json_t **object, const char *key, json_t *value);
void json_tree_append(json_t **array, json_t *value);

/* Appends `value` to `text`, laid out by jansson's `flags`. */
void json_tree_dump(struct text *text, json_t *value, size_t flags);

#endif
