/* The summary and the report cover the pipelines that were written. */
#include "cli/publish.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/facts.h"
#include "cli/file.h"
#include "cli/report.h"
#include "cli/summary.h"

static void print(FILE *stream, const struct text *text, struct diagnostics *diagnostics)
{
    if (text->out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    else if (text->length > 0 && (fputs(text->bytes, stream) == EOF || fflush(stream) == EOF))
        diagnose_error(diagnostics, place_of_program(), "cannot print: %s", strerror(errno));
}

void publish_summary(const struct batch *batch, const struct options *options,
                     struct diagnostics *diagnostics)
{
    struct text summary = {0};
    struct totals totals = {0};
    for (size_t i = 0; i < batch->job_count; i++) {
        const struct job *job = &batch->jobs[i];
        if (!job->written)
            continue;
        if (totals.pipeline_count > 0)
            text_append_string(&summary, "\n");
        text_append_text(&summary, &job->summary);
        totals.pipeline_count++;
        facts_add_figures(&totals.before, &job->before);
        facts_add_figures(&totals.after, &job->after);
    }
    if (totals.pipeline_count > 1) {
        text_append_string(&summary, "\n");
        summary_add_totals(&summary, &totals);
    }
    print(options_report_to_stdout(options) ? stderr : stdout, &summary, diagnostics);
    text_free(&summary);
}

/* Returns NULL on success, and else the cause as text. */
static const char *save_report(const char *path, const struct text *report,
                               const struct file_set *input_files)
{
    if (report->out_of_memory)
        return "out of memory";
    if (file_set_contains(input_files, path))
        return "that would overwrite an input; give --report another file";
    return file_replace(path, report->bytes, report->length);
}

void publish_report(const struct batch *batch, const struct options *options,
                    struct diagnostics *diagnostics)
{
    struct text report = {0};
    size_t entry_count = 0;
    report_begin(&report);
    for (size_t i = 0; i < batch->job_count; i++)
        if (batch->jobs[i].written)
            report_add_entry(&report, &batch->jobs[i].report_entry, entry_count++);
    report_end(&report);

    if (options_report_to_stdout(options)) {
        print(stdout, &report, diagnostics);
    } else {
        const char *failure = save_report(options->report_path, &report, &batch->input_files);
        if (failure)
            diagnose_error(diagnostics, place_of_file(options->report_path),
                           "cannot write the report: %s", failure);
    }
    text_free(&report);
}
