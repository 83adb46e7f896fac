#include "cli/report/why.h"

#include <stdlib.h>

#include "cli/batch/runner.h"
#include "cli/report/why_words.h"
#include "support/escape.h"
#include "support/print.h"

enum {
    MOST_LISTED_OUTPUTS = 40
};

struct answer {
    struct text chains;
    struct text outputs; /* those that the stage has, each ended by a NUL */
};

struct inquiry {
    const struct batch *batch;
    bool has_colour;
    struct answer *answers; /* by job */
};

static void write_answer(const struct inquiry *inquiry, const struct job *job,
                         const spvlto_pipeline *result)
{
    struct answer *answer = &inquiry->answers[job - inquiry->batch->jobs];
    if (!result) {
        /* The same stages have just been optimized. */
        answer->chains.out_of_memory = true;
        return;
    }
    const spvlto_explanation *explanation = spvlto_pipeline_explanation(result);
    struct pen pen = {&answer->chains, inquiry->has_colour};
    if (explanation->chain_count > 0) {
        colour_set(pen, COLOUR_BOLD);
        escape_for_terminal(pen.text, job->pipeline->name);
        colour_set(pen, COLOUR_NONE);
        text_append_string(pen.text, "\n");
    }
    for (size_t i = 0; i < explanation->chain_count; i++)
        why_add_chain(pen, &explanation->chains[i]);
    for (size_t i = 0; i < explanation->output_count; i++) {
        why_add_subject(&answer->outputs, &explanation->outputs[i]);
        text_append(&answer->outputs, "", 1);
    }
}

static void receive(void *context, struct job *job, const spvlto_pipeline *result)
{
    for (; job; job = job->next_duplicate)
        if (job->succeeded)
            write_answer(context, job, result);
}

static void refuse_question(const struct inquiry *inquiry, const struct question *question,
                            struct diagnostics *diagnostics)
{
    const char *listed[MOST_LISTED_OUTPUTS + 1];
    size_t count = 0;
    struct text list = {0};
    for (size_t i = 0; i < inquiry->batch->job_count; i++) {
        const struct text *outputs = &inquiry->answers[i].outputs;
        for (size_t at = 0; at < outputs->length && count <= MOST_LISTED_OUTPUTS;
             at += strlen(outputs->bytes + at) + 1) {
            size_t known = 0;
            while (known < count && strcmp(listed[known], outputs->bytes + at) != 0)
                known++;
            if (known == count)
                listed[count++] = outputs->bytes + at;
        }
    }
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s%s", i > 0 ? ", " : "", i < MOST_LISTED_OUTPUTS ? listed[i] : "...");
    if (list.length > 0)
        diagnose_error(diagnostics, place_of_program(),
                       "--why: no %s stage has the output \"%s\"; there are: %s",
                       stage_word(question->stage), question->spelling, list.bytes);
    else
        diagnose_error(diagnostics, place_of_program(),
                       "--why: no pipeline has a %s stage with outputs",
                       stage_word(question->stage));
    text_free(&list);
}

static void print_answers(const struct inquiry *inquiry, const struct options *options,
                          struct diagnostics *diagnostics)
{
    struct text all = {0};
    bool any_succeeded = false;
    for (size_t i = 0; i < inquiry->batch->job_count; i++) {
        const struct text *chains = &inquiry->answers[i].chains;
        if (chains->length > 0 && (all.length > 0 || !options->quiet))
            text_append_string(&all, "\n");
        text_append_text(&all, chains);
        any_succeeded |= inquiry->batch->jobs[i].succeeded;
    }
    if (all.length > 0 || all.out_of_memory)
        print_text(options_summary_stream(options), &all, diagnostics);
    else if (any_succeeded)
        refuse_question(inquiry, &options->why, diagnostics);
    text_free(&all);
}

void why_answer(const struct batch *batch, const struct options *options,
                struct diagnostics *diagnostics)
{
    struct inquiry inquiry = {batch, options->has_colour,
                              calloc(batch->job_count + 1, sizeof *inquiry.answers)};
    struct run run = {options, .explains = true, .receive = receive, &inquiry};
    if (inquiry.answers && run_jobs(&run, batch->distinct_jobs, batch->distinct_count))
        print_answers(&inquiry, options, diagnostics);
    else
        diagnose_out_of_memory(diagnostics, place_of_program());
    for (size_t i = 0; inquiry.answers && i < batch->job_count; i++) {
        text_free(&inquiry.answers[i].chains);
        text_free(&inquiry.answers[i].outputs);
    }
    free(inquiry.answers);
}
