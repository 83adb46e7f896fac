/* Paths are taken apart at slashes and dots only; the file system is never asked. */
#include "cli/path.h"

#include <string.h>

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_join(struct storage *storage, const char *folder, const char *name)
{
    const char *separator = *base_name(folder) ? "/" : "";
    return storage_printf(storage, "%s%s%s", folder, separator, name);
}

char *path_beside(struct storage *storage, const char *file, const char *path)
{
    int folder_length = path[0] == '/' ? 0 : (int)(base_name(file) - file);
    return storage_printf(storage, "%.*s%s", folder_length, file, path);
}

char *path_stem(struct storage *storage, const char *path)
{
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return storage_printf(storage, "%.*s", (int)length, name);
}
