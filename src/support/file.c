/* File descriptors, not stdio: a batch handles thousands of small files, each in one piece. */
#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "support/path.h"
#include "support/platform.h"
#include "support/text.h"

#define IS_A_FOLDER "it is a folder, not a file"

enum {
    MOST_REPLACE_ATTEMPTS = 16
};

/* Windows counts the bytes of one read or write in an int. */
static unsigned next_piece(size_t remaining)
{
    return remaining < INT_MAX ? (unsigned)remaining : INT_MAX;
}

static const char *read_exactly(int descriptor, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(descriptor, bytes + done, next_piece(size - done));
        if (count < 0)
            return strerror(errno);
        if (count == 0)
            return "it shrank while it was read";
        done += (size_t)count;
    }
    return NULL;
}

static const char *read_open_file(int descriptor, bool is_input, struct file_contents *contents)
{
    struct file_status status;
    const char *failure = platform_inspect_open(descriptor, &status);
    if (failure)
        return failure;
    if (status.is_folder)
        return IS_A_FOLDER;
    if (!status.is_regular)
        return "it is not a regular file";
    if (is_input && status.size > MAX_INPUT_BYTES)
        return INPUT_TOO_LARGE;

    size_t size = (size_t)status.size;
    char *bytes = malloc(size + 1);
    if (!bytes)
        return "out of memory";
    failure = read_exactly(descriptor, bytes, size);
    if (failure) {
        free(bytes);
        return failure;
    }
    bytes[size] = '\0';
    *contents = (struct file_contents){bytes, size, status.identity};
    return NULL;
}

/* Windows denies access to a folder, without saying that it is one. */
static const char *why_not_opened(const char *path)
{
    int cause = errno;
    return cause == EACCES && file_is_folder(path) ? IS_A_FOLDER : strerror(cause);
}

static const char *read_file(const char *path, bool is_input, struct file_contents *contents)
{
    int descriptor = platform_open_to_read(path);
    if (descriptor < 0)
        return why_not_opened(path);
    const char *failure = read_open_file(descriptor, is_input, contents);
    close(descriptor);
    return failure;
}

const char *file_read(const char *path, struct file_contents *contents)
{
    return read_file(path, false, contents);
}

const char *file_read_input(const char *path, struct file_contents *contents)
{
    return read_file(path, true, contents);
}

const char *file_text(const struct file_contents *contents)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const char *text = contents->bytes;
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

static const char *write_exactly(int descriptor, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, bytes + done, next_piece(size - done));
        if (count < 0)
            return strerror(errno);
        done += (size_t)count;
    }
    return NULL;
}

/* `descriptor` is the result of opening `path`. */
static const char *write_and_close(int descriptor, const char *path, const void *bytes, size_t size)
{
    if (descriptor < 0)
        return why_not_opened(path);
    const char *failure = write_exactly(descriptor, bytes, size);
    if (close(descriptor) != 0 && !failure)
        failure = strerror(errno);
    return failure;
}

bool file_holds(const char *path, const void *bytes, size_t size)
{
    struct file_contents contents = {0};
    if (file_read(path, &contents))
        return false;
    bool is_same = contents.size == size && (size == 0 || memcmp(contents.bytes, bytes, size) == 0);
    free(contents.bytes);
    return is_same;
}

const char *file_create(const char *path, const void *bytes, size_t size)
{
    int descriptor = platform_open_new(path);
    if (descriptor < 0 && errno == EEXIST) {
        file_remove(path);
        descriptor = platform_open_new(path);
    }
    return write_and_close(descriptor, path, bytes, size);
}

/*
 * Two runs that write the same file at once use the same draft name. A run whose draft is taken by
 * the other tries again.
 */
static const char *replace_by_draft(const char *path, const char *draft, const void *bytes,
                                    size_t size)
{
    const char *failure = NULL;
    for (int attempt = 0; attempt < MOST_REPLACE_ATTEMPTS; attempt++) {
        failure = file_create(draft, bytes, size);
        if (!failure)
            failure = platform_rename(draft, path);
        if (!failure)
            return NULL;
    }
    file_remove(draft);
    return failure;
}

