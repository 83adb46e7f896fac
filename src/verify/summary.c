/* An outcome waits in its entry until all those before it are printed. */
#include "verify/summary.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/escape.h"
#include "support/progress.h"
#include "verify/compare/pictures.h"

struct summary_entry {
    bool is_known;
    struct outcome outcome;
};

static const char *const verdict_words[VERDICT_KIND_COUNT] = {
    [VERDICT_SAME] = "same",   [VERDICT_DIFFERS] = "differs",         [VERDICT_INVALID] = "invalid",
    [VERDICT_BLANK] = "blank", [VERDICT_UNSUPPORTED] = "unsupported",
};

bool summary_begin(struct summary *summary, const struct worklist *worklist,
                   const struct options *options, struct diagnostics *diagnostics)
{
    *summary = (struct summary){
        .worklist = worklist,
        .options = options,
        .diagnostics = diagnostics,
        .entries = calloc(worklist->jobs.count + 1, sizeof *summary->entries),
    };
    if (!summary->entries) {
        diagnose_out_of_memory(diagnostics, place_of_program());
        return false;
    }
    if (worklist->jobs.count > 0)
        progress_show(0, worklist->jobs.count);
    return true;
}

/* Escapes the line, and frees it. */
static void print_line(struct summary *summary, struct text *line)
{
    struct text escaped = {0};
    if (!line->out_of_memory)
        escape_for_terminal(&escaped, line->bytes);
    if (line->out_of_memory || escaped.out_of_memory)
        diagnose_out_of_memory(summary->diagnostics, place_of_program());
    else
        puts(escaped.bytes);
    text_free(&escaped);
    text_free(line);
}

static void print_outcome(struct summary *summary, const struct pipeline *pipeline,
                          const struct outcome *outcome)
{
    const struct verdict *verdict = &outcome->verdict;
    if (outcome->bad_input) {
        diagnose_error(summary->diagnostics, pipeline->place, "%s", verdict->detail);
        return;
    }
    summary->counts[verdict->kind]++;
    if (verdict->kind == VERDICT_SAME && summary->options->quiet)
        return;

    struct text line = {0};
    text_printf(&line, "%s %s", verdict_words[verdict->kind], pipeline->name);
    if (verdict->detail[0])
        text_printf(&line, ": %s", verdict->detail);
    if (outcome->picture_failure[0])
        text_printf(&line, "; no pictures: %s", outcome->picture_failure);
    else if (verdict->kind == VERDICT_DIFFERS)
        text_printf(&line, "; see %s/%s/" PICTURE_NAMES, summary->options->picture_folder,
                    pipeline->name);
    print_line(summary, &line);
}

void summary_add(struct summary *summary, size_t pipeline, const struct outcome *outcome,
                 const char *device_name)
{
    const struct worklist *worklist = summary->worklist;
    if (summary->added++ == 0)
        text_append_string(&summary->device_name, device_name);
    summary->entries[pipeline] = (struct summary_entry){true, *outcome};

    progress_hide();
    for (; summary->printed < worklist->jobs.count; summary->printed++) {
        const struct summary_entry *entry = &summary->entries[summary->printed];
        if (!entry->is_known)
            break;
        print_outcome(summary, &worklist->jobs.at[summary->printed].pipeline, &entry->outcome);
    }
    (void)fflush(stdout);
    if (summary->added < worklist->jobs.count)
        progress_show(summary->added, worklist->jobs.count);
}

void summary_print_totals(struct summary *summary)
{
    size_t total = 0;
    for (size_t kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        total += summary->counts[kind];

    struct text line = {0};
    text_printf(&line, "%zu pipeline%s", total, total == 1 ? "" : "s");
    if (summary->device_name.bytes)
        text_printf(&line, " on %s", summary->device_name.bytes);
    for (size_t kind = 0; kind < VERDICT_KIND_COUNT; kind++)
        text_printf(&line, "%s %zu %s", kind == 0 ? ":" : ",", summary->counts[kind],
                    verdict_words[kind]);
    print_line(summary, &line);
    if (fflush(stdout) != 0 || ferror(stdout))
        diagnose_error(summary->diagnostics, place_of_program(),
                       "cannot write the verdicts to standard output");
}

bool summary_passes(const struct summary *summary)
{
    const size_t *counts = summary->counts;
    size_t unchecked = counts[VERDICT_BLANK] + counts[VERDICT_UNSUPPORTED];
    return counts[VERDICT_DIFFERS] + counts[VERDICT_INVALID] == 0 &&
           !(summary->options->strict && unchecked > 0);
}

void summary_free(struct summary *summary)
{
    progress_hide();
    free(summary->entries);
    text_free(&summary->device_name);
    *summary = (struct summary){0};
}
