/* Linux and macOS. */
#define _DARWIN_C_SOURCE  /* NOLINT(bugprone-reserved-identifier): for _SC_NPROCESSORS_ONLN */
#define _GNU_SOURCE       /* NOLINT(bugprone-reserved-identifier): for flock() and renameat2() */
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

#ifdef __GLIBC__
#include <malloc.h>
#endif

/*
 * Left alone, glibc grows its heap in small steps, and hands freed memory back only to fault it in
 * again. Blocks too large for the heap still go back at once.
 */
void platform_start(void)
{
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, 2 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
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

static struct folder_lock lock_folder(const char *path, int operation)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return (struct folder_lock){0};
    if (flock(descriptor, operation) == 0)
        return (struct folder_lock){true, descriptor};
    close(descriptor);
    return (struct folder_lock){0};
}

struct folder_lock platform_lock_folder(const char *path)
{
    return lock_folder(path, LOCK_EX);
}

struct folder_lock platform_try_lock_folder(const char *path)
{
    struct folder_lock lock = lock_folder(path, LOCK_EX | LOCK_NB);
    /* The lock's last holder may have removed the folder since it was opened here. */
    struct stat locked;
    struct stat named;
    if (lock.is_held && (fstat((int)lock.handle, &locked) != 0 || stat(path, &named) != 0 ||
                         locked.st_ino != named.st_ino))
        platform_unlock_folder(&lock);
    return lock;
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

bool platform_rename_to_new(const char *from, const char *to)
{
#if defined(RENAME_NOREPLACE)
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0;
#elif defined(RENAME_EXCL)
    return renamex_np(from, to, RENAME_EXCL) == 0;
#else
    (void)from;
    (void)to;
    return false;
#endif
}

#endif
