/* The summary covers the pipelines that were written. */
#include "cli/output/publish.h"

#include <string.h>
#include <strings.h>

#include "cli/output/file_kind.h"
#include "cli/report/overview.h"
#include "cli/report/page.h"
#include "support/file.h"
#include "support/path.h"
#include "support/print.h"

void publish_summary(const struct batch *batch, const struct options *options,
                     struct diagnostics *diagnostics)
{
    struct text summary = {0};
    for (size_t i = 0; i < batch->job_count; i++) {
        text_append_text(&summary, &batch->jobs[i].summary);
        if (batch->jobs[i].summary.length > 0 && batch->job_count > 1)
            text_append_string(&summary, "\n");
    }
    if (batch->job_count > 1)
        overview_add((struct pen){&summary, options->has_colour}, batch);
    print_text(options_summary_stream(options), &summary, diagnostics);
    text_free(&summary);
}

/*
 * A batch may have very many outputs, so only those with the same base name are looked up on disk.
 */
static bool belongs_to_a_pipeline(const struct batch *batch, const char *path)
{
    const char *name = path_base_name(path);
    for (const struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++) {
        for (size_t at = 0; at < job->paths.length; at += strlen(job->paths.bytes + at) + 1) {
            const char *output = job->paths.bytes + at;
            if (strcasecmp(path_base_name(output), name) == 0 && file_is_same(output, path))
                return true;
        }
    }
    return false;
}

static bool is_up_to_date(const char *path, const struct text *text)
{
    struct file_status status;
    return !platform_inspect(path, &status) && status.is_regular && status.size == text->length &&
           file_holds(path, text->bytes, text->length);
}

/*
 * `what` names the file in messages, such as "report". A file that already holds the text is left
 * alone, except for the stamp.
 */
static void save(const struct batch *batch, const char *what, file_kind *kind, const char *path,
                 const struct text *text, struct diagnostics *diagnostics)
{
    const char *failure = NULL;
    FILE *stream = file_linked_stream(path);
    if (text->out_of_memory)
        failure = "out of memory";
    else if (stream)
        print_text(stream, text, diagnostics);
    else if (file_set_contains(&batch->input_files, path))
        failure = "that would overwrite an input; name another file";
    else if (belongs_to_a_pipeline(batch, path))
        failure = "that would overwrite a pipeline's output; name another file";
    else if (kind != file_is_stamp && is_up_to_date(path, text))
        file_remove_draft(path);
    else if (!file_kind_may_replace(kind, path))
        failure = "that would overwrite a file of another kind; name another file, or remove it";
    else
        failure = file_replace(path, text->bytes, text->length);
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot write the %s: %s", what, failure);
}

void publish_depfile(const struct batch *batch, const char *path, const struct text *text,
                     struct diagnostics *diagnostics)
{
    save(batch, "depfile", file_is_depfile, path, text, diagnostics);
}

void publish_stamp(const struct batch *batch, const char *path, struct diagnostics *diagnostics)
{
    save(batch, "stamp", file_is_stamp, path, &(struct text){0}, diagnostics);
}

static void publish_page(const struct batch *batch, const char *path, const struct text *report,
                         struct diagnostics *diagnostics)
{
    struct text page = {0};
    page_write(&page, report);
    save(batch, "report", file_is_page, path, &page, diagnostics);
    text_free(&page);
}

void publish_reports(const struct batch *batch, const struct text *report,
                     const struct options *options, struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < options->report_count; i++) {
        const char *path = options->report_paths[i];
        if (is_standard_output(path))
            print_text(stdout, report, diagnostics);
        else if (page_is_named_by(path))
            publish_page(batch, path, report, diagnostics);
        else
            save(batch, "report", file_is_json_report, path, report, diagnostics);
    }
}
