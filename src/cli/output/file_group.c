#include "cli/output/file_group.h"

#include "cli/base/file.h"

static bool check_written(const char *path, const char *failure, struct diagnostics *diagnostics)
{
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot write it: %s", failure);
    return !failure;
}

/* Why an existing file may not be replaced, or NULL. */
static const char *obstacle_at(const char *path, const struct file_set *input_files)
{
    if (file_is_folder(path))
        return "a folder has that name; move it away";
    if (file_set_contains(input_files, path))
        return "that would overwrite an input; choose another folder with -o";
    return NULL;
}

bool file_group_replace(const struct file_group *group, const struct file_set *input_files,
                        struct diagnostics *diagnostics)
{
    const struct group_file *files = group->files;
    struct file_draft drafts[MOST_GROUP_FILES] = {0};
    bool folder_is_new = false;
    bool is_sound = check_written(group->folder, file_create_folder(group->folder, &folder_is_new),
                                  diagnostics);
    for (size_t i = 0; is_sound && !folder_is_new && i < group->count; i++)
        is_sound =
            check_written(files[i].path, obstacle_at(files[i].path, input_files), diagnostics);
    for (size_t i = 0; is_sound && i < group->count; i++)
        if (folder_is_new || !file_holds(files[i].path, files[i].bytes, files[i].size))
            is_sound = check_written(
                files[i].path,
                file_draft_write(&drafts[i], files[i].path, files[i].bytes, files[i].size),
                diagnostics);
    for (size_t i = 0; is_sound && i < group->count; i++)
        is_sound = check_written(files[i].path, file_draft_commit(&drafts[i]), diagnostics);

    for (size_t i = 0; i < group->count; i++)
        file_draft_discard(&drafts[i]);
    if (!is_sound && folder_is_new)
        file_remove_folder(group->folder);
    return is_sound;
}
