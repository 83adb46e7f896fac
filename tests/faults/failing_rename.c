/*
 * Linked into spvlto-failing. Renames count from 0: number FAIL_RENAME_AT fails, and the program is
 * killed just before number KILL_AT_RENAME.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for renameat2() */

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_chosen(const char *variable, long number)
{
    const char *value = getenv(variable);
    return value && strtol(value, NULL, 10) == number;
}

static bool fails(void)
{
    static atomic_long count;
    long number = count++;
    if (is_chosen("KILL_AT_RENAME", number))
        (void)raise(SIGKILL);
    if (!is_chosen("FAIL_RENAME_AT", number))
        return false;
    errno = EIO;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
int __real_rename(const char *from, const char *to);
int __wrap_rename(const char *from, const char *to);

int __wrap_rename(const char *from, const char *to)
{
    return fails() ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */

#ifdef RENAME_NOREPLACE
/* Takes the place of the C library's, which not every system has to wrap. */
int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned flags)
{
    return fails() ? -1 : (int)syscall(SYS_renameat2, oldfd, old, newfd, new, flags);
}
#endif
