#include "cli/output/staging.h"

#include <dirent.h>
#include <string.h>

#include "manifest/pipeline_name.h"
#include "support/file.h"
#include "support/path.h"

/* Passes over "." and "..". NULL at the end. */
static const char *next_name(DIR *listing)
{
    const struct dirent *entry = readdir(listing);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        entry = readdir(listing);
    return entry ? entry->d_name : NULL;
}

static bool is_empty(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool has_nothing = !next_name(listing);
    closedir(listing);
    return has_nothing;
}

typedef void entry_remover(const struct staging *staging, const char *path);

/* Removes a folder, after calling `remove_entry` on all that it holds. Follows no link. */
static void remove_folder(const struct staging *staging, const char *folder,
                          entry_remover *remove_entry)
{
    DIR *listing = platform_is_link(folder) ? NULL : opendir(folder);
    if (!listing)
        return;
    for (const char *name = next_name(listing); name; name = next_name(listing)) {
        struct storage storage = {0};
        const char *path = path_join(&storage, folder, name);
        if (path)
            remove_entry(staging, path);
        storage_free(&storage);
    }
    closedir(listing);
    file_remove_folder(folder);
}

static void remove_unless_input(const struct staging *staging, const char *path)
{
    if (!file_set_contains(staging->input_files, path))
        file_remove(path);
}

static void remove_staged_group(const struct staging *staging, const char *folder)
{
    remove_folder(staging, folder, remove_unless_input);
}

static void clear_leftovers(const struct staging *staging)
{
    struct folder_lock lock = platform_try_lock_folder(staging->folder);
    if (lock.is_held)
        remove_folder(staging, staging->folder, remove_staged_group);
    platform_unlock_folder(&lock);
}

void staging_open(struct staging *staging, const char *output_folder,
                  const struct file_set *input_files)
{
    staging->input_files = input_files;
    staging->folder = path_join(&staging->storage, output_folder, STAGING_FOLDER);
    if (!staging->folder)
        return;
    clear_leftovers(staging);
    if (!is_empty(output_folder) || platform_create_folder(staging->folder) != 0)
        return;
    staging->lock = platform_try_lock_folder(staging->folder);
    staging->is_usable = staging->lock.is_held;
    if (!staging->lock.is_held)
        file_remove_folder(staging->folder);
}

static bool create_file(const struct group_file *file, const char *folder, struct storage *storage)
{
    const char *path = path_join(storage, folder, path_base_name(file->path));
    return path && !file_create(path, file->bytes, file->size);
}

/* The index file comes last, so that even a staged folder has it only beside all the others. */
static bool fill(const char *folder, const struct file_group *group, struct storage *storage)
{
    const struct group_file *index = NULL;
    for (size_t i = 0; i < group->count; i++) {
        if (group->files[i].is_index)
            index = &group->files[i];
        else if (!create_file(&group->files[i], folder, storage))
            return false;
    }
    return !index || create_file(index, folder, storage);
}

bool staging_create_group(struct staging *staging, const struct file_group *group)
{
    if (!staging->is_usable)
        return false;
    struct storage storage = {0};
    const char *staged = path_join(&storage, staging->folder, path_base_name(group->folder));
    bool is_made = staged && platform_create_folder(staged) == 0;
    bool is_placed =
        is_made && fill(staged, group, &storage) && platform_rename_to_new(staged, group->folder);
    if (is_made && !is_placed)
        remove_staged_group(staging, staged);
    /* The cause, such as a file system without that rename, is likely to last. */
    if (!is_placed)
        staging->is_usable = false;
    storage_free(&storage);
    return is_placed;
}

void staging_close(struct staging *staging)
{
    if (staging->lock.is_held)
        file_remove_folder(staging->folder);
    platform_unlock_folder(&staging->lock);
    storage_free(&staging->storage);
}
