/* jansson's setters accept NULL for the container or the value, and release the value anyway. */
#include "support/json/json_tree.h"

#include "support/escape.h"

json_t *json_tree_string(const char *name)
{
    struct text text = {0};
    escape_as_utf8(&text, name);
    json_t *string = text.out_of_memory ? NULL : json_stringn(text.bytes, text.length);
    text_free(&text);
    return string;
}

void json_tree_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void json_tree_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

static int append_piece(const char *bytes, size_t size, void *text)
{
    text_append(text, bytes, size);
    return 0;
}

void json_tree_dump(struct text *text, json_t *value, size_t flags)
{
    if (!value || json_dump_callback(value, append_piece, text, flags) != 0)
        text->out_of_memory = true;
    json_decref(value);
}
