/*
 * Linked into spvlto-failing. Renames count from 0: number FAIL_RENAME_AT fails, and the program is
 * killed just before number KILL_AT_RENAME.
 */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
int __real_rename(const char *from, const char *to);
int __wrap_rename(const char *from, const char *to);

static bool is_chosen(const char *variable, long number)
{
    const char *value = getenv(variable);
    return value && strtol(value, NULL, 10) == number;
}

int __wrap_rename(const char *from, const char *to)
{
    static atomic_long count;
    long number = count++;
    if (is_chosen("KILL_AT_RENAME", number))
        (void)raise(SIGKILL);
    if (!is_chosen("FAIL_RENAME_AT", number))
        return __real_rename(from, to);
    errno = EIO;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier) */
