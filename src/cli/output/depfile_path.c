/*
 * Only a space, '#', '$' and ':' have an escape that both tools know. Ninja keeps any other
 * backslash as part of the path, so nothing else can be escaped for Make's sake.
 */
#include "cli/output/depfile_path.h"

#include <ctype.h>
#include <string.h>

#include "support/platform.h"

#define ENDS_A_PATH_IN_NINJA "\"&'*;<>?^`|"

/*
 * A path must not end in these: a space is stripped, ':' makes a target, '\' joins lines and ')'
 * ends an archive's member.
 */
#define MISREAD_AT_THE_END " :\\)"

/* Make drops a leading "./", and then looks for a home folder. */
static bool starts_with_tilde(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path[0] == '~';
}

/* Returns NULL, or the first character that one of the tools would misread. */
static const char *find_misread(const char *path)
{
    if (starts_with_tilde(path))
        return strchr(path, '~');
    for (const char *at = path; *at; at++) {
        bool is_wildcard = *at == '[' && strchr(at, ']');
        bool is_assignment = *at == '=' && at == path + strspn(path, "+!");
        bool hides_an_escape = *at == '\\' && at[1] && strchr("#$:=", at[1]);
        if (iscntrl((unsigned char)*at) || strchr(ENDS_A_PATH_IN_NINJA, *at) || is_wildcard ||
            is_assignment || hides_an_escape || (!at[1] && strchr(MISREAD_AT_THE_END, *at)))
            return at;
    }
    return NULL;
}

void depfile_path_check(const char *path, struct diagnostics *diagnostics)
{
    const char *misread = find_misread(path);
    if (misread)
        diagnose_error(diagnostics, place_of_file(path),
                       "a depfile cannot hold this path, since Make or Ninja would misread its "
                       "\"%c\"; rename it, or give a relative path that avoids it",
                       *misread);
}

bool depfile_path_can_be_target(const char *path)
{
    return !strpbrk(path, "=%");
}

/* Backslashes are doubled only where they would otherwise escape a space. */
void depfile_path_append(struct text *text, const char *path)
{
    for (const char *at = path; *at; at++) {
        bool is_drive = PLATFORM_IS_WINDOWS && at == path + 1 && (at[1] == '/' || at[1] == '\\');
        if (*at == ' ' || *at == '#' || (*at == ':' && !is_drive) ||
            (*at == '\\' && at[strspn(at, "\\")] == ' '))
            text_append_string(text, "\\");
        text_append(text, at, 1);
        if (*at == '$')
            text_append_string(text, "$");
    }
}
