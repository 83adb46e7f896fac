/* Paths are taken apart at separators and dots only; the file system is never asked. */
#include "support/path.h"

#include <ctype.h>
#include <string.h>

#include "support/platform.h"

bool path_is_separator(char letter)
{
    return letter == '/' || (PLATFORM_IS_WINDOWS && letter == '\\');
}

/* Of "C:". */
static size_t drive_length(const char *path)
{
    return PLATFORM_IS_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

const char *path_base_name(const char *path)
{
    const char *start = path + drive_length(path);
    const char *name = start + strlen(start);
    while (name > start && !path_is_separator(name[-1]))
        name--;
    return name;
}

char *path_folder(struct storage *storage, const char *path)
{
    size_t length = (size_t)(path_base_name(path) - path);
    while (length > drive_length(path) + 1 && path_is_separator(path[length - 1]))
        length--;
    return length ? storage_splice(storage, path, length, "") : storage_copy(storage, ".");
}

char *path_join(struct storage *storage, const char *folder, const char *name)
{
    size_t length = strlen(folder);
    if (!*path_base_name(folder))
        return storage_splice(storage, folder, length, name);
    char *joined = storage_splice(storage, folder, length + 1, name);
    if (joined)
        joined[length] = '/'; /* in place of the folder's NUL */
    return joined;
}

char *path_beside(struct storage *storage, const char *file, const char *path)
{
    bool is_absolute = path[0] == '/' || path[0] == '\\' || drive_length(path) > 0;
    size_t folder_length = is_absolute ? 0 : (size_t)(path_base_name(file) - file);
    char *joined = storage_splice(storage, file, folder_length, path);
    for (size_t i = folder_length; joined && joined[i]; i++)
        if (joined[i] == '\\')
            joined[i] = '/';
    return joined;
}

char *path_stem(struct storage *storage, const char *path)
{
    const char *name = path_base_name(path);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return storage_splice(storage, name, length, "");
}
