/*
 * What the program does differently on Windows and on POSIX systems. Paths and text are UTF-8 on
 * both. A function that returns a string returns NULL on success, and else the cause.
 */
#ifndef SPVLTO_SUPPORT_PLATFORM_H
#define SPVLTO_SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define PLATFORM_IS_WINDOWS true
#else
#define PLATFORM_IS_WINDOWS false
#endif

/* The same for every spelling of a file's path, and for every link to it. */
struct file_identity {
    uint64_t device;
    uint64_t number;
};

struct file_status {
    bool is_regular;
    bool is_folder;
    uint64_t size;
    struct file_identity identity;
};

/* Zero is no lock. */
struct folder_lock {
    bool is_held;
    intptr_t handle;
};

/* Call it first. */
void platform_start(void);

size_t platform_core_count(void);

/* Like fputs(). */
int platform_print(const char *text, FILE *stream);

/* Returns whether standard error is a terminal, and if so enables ANSI escapes on it. */
bool platform_prepare_terminal(void);

/* Like open(), for bytes. It does not wait for a named pipe's writer. */
int platform_open_to_read(const char *path);

/* Like creat(), for bytes. */
int platform_open_to_write(const char *path);

/* The same for a file that must not exist yet, not even as a link. */
int platform_open_new(const char *path);

/*
 * Takes the folder's lock, waiting for any other process that holds it. A process that ends loses
 * its lock. Where the file system has no locks, none is taken. Unlock on the same thread.
 */
struct folder_lock platform_lock_folder(const char *path);
void platform_unlock_folder(struct folder_lock *lock);

/* The same, but takes no lock if it would have to wait. */
struct folder_lock platform_try_lock_folder(const char *path);

/* Like mkdir(). */
int platform_create_folder(const char *path);

/* Follows links. */
const char *platform_inspect(const char *path, struct file_status *status);
const char *platform_inspect_open(int descriptor, struct file_status *status);

bool platform_is_link(const char *path);

/* Like realpath(): an absolute path from malloc, in which ".." goes up as spelled, or NULL. */
char *platform_full_path(const char *path);

/* Replaces `to`, if it exists, in one step. */
const char *platform_rename(const char *from, const char *to);

/* Renames a file or a folder only if `to` does not exist. Fails where the system cannot tell. */
bool platform_rename_to_new(const char *from, const char *to);

#endif
