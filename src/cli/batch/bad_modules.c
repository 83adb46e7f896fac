#include "cli/batch/bad_modules.h"

#include <stdlib.h>
#include <string.h>

#include "manifest/module_file.h"
#include "support/digest_sort.h"
#include "support/path.h"

enum {
    MOST_NAMED_PIPELINES = 3
};

/* A missing file has no identity on disk, so "sky/../a.spv" and "sea/../a.spv" are matched by their
 * text. This walks backward, and skips the folder that each ".." leaves. */
static struct digest key_of_path(const char *path)
{
    struct digest key = {0};
    size_t folders_to_skip = 0;
    for (size_t end = strlen(path), start = end; end > 0; end = start -= start > 0) {
        while (start > 0 && !path_is_separator(path[start - 1]))
            start--;
        bool is_dots = strspn(path + start, ".") == end - start;
        if (is_dots && end - start <= strlen(".."))
            folders_to_skip += end - start == strlen("..");
        else if (folders_to_skip > 0)
            folders_to_skip--;
        else
            digest_add_digest(&key, digest_of(path + start, end - start));
    }
    digest_add_number(&key, folders_to_skip);
    digest_add_number(&key, path_is_separator(path[0]));
    return key;
}

/* Reads the file again, to get the error message for it. */
static void refuse(const struct job_stage *job_stage)
{
    struct file_contents contents;
    if (module_file_read(job_stage->stage->module, job_stage->stage->place, &contents,
                         &job_stage->job->diagnostics))
        free(contents.bytes);
}

static struct job *job_of(struct digest_entry user)
{
    return ((const struct job_stage *)user.item)->job;
}

/* `users` are the stages that name one bad file, in the order of their jobs. */
static void refuse_and_print(const struct digest_entry *users, size_t count)
{
    struct job *first = job_of(users[0]);
    size_t earlier_errors = first->diagnostics.error_count;
    refuse(users[0].item);
    if (first->diagnostics.error_count == earlier_errors || !first->pipeline->from_manifest)
        return;

    struct text others = {0};
    size_t job_count = 1;
    for (size_t i = 1; i < count; i++)
        if (job_of(users[i]) != job_of(users[i - 1]) && ++job_count <= MOST_NAMED_PIPELINES)
            text_printf(&others, ", \"%s\"", job_of(users[i])->pipeline->name);
    if (others.out_of_memory)
        diagnose_out_of_memory(&first->diagnostics, first->pipeline->place);
    else if (job_count == 1)
        diagnose_note(&first->diagnostics, first->pipeline->place,
                      "in pipeline \"%s\", which was not written", first->pipeline->name);
    else
        diagnose_note(&first->diagnostics, first->pipeline->place,
                      "in %zu pipelines, which were not written: \"%s\"%s%s", job_count,
                      first->pipeline->name, others.bytes,
                      job_count > MOST_NAMED_PIPELINES ? ", ..." : "");
    text_free(&others);
}

bool bad_modules_refuse(struct batch *batch, const struct options *options)
{
    struct digest_entry *users =
        storage_array(&batch->storage, batch->job_stage_count, sizeof *users);
    if (!users)
        return false;
    size_t count = 0;
    for (struct job_stage *job_stage = batch->job_stages;
         job_stage != batch->job_stages + batch->job_stage_count; job_stage++)
        if (!job_stage->source->is_valid && !job_outputs_are_known(job_stage->job, options))
            users[count++] =
                (struct digest_entry){key_of_path(job_stage->stage->module), job_stage};
    digest_sort(users, count);

    for (size_t i = 1; i < count; i++) {
        if (digest_compare(users[i - 1].key, users[i].key) == 0 &&
            job_of(users[i - 1]) != job_of(users[i])) {
            refuse(users[i].item);
            diagnostics_mute(&job_of(users[i])->diagnostics);
        }
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = digest_group_end(users, count, first);
        refuse_and_print(users + first, end - first);
    }
    return true;
}
