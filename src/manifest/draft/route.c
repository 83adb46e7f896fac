/*
 * The relative path is computed from the two paths as typed, and then checked on disk, since ".."
 * after a link may lead elsewhere. Only if the check fails are full paths used, as those resolve
 * the links that the user chose.
 */
#include "manifest/draft/route.h"

#include <stdlib.h>

#include "support/file.h"
#include "support/path.h"
#include "support/platform.h"

/* The length of the separators at the start of `path`, or else of the name there. */
static size_t span(const char *path, bool of_separators)
{
    size_t length = 0;
    while (path[length] && path_is_separator(path[length]) == of_separators)
        length++;
    return length;
}

/*
 * Normalizes a path so that each name ends in one slash: "./a//b" gives "a/b/", and "." gives "".
 */
static const char *tidy(struct storage *storage, const char *folder)
{
    const char *steps = storage_printf(storage, "%.*s", (int)span(folder, true), "//");
    while (steps && *(folder += span(folder, true))) {
        size_t length = span(folder, false);
        if (length > 1 || folder[0] != '.')
            steps = storage_printf(storage, "%s%.*s/", steps, (int)length, folder);
        folder += length;
    }
    return steps;
}

/* Goes up to the deepest folder that two normalized paths share, and down from there. */
static const char *spell_route(struct storage *storage, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    const char *route = to + shared;
    for (size_t i = shared; route && from[i]; i++)
        if (from[i] == '/')
            route = storage_printf(storage, "../%s", route);
    return route;
}

static bool leads_to(const char *folder, const char *manifest, const char *route,
                     struct storage *storage)
{
    const char *end = path_beside(storage, manifest, route);
    return end && file_is_same(end[0] ? end : ".", folder);
}

/* `home` is the manifest's folder. NULL if these spellings give no route. */
static const char *find_route(const char *manifest, const char *home, const char *folder,
                              struct storage *storage)
{
    const char *from = tidy(storage, home);
    const char *to = tidy(storage, folder);
    const char *route = from && to ? spell_route(storage, from, to) : NULL;
    if (!route || !from[0] || leads_to(folder, manifest, route, storage))
        return route;
    return leads_to(folder, manifest, to, storage) ? to : NULL;
}

static const char *find_route_in_full(const char *manifest, const char *home, const char *folder,
                                      struct storage *storage)
{
    char *from = platform_full_path(home);
    char *to = platform_full_path(folder);
    const char *route = from && to ? find_route(manifest, from, to, storage) : NULL;
    free(from);
    free(to);
    return route;
}

const char *draft_route(const char *manifest, const char *folder, struct storage *storage,
                        struct diagnostics *diagnostics)
{
    const char *home = path_beside(storage, manifest, ".");
    const char *route = home ? find_route(manifest, home, folder, storage) : NULL;
    if (home && !route)
        route = find_route_in_full(manifest, home, folder, storage);
    if (route)
        return route;

    if (!home || storage->out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (!file_is_folder(home))
        diagnose_error(diagnostics, place_of_file(manifest),
                       "cannot write the manifest: its folder does not exist");
    else
        diagnose_error(diagnostics, place_of_file(manifest),
                       "cannot tell the path from here to %s; give both as absolute paths", folder);
    return NULL;
}