const char *file_replace(const char *path, const void *bytes, size_t size)
{
    struct file_status status;
    if (platform_is_link(path) || (!platform_inspect(path, &status) && !status.is_regular))
        return write_and_close(platform_open_to_write(path), path, bytes, size);

    struct text draft = {0};
    text_printf(&draft, "%s" DRAFT_SUFFIX, path);
    const char *failure =
        draft.out_of_memory ? "out of memory" : replace_by_draft(path, draft.bytes, bytes, size);
    text_free(&draft);
    return failure;
}

void file_remove_draft(const char *path)
{
    struct text draft = {0};
    text_printf(&draft, "%s" DRAFT_SUFFIX, path);
    if (!draft.out_of_memory)
        file_remove(draft.bytes);
    text_free(&draft);
}

static bool are_one_file(const struct file_status *one, const struct file_status *other)
{
    return one->identity.device == other->identity.device &&
           one->identity.number == other->identity.number;
}

static bool is_stream(const struct file_status *file, FILE *stream)
{
    struct file_status status;
    return !platform_inspect_open(fileno(stream), &status) && are_one_file(file, &status);
}

FILE *file_linked_stream(const char *path)
{
    struct file_status status;
    if (!platform_is_link(path) || platform_inspect(path, &status))
        return NULL;
    if (is_stream(&status, stdout))
        return stdout;
    return is_stream(&status, stderr) ? stderr : NULL;
}

const char *file_create_folder(const char *path, bool *is_new)
{
    *is_new = platform_create_folder(path) == 0;
    int cause = errno; /* for the root of a drive, it is not EEXIST */
    if (*is_new || file_is_folder(path))
        return NULL;
    return cause == EEXIST ? "a file has that name" : strerror(cause);
}

bool file_is_same(const char *path, const char *other_path)
{
    struct file_status one;
    struct file_status other;
    return !platform_inspect(path, &one) && !platform_inspect(other_path, &other) &&
           are_one_file(&one, &other);
}

/* Compares the two paths from their ends, name by name, until one of the remaining paths exists. */
static bool would_be_same(struct storage *storage, const char *path, const char *other)
{
    while (path && other && !file_exists(path) && !file_exists(other)) {
        const char *name = path_base_name(path);
        const char *other_name = path_base_name(other);
        if (strcmp(path, other) == 0)
            return true;
        if (strcmp(name, ".") == 0 && name != path) {
            path = path_folder(storage, path);
        } else if (strcmp(other_name, ".") == 0 && other_name != other) {
            other = path_folder(storage, other);
        } else if (name[0] && (PLATFORM_IS_WINDOWS ? strcasecmp : strcmp)(name, other_name) == 0) {
            path = path_folder(storage, path);
            other = path_folder(storage, other);
        } else {
            return false;
        }
    }
    return path && other && file_is_same(path, other);
}

bool file_is_same_target(const char *path, const char *other_path)
{
    struct file_status status;
    if ((!platform_inspect(path, &status) && !status.is_regular) || file_linked_stream(path))
        return false;
    struct storage storage = {0};
    bool is_same = would_be_same(&storage, path, other_path);
    storage_free(&storage);
    return is_same;
}

bool file_exists(const char *path)
{
    return !platform_inspect(path, &(struct file_status){0});
}

void file_remove(const char *path)
{
    unlink(path);
}

bool file_is_folder(const char *path)
{
    struct file_status status;
    return !platform_inspect(path, &status) && status.is_folder;
}

void file_remove_folder(const char *path)
{
    rmdir(path);
}

const char *file_create_folders(const char *path)
{
    if (!file_create_folder(path, &(bool){false}))
        return NULL;
    char *parent = strdup(path);
    if (!parent)
        return "out of memory";
    /* If a parent cannot be made, making the folder itself fails too, and that is reported. */
    for (size_t i = 0; path[i]; i++) {
        if (!path_is_separator(path[i]))
            continue;
        parent[i] = '\0';
        platform_create_folder(parent);
        parent[i] = path[i];
    }
    free(parent);
    return file_create_folder(path, &(bool){false});
}
