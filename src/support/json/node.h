/*
 * A JSON value that knows where it was written.
 *
 * jansson keeps no positions, but it does keep members in their order. So a node walks the parsed
 * tree and the source text side by side. The text is known to be valid by then.
 *
 *     for (struct node child = node_first(&parent); child.value; node_next(&child))
 */
#ifndef SPVLTO_SUPPORT_JSON_NODE_H
#define SPVLTO_SUPPORT_JSON_NODE_H

#include <jansson.h>
#include <stddef.h>

#include "support/diagnostics.h"

/* A point in a text, with its line and column. */
struct cursor {
    const char *at;
    struct place place;
};

struct cursor cursor_at_start(const char *file, const char *text);
void cursor_advance(struct cursor *cursor, size_t byte_count);

struct node {
    json_t *value;       /* NULL past the last child */
    struct cursor start; /* of the value */
    const char *key;     /* of the value, or of the array that holds it; NULL for the root */
    struct place key_place;
    json_t *parent;
    size_t index; /* among the parent's children */
};

/* `start` is the beginning of the text that `value` was parsed from. */
struct node node_root(json_t *value, struct cursor start);

/* `parent` is an object or an array. */
struct node node_first(const struct node *parent);
void node_next(struct node *node);

#endif
