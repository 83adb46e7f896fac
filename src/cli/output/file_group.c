#include "cli/output/file_group.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/path.h"

/* One file that changes, and which steps of its replacement are done. */
struct change {
    const struct group_file *file;
    const char *draft, *aside;
    bool has_draft, is_aside, is_placed;
};

/* Returns why the file that is there may not be replaced, or NULL. */
static const char *compare_with_existing(struct group_file *file,
                                         const struct file_set *input_files)
{
    struct file_status status;
    file->exists = !platform_inspect(file->path, &status);
    if (!file->exists)
        return NULL;
    if (status.is_folder)
        return "a folder has that name; move it away";
    if (file_set_contains_known(input_files, status.identity))
        return "that would overwrite an input; choose another folder with -o";
    file->is_unchanged = status.is_regular && status.size == file->size &&
                         file_holds(file->path, file->bytes, file->size);
    return NULL;
}

static const struct group_file *index_of(const struct file_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->files[i].is_index)
            return &group->files[i];
    return NULL;
}

bool file_group_open(struct file_group *group, const struct file_set *input_files,
                     struct diagnostics *diagnostics)
{
    if (!check_written(group->folder, file_create_folder(group->folder, &group->folder_is_new),
                       diagnostics))
        return false;
    group->lock = platform_lock_folder(group->folder);
    /* Another run may have got the lock first, and filled the new folder. */
    const struct group_file *index = index_of(group);
    group->folder_is_new = group->folder_is_new && index && !file_exists(index->path);

    bool is_valid = true;
    for (size_t i = 0; is_valid && !group->folder_is_new && i < group->count; i++)
        is_valid = check_written(group->files[i].path,
                                 compare_with_existing(&group->files[i], input_files), diagnostics);
    return is_valid;
}

void file_group_add(struct file_group *group, struct group_file file, struct storage *storage)
{
    if (group->count == group->capacity) {
        size_t capacity = 2 * group->capacity + 4;
        struct group_file *files = storage_array(storage, capacity, sizeof *files);
        if (!files)
            return;
        if (group->count)
            memcpy(files, group->files, group->count * sizeof *files);
        group->files = files;
        group->capacity = capacity;
    }
    group->files[group->count++] = file;
}

/* The index file comes last. If several other files change, it is listed even when unchanged. */
static size_t list_changes(const struct file_group *group, struct change *changes,
                           struct storage *storage)
{
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++)
        if (!group->files[i].is_unchanged && !group->files[i].is_index)
            changes[count++].file = &group->files[i];
    const struct group_file *index = index_of(group);
    if (index && (!index->is_unchanged || count > 1))
        changes[count++].file = index;

    for (size_t i = 0; i < count; i++) {
        const char *path = changes[i].file->path;
        changes[i].draft = storage_splice(storage, path, strlen(path), DRAFT_SUFFIX);
        changes[i].aside = storage_splice(storage, path, strlen(path), SET_ASIDE_SUFFIX);
    }
    return count;
}

static const char *write_draft(struct change *change)
{
    const struct group_file *file = change->file;
    change->has_draft = file->bytes && !file->is_unchanged;
    return change->has_draft ? file_create(change->draft, file->bytes, file->size) : NULL;
}

static const char *set_aside(struct change *change)
{
    if (!change->file->exists)
        return NULL;
    const char *failure = platform_rename(change->file->path, change->aside);
    change->is_aside = !failure;
    return failure;
}

static const char *put_back(struct change *change)
{
    const char *failure = platform_rename(change->aside, change->file->path);
    change->is_aside = failure != NULL;
    return failure;
}

static const char *place(struct change *change)
{
    if (!change->has_draft)
        return change->file->is_unchanged ? put_back(change) : NULL;
    const char *failure = platform_rename(change->draft, change->file->path);
    change->is_placed = !failure;
    return failure;
}

static bool take_step(const char *step(struct change *), struct change *change,
                      struct diagnostics *diagnostics)
{
    return check_written(change->file->path, step(change), diagnostics);
}

static bool apply(struct change *changes, size_t count, struct diagnostics *diagnostics)
{
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < count; i++)
        is_valid = take_step(write_draft, &changes[i], diagnostics);
    bool takes_one_rename = count == 1 && changes[0].has_draft;
    for (size_t i = count; is_valid && !takes_one_rename && i-- > 0;)
        is_valid = take_step(set_aside, &changes[i], diagnostics);
    for (size_t i = 0; is_valid && i < count; i++)
        is_valid = take_step(place, &changes[i], diagnostics);
    return is_valid;
}

/*
 * Stops at the first old file that cannot be put back, so that an incomplete group has no index
 * file.
 */
static void undo(struct change *changes, size_t count, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < count; i++)
        if (changes[i].has_draft)
            file_remove(changes[i].is_placed ? changes[i].file->path : changes[i].draft);
    for (size_t i = 0; i < count; i++) {
        const char *failure = changes[i].is_aside ? put_back(&changes[i]) : NULL;
        if (failure) {
            diagnose_error(diagnostics, place_of_file(changes[i].file->path),
                           "cannot put the earlier file back: %s; run spvlto again", failure);
            return;
        }
    }
}

bool file_group_replace(const struct file_group *group, struct diagnostics *diagnostics)
{
    struct storage storage = {0};
    struct change *changes = storage_array(&storage, group->count, sizeof *changes);
    size_t count = changes ? list_changes(group, changes, &storage) : 0;
    bool is_valid =
        check_written(group->folder, storage.out_of_memory ? "out of memory" : NULL, diagnostics) &&
        apply(changes, count, diagnostics);
    if (!is_valid)
        undo(changes, count, diagnostics);
    for (size_t i = 0; is_valid && i < count; i++)
        if (changes[i].is_aside)
            file_remove(changes[i].aside);
    if (!is_valid && group->folder_is_new)
        file_remove_folder(group->folder);
    storage_free(&storage);
    return is_valid;
}

static bool is_temporary(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return suffix && (strcmp(suffix, DRAFT_SUFFIX) == 0 || strcmp(suffix, SET_ASIDE_SUFFIX) == 0);
}

void file_group_clear_leftovers(const struct file_group *group)
{
    DIR *folder = group->folder_is_new ? NULL : opendir(group->folder);
    if (!folder)
        return;
    struct storage storage = {0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *path =
            is_temporary(entry->d_name) ? path_join(&storage, group->folder, entry->d_name) : NULL;
        if (path)
            file_remove(path);
    }
    storage_free(&storage);
    closedir(folder);
}

void file_group_close(struct file_group *group)
{
    platform_unlock_folder(&group->lock);
}
