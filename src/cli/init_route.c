/* The route is worked out from the two spellings and then tried, since a link can mislead "..". */
#include "cli/init_route.h"

#include <string.h>

#include "cli/file.h"
#include "cli/init_listing.h"
#include "cli/path.h"

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

/* Each step ends in one slash: "./a//b" gives "a/b/", and "." gives "". */
static const char *tidy(struct storage *storage, const char *folder)
{
    const char *steps = storage_printf(storage, "%.*s", (int)strspn(folder, SEPARATORS), "//");
    while (steps && *(folder += strspn(folder, SEPARATORS))) {
        size_t length = strcspn(folder, SEPARATORS);
        if (length > 1 || folder[0] != '.')
            steps = storage_printf(storage, "%s%.*s/", steps, (int)length, folder);
        folder += length;
    }
    return steps;
}

/* Up to the last folder that two tidy paths share, and down from there. */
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
    struct init_listing reached;
    struct init_listing wanted;
    return end && !init_listing_read(&reached, end[0] ? end : ".", storage) &&
           !init_listing_read(&wanted, folder, storage) && init_listing_equal(&reached, &wanted);
}

const char *init_route(const char *manifest, const char *folder, struct storage *storage,
                       struct diagnostics *diagnostics)
{
    const char *home = path_beside(storage, manifest, ".");
    const char *from = home ? tidy(storage, home) : NULL;
    const char *to = tidy(storage, folder);
    const char *route = from && to ? spell_route(storage, from, to) : NULL;
    if (route && (!from[0] || leads_to(folder, manifest, route, storage)))
        return route;
    if (route && leads_to(folder, manifest, to, storage))
        return to;

    if (!route || storage->out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (!file_is_folder(home))
        diagnose_error(diagnostics, place_of_file(manifest),
                       "cannot write the manifest: its folder does not exist");
    else
        diagnose_error(diagnostics, place_of_file(manifest),
                       "cannot tell the path from here to %s; give both as absolute paths", folder);
    return NULL;
}
