/* File descriptors instead of stdio: a batch handles thousands of small files, each in one piece.
 */
#include "cli/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/text.h"

static const char *read_exactly(int descriptor, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(descriptor, bytes + done, size - done);
        if (count < 0)
            return strerror(errno);
        if (count == 0)
            return "it shrank while it was read";
        done += (size_t)count;
    }
    return NULL;
}

static const char *read_open_file(int descriptor, struct file_contents *contents)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (S_ISDIR(status.st_mode))
        return "it is a folder, not a file";
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";

    size_t size = (size_t)status.st_size;
    char *bytes = malloc(size + 1);
    if (!bytes)
        return "out of memory";
    const char *failure = read_exactly(descriptor, bytes, size);
    if (failure) {
        free(bytes);
        return failure;
    }
    bytes[size] = '\0';
    *contents = (struct file_contents){.bytes = bytes, .size = size};
    return NULL;
}

const char *file_read(const char *path, struct file_contents *contents)
{
    /* Without O_NONBLOCK, opening a named pipe waits for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    const char *failure = read_open_file(descriptor, contents);
    close(descriptor);
    return failure;
}

static const char *write_exactly(int descriptor, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count < 0)
            return strerror(errno);
        done += (size_t)count;
    }
    return NULL;
}

static const char *write_in_place(const char *path, const void *bytes, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (descriptor < 0)
        return strerror(errno);
    const char *failure = write_exactly(descriptor, bytes, size);
    if (close(descriptor) != 0 && !failure)
        failure = strerror(errno);
    return failure;
}

bool file_holds(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    struct file_contents contents = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size != size ||
        file_read(path, &contents))
        return false;
    bool is_same = contents.size == size && (size == 0 || memcmp(contents.bytes, bytes, size) == 0);
    free(contents.bytes);
    return is_same;
}

const char *file_draft_write(struct file_draft *draft, const char *path, const void *bytes,
                             size_t size)
{
    struct text name = {0};
    text_printf(&name, "%s.%ld.tmp", path, (long)getpid());
    *draft = (struct file_draft){path, name.bytes};
    return name.out_of_memory ? "out of memory" : write_in_place(name.bytes, bytes, size);
}

const char *file_draft_commit(struct file_draft *draft)
{
    if (draft->temporary && rename(draft->temporary, draft->path) != 0)
        return strerror(errno);
    free(draft->temporary);
    draft->temporary = NULL;
    return NULL;
}

void file_draft_discard(struct file_draft *draft)
{
    if (draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
}

const char *file_replace(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_in_place(path, bytes, size);

    struct file_draft draft;
    const char *failure = file_draft_write(&draft, path, bytes, size);
    if (!failure)
        failure = file_draft_commit(&draft);
    file_draft_discard(&draft);
    return failure;
}

const char *file_create_folder(const char *path, bool *is_new)
{
    *is_new = mkdir(path, 0777) == 0;
    if (!*is_new && errno != EEXIST)
        return strerror(errno);
    return *is_new || file_is_folder(path) ? NULL : "a file has that name";
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void file_remove_folder(const char *path)
{
    rmdir(path);
}

const char *file_create_folders(const char *path)
{
    char *parent = strdup(path);
    if (!parent)
        return "out of memory";
    /* A parent that cannot be made shows in the last step. */
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
    return file_create_folder(path, &(bool){false});
}
