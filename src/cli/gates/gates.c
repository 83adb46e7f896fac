#include "cli/gates/gates.h"

#include <stdlib.h>

#include "cli/gates/baseline_entry.h"
#include "support/escape.h"
#include "support/print.h"

/* A manifest with a mistake may lack pipelines that the user did list. */
static bool are_complete(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->files[i].diagnostics.error_count > 0)
            return false;
    return true;
}

static bool load(const char *path, struct file_contents *contents, struct diagnostics *diagnostics)
{
    const char *failure = path ? file_read(path, contents) : NULL;
    if (failure)
        diagnose_error(diagnostics, place_of_file(path), "cannot read it: %s", failure);
    return path && !failure;
}

static void read_files(struct gates *gates, const struct job_index *jobs, bool has_every_job,
                       const struct options *options, struct diagnostics *diagnostics)
{
    struct file_contents contents;
    struct reader reader = {options->budget_path, &gates->storage, diagnostics};
    if (load(reader.path, &contents, diagnostics)) {
        budget_read(&reader, &contents, jobs, has_every_job);
        free(contents.bytes);
    }
    reader.path = options->baseline_path;
    if (load(reader.path, &contents, diagnostics)) {
        gates->baseline_file = contents;
        gates->missing.keeps_entries = !has_every_job;
        baseline_read(&reader, &contents, jobs, &gates->missing);
    }
}

bool gates_read(struct gates *gates, struct batch *batch, const struct inputs *inputs,
                const struct options *options, struct diagnostics *diagnostics)
{
    *gates = (struct gates){0};
    if (!options_have_gates(options))
        return true;
    gates->each = storage_array(&gates->storage, batch->job_count, sizeof *gates->each);
    struct job_index jobs = job_index_of(batch, &gates->storage);
    if (!gates->storage.out_of_memory) {
        gates->count = batch->job_count;
        for (size_t i = 0; i < gates->count; i++)
            batch->jobs[i].gate = &gates->each[i];
        read_files(gates, &jobs, are_complete(inputs), options, diagnostics);
    }
    if (gates->storage.out_of_memory)
        diagnose_out_of_memory(diagnostics, place_of_program());
    return diagnostics->error_count == 0;
}

void gates_check(struct job *job, const spvlto_pipeline *optimized)
{
    struct gate *gate = job->gate;
    size_t earlier_length = job->diagnostics.text.length;
    budget_check(gate->limits, job->pipeline->name, optimized, &job->diagnostics);
    job->budget_message_length = job->diagnostics.text.length - earlier_length;
    if (gate->baseline)
        baseline_compare(&gate->growth, gate->baseline, job->pipeline->name, optimized);
}

void gates_list_last_good(struct text *list, const struct gates *gates, const struct batch *batch)
{
    text_append_text(list, &gates->missing.entries);
    for (size_t i = 0; i < gates->count; i++)
        if (!batch->jobs[i].succeeded && gates->each[i].baseline)
            baseline_entry_copy(list, gates->each[i].baseline_text);
}

void gates_publish(const struct gates *gates, const struct batch *batch,
                   const struct options *options, struct diagnostics *diagnostics)
{
    if (!options->baseline_path || !options_have_gates(options))
        return;
    struct name_list added = {0};
    struct name_list failed = {0};
    struct text growth = {0};
    for (const struct job *job = batch->jobs; job != batch->jobs + batch->job_count; job++) {
        text_append_text(&growth, &job->gate->growth);
        if (!job->succeeded)
            name_list_add(&failed, job->pipeline->name);
        else if (!job->gate->baseline)
            name_list_add(&added, job->pipeline->name);
    }

    struct text text = {0};
    text_append_string(&text, options->quiet ? "" : "\n");
    text_append_string(&text, growth.length > 0 ? "What grew since " : "Nothing grew since ");
    escape_for_terminal(&text, options->baseline_path);
    text_append_string(&text, "\n");
    text_append_text(&text, &growth);
    name_list_describe(&text, &added, "new");
    name_list_describe(&text, &gates->missing.names, "missing");
    name_list_describe(&text, &failed, "failed, and not compared");
    print_text(options_summary_stream(options), &text, diagnostics);
    text_free(&text);
    text_free(&growth);
    name_list_free(&added);
    name_list_free(&failed);
}

void gates_free(struct gates *gates)
{
    for (size_t i = 0; i < gates->count; i++)
        text_free(&gates->each[i].growth);
    name_list_free(&gates->missing.names);
    text_free(&gates->missing.entries);
    free(gates->baseline_file.bytes);
    storage_free(&gates->storage);
}
