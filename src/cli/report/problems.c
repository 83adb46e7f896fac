#include "cli/report/problems.h"

#include <string.h>

#include "cli/report/report.h"
#include "support/json/json_text.h"

/* In the report's order. */
enum problem_kind {
    PROBLEM_FAILURE,
    PROBLEM_BUDGET,
    PROBLEM_WARNING
};

/* Its messages are the lines of `text` from `start` to `end`. */
struct problem {
    enum problem_kind kind;
    const char *pipeline; /* or NULL */
    const struct text *text;
    size_t start, end;
};

static void add_messages(struct text *entry, struct problem problem)
{
    json_text_open(entry, "messages", '[');
    for (size_t at = problem.start; at < problem.end;) {
        struct text line = {0};
        size_t length = strcspn(problem.text->bytes + at, "\n");
        text_append(&line, problem.text->bytes + at, length);
        json_text_string(entry, NULL, line.bytes);
        entry->out_of_memory |= line.out_of_memory;
        text_free(&line);
        at += length + 1;
    }
    json_text_close(entry, ']');
}

static void add_problem(struct text *report, struct problem problem)
{
    static const char *const words[] = {"failure", "budget", "warning"};
    struct text entry = {.out_of_memory = problem.text->out_of_memory};
    json_text_open(&entry, NULL, '{');
    json_text_string(&entry, "kind", words[problem.kind]);
    if (problem.pipeline)
        json_text_string(&entry, "pipeline", problem.pipeline);
    add_messages(&entry, problem);
    json_text_close(&entry, '}');
    report_add_element(report, &entry);
    text_free(&entry);
}

static void add_unnamed(struct text *report, enum problem_kind kind, const struct diagnostics *list)
{
    if (list->text.length > 0 && kind == (list->error_count ? PROBLEM_FAILURE : PROBLEM_WARNING))
        add_problem(report, (struct problem){kind, .text = &list->text, .end = list->text.length});
}

static void add_job(struct text *report, enum problem_kind kind, const struct job *job)
{
    const struct text *text = &job->diagnostics.text;
    struct problem problem = {kind, job->pipeline->name, text, .end = text->length};
    if (kind == PROBLEM_BUDGET)
        problem.start = text->length - job->budget_message_length;
    if (kind == PROBLEM_WARNING)
        problem.end -= job->budget_message_length;
    if (kind == PROBLEM_FAILURE ? !job->succeeded : job->succeeded && problem.start < problem.end)
        add_problem(report, problem);
}

void problems_add(struct text *report, const struct batch *batch, const struct inputs *inputs,
                  const struct diagnostics *general)
{
    for (enum problem_kind kind = PROBLEM_FAILURE; kind <= PROBLEM_WARNING; kind++) {
        add_unnamed(report, kind, general);
        for (size_t i = 0; i < inputs->count; i++)
            add_unnamed(report, kind, &inputs->files[i].diagnostics);
        for (size_t i = 0; i < batch->job_count; i++)
            add_job(report, kind, &batch->jobs[i]);
    }
}
