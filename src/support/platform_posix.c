/* Linux and macOS. */
#define _DARWIN_C_SOURCE  /* NOLINT(bugprone-reserved-identifier): for _SC_NPROCESSORS_ONLN */
#define _DEFAULT_SOURCE   /* NOLINT(bugprone-reserved-identifier): for flock() */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for realpath() */

#include "support/platform.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void platform_start(void)
{
}

size_t platform_core_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

int platform_print(const char *text, FILE *stream)
{
    return fputs(text, stream);
}

bool platform_prepare_terminal(void)
{
    return isatty(STDERR_FILENO);
}

int platform_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK);
}

int platform_open_to_write(const char *path)
{
    return creat(path, 0666);
}

int platform_open_new(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
}

struct folder_lock platform_lock_folder(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return (struct folder_lock){0};
    if (flock(descriptor, LOCK_EX) == 0)
        return (struct folder_lock){true, descriptor};
    close(descriptor);
    return (struct folder_lock){0};
}

void platform_unlock_folder(struct folder_lock *lock)
{
    if (lock->is_held)
        close((int)lock->handle);
    lock->is_held = false;
}

int platform_create_folder(const char *path)
{
    return mkdir(path, 0777);
}

/* `outcome` is that of the call that filled `found`. */
static const char *translate(int outcome, const struct stat *found, struct file_status *status)
{
    if (outcome != 0)
        return strerror(errno);
    *status = (struct file_status){
        .is_regular = S_ISREG(found->st_mode),
        .is_folder = S_ISDIR(found->st_mode),
        .size = (uint64_t)found->st_size,
        .identity = {(uint64_t)found->st_dev, (uint64_t)found->st_ino},
    };
    return NULL;
}

const char *platform_inspect(const char *path, struct file_status *status)
{
    struct stat found;
    return translate(stat(path, &found), &found, status);
}

const char *platform_inspect_open(int descriptor, struct file_status *status)
{
    struct stat found;
    return translate(fstat(descriptor, &found), &found, status);
}

char *platform_full_path(const char *path)
{
    return realpath(path, NULL);
}

bool platform_is_link(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
}

const char *platform_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? NULL : strerror(errno);
}

#endif
