/* Skips over valid JSON text, in step with the tree that jansson made of it. */
#include "support/json/node.h"

#include <string.h>

struct cursor cursor_at_start(const char *file, const char *text)
{
    return (struct cursor){.at = text, .place = {.file = file, .line = 1, .column = 1}};
}

static bool continues_a_character(char byte)
{
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

void cursor_advance(struct cursor *cursor, size_t byte_count)
{
    const char *at = cursor->at;
    const char *end = at + byte_count;
    size_t column = cursor->place.column;
    for (; at < end; at++) {
        column += !continues_a_character(*at);
        if (*at == '\n') {
            cursor->place.line++;
            column = 1;
        }
    }
    cursor->at = end;
    cursor->place.column = column;
}

static const char *end_of_string(const char *quote)
{
    const char *at = quote + 1;
    while (*at != '"')
        at += *at == '\\' ? 2 : 1;
    return at + 1;
}

static const char *end_of_container(const char *at)
{
    size_t depth = 0;
    do {
        if (*at == '{' || *at == '[')
            depth++;
        else if (*at == '}' || *at == ']')
            depth--;
        at = *at == '"' ? end_of_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

static const char *end_of_value(const char *at)
{
    if (*at == '"')
        return end_of_string(at);
    if (*at == '{' || *at == '[')
        return end_of_container(at);
    return at + strcspn(at, ",]}");
}

static void skip_value(struct cursor *cursor)
{
    cursor_advance(cursor, (size_t)(end_of_value(cursor->at) - cursor->at));
}

static void skip_separators(struct cursor *cursor)
{
    cursor_advance(cursor, strspn(cursor->at, " \t\r\n,:"));
}

/* Completes a node whose cursor is just past the opening bracket or the previous child. */
static void enter_child(struct node *node)
{
    skip_separators(&node->start);
    if (json_is_array(node->parent)) {
        node->value = json_array_get(node->parent, node->index);
        return;
    }

    void *member = node->index == 0
                       ? json_object_iter(node->parent)
                       : json_object_iter_next(node->parent, json_object_key_to_iter(node->key));
    node->value = json_object_iter_value(member);
    if (node->value) {
        node->key = json_object_iter_key(member);
        node->key_place = node->start.place;
        skip_value(&node->start);
        skip_separators(&node->start);
    }
}

struct node node_root(json_t *value, struct cursor start)
{
    skip_separators(&start);
    return (struct node){.value = value, .start = start};
}

struct node node_first(const struct node *parent)
{
    struct node child = *parent;
    child.parent = parent->value;
    child.index = 0;
    cursor_advance(&child.start, 1);
    enter_child(&child);
    return child;
}

void node_next(struct node *node)
{
    /* The last child need not be skipped. */
    node->index++;
    if (node->index == json_array_size(node->parent) + json_object_size(node->parent)) {
        node->value = NULL;
        return;
    }
    skip_value(&node->start);
    enter_child(node);
}
