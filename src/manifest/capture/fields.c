#include "manifest/capture/fields.h"

#include <string.h>

#include "manifest/capture/archive.h"

bool field_expect(struct fields *fields, const char *key, bool holds)
{
    if (!holds && !fields->bad_key)
        fields->bad_key = key;
    return holds;
}

uint64_t item_number(struct fields *fields, const json_t *item, const char *key)
{
    bool is_valid = json_is_integer(item) && json_integer_value(item) >= 0;
    return field_expect(fields, key, is_valid) ? (uint64_t)json_integer_value(item) : 0;
}

uint64_t item_hash(struct fields *fields, const json_t *item, const char *key)
{
    uint64_t hash = 0;
    field_expect(fields, key,
                 json_string_length(item) == 2 * sizeof hash &&
                     archive_read_hash(json_string_value(item), &hash));
    return hash;
}

uint64_t field_number(struct fields *fields, const json_t *object, const char *key)
{
    return item_number(fields, json_object_get(object, key), key);
}

uint64_t field_hash(struct fields *fields, const json_t *object, const char *key)
{
    return item_hash(fields, json_object_get(object, key), key);
}

const json_t *field_object(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return field_expect(fields, key, !value || json_is_object(value)) ? value : NULL;
}

const json_t *field_list(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return field_expect(fields, key, !value || json_is_array(value)) ? value : NULL;
}

const json_t *field_extension(struct fields *fields, const json_t *object, uint32_t type)
{
    const json_t *chain = field_list(fields, object, "pNext");
    for (size_t i = 0; i < json_array_size(chain); i++)
        if (field_number(fields, json_array_get(chain, i), "sType") == type)
            return json_array_get(chain, i);
    return NULL;
}

void *field_bytes(struct fields *fields, const json_t *object, const char *key, uint64_t size)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = json_string_value(json_object_get(object, key));
    size_t length = text ? strspn(text, alphabet) : 0;
    bool is_valid = text && length * 6 / 8 == size && !text[length + strspn(text + length, "=")];
    if (!field_expect(fields, key, is_valid))
        return NULL;

    uint8_t *bytes = storage_array(fields->storage, (size_t)size, 1);
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (size_t done = 0; bytes && done < size; text++) {
        bits = bits << 6 | (uint32_t)(strchr(alphabet, *text) - alphabet);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[done++] = (uint8_t)(bits >> bit_count);
        }
    }
    return bytes;
}
