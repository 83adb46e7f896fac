/* Each allocation of a storage starts with a link to the one before it. */
#include "support/storage.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

union storage_header {
    union storage_header *older;
    max_align_t alignment;
};

void *storage_array(struct storage *storage, size_t count, size_t element_size)
{
    union storage_header *header = NULL;
    if (count <= (SIZE_MAX - sizeof *header) / element_size)
        header = calloc(1, sizeof *header + count * element_size);
    if (!header) {
        storage->out_of_memory = true;
        return NULL;
    }
    header->older = storage->newest;
    storage->newest = header;
    return header + 1;
}

char *storage_splice(struct storage *storage, const char *start, size_t length, const char *rest)
{
    size_t rest_size = strlen(rest) + 1;
    char *string = storage_array(storage, length + rest_size, 1);
    if (string) {
        memcpy(string, start, length);
        memcpy(string + length, rest, rest_size);
    }
    return string;
}

char *storage_copy(struct storage *storage, const char *string)
{
    return storage_splice(storage, "", 0, string);
}

char *storage_printf(struct storage *storage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    size_t size = length < 0 ? SIZE_MAX : (size_t)length + 1;
    char *string = storage_array(storage, size, 1);
    if (string) {
        va_start(arguments, format);
        (void)vsnprintf(string, size, format, arguments);
        va_end(arguments);
    }
    return string;
}

void storage_free(struct storage *storage)
{
    while (storage->newest) {
        union storage_header *older = storage->newest->older;
        free(storage->newest);
        storage->newest = older;
    }
}
