#include "cli/report/overview.h"

#include "cli/report/facts.h"
#include "cli/report/module_counts.h"
#include "support/escape.h"

enum {
    RANKING_LENGTH = 5
};

struct entry {
    size_t score, tie_break;
    const struct job *job;
    const struct job_stage *job_stage; /* NULL for a whole pipeline */
    spvlto_figures before, after;
};

/* The best first, and among equals the earliest. */
struct ranking {
    struct entry entries[RANKING_LENGTH + 1];
    size_t count;
};

struct tally {
    size_t pipeline_count, depth_only_count;
    const struct job *first_depth_only;
    spvlto_figures before, after;
    struct ranking wins, widths;
};

static bool beats(const struct entry *a, const struct entry *b)
{
    return a->score != b->score ? a->score > b->score : a->tie_break > b->tie_break;
}

static void rank(struct ranking *ranking, struct entry entry)
{
    if (entry.score == 0 && entry.tie_break == 0)
        return;
    size_t at = ranking->count;
    for (; at > 0 && beats(&entry, &ranking->entries[at - 1]); at--)
        ranking->entries[at] = ranking->entries[at - 1];
    ranking->entries[at] = entry;
    ranking->count += ranking->count < RANKING_LENGTH;
}

static size_t saved(size_t before, size_t after)
{
    return before > after ? before - after : 0;
}

static void count_job(struct tally *tally, const struct job *job)
{
    struct entry win = {.job = job};
    bool is_depth_only = true;
    for (const struct job_stage *job_stage = job->job_stages;
         job_stage != job->job_stages + job->pipeline->stage_count; job_stage++) {
        facts_add_figures(&win.before, &job_stage->before);
        facts_add_figures(&win.after, &job_stage->after);
        is_depth_only &= stage_sends_varyings(job_stage->kind);
        rank(&tally->widths, (struct entry){job_stage->after.locations, job_stage->after.components,
                                            job, job_stage, job_stage->before, job_stage->after});
    }
    win.score = saved(win.before.locations, win.after.locations);
    win.tie_break = saved(win.before.instructions, win.after.instructions);
    rank(&tally->wins, win);

    tally->pipeline_count++;
    facts_add_figures(&tally->before, &win.before);
    facts_add_figures(&tally->after, &win.after);
    if (is_depth_only && tally->depth_only_count++ == 0)
        tally->first_depth_only = job;
}

static void add_total(struct pen pen, const char *label, size_t before, size_t after)
{
    text_printf(pen.text, "  %-16s %23s", label, facts_spell_change(before, after).text);
    if (before > 0) {
        colour_set(pen, after <= before ? COLOUR_GREEN : COLOUR_RED);
        text_printf(pen.text, "  %+6.1f%%",
                    100.0 * ((double)after - (double)before) / (double)before);
        colour_set(pen, COLOUR_NONE);
    }
    text_append_string(pen.text, "\n");
}

static void add_totals(struct pen pen, const struct batch *batch, const struct tally *tally)
{
    struct module_counts read = {0};
    struct module_counts written = {0};
    pen.text->out_of_memory |= !module_counts_take(batch, &read, &written);
    colour_set(pen, COLOUR_BOLD);
    text_printf(pen.text, "Total of %zu pipeline%s", tally->pipeline_count,
                tally->pipeline_count == 1 ? "" : "s");
    colour_set(pen, COLOUR_NONE);
    text_append_string(pen.text, "\n");
    add_total(pen, "locations", tally->before.locations, tally->after.locations);
    add_total(pen, "components", tally->before.components, tally->after.components);
    add_total(pen, "instructions", tally->before.instructions, tally->after.instructions);
    add_total(pen, "bytes", tally->before.bytes, tally->after.bytes);
    add_total(pen, "distinct modules", read.modules, written.modules);
    add_total(pen, "their bytes", read.bytes, written.bytes);
    if (tally->first_depth_only) {
        text_printf(pen.text,
                    "  %zu depth-only, with no fragment stage: ", tally->depth_only_count);
        escape_for_terminal(pen.text, tally->first_depth_only->pipeline->name);
        text_append_string(pen.text, tally->depth_only_count > 1 ? ", ...\n" : "\n");
    }
}

/* The names come last, since they have any length. */
static void add_ranking(struct pen pen, const char *title, const struct ranking *ranking)
{
    if (ranking->count == 0)
        return;
    bool of_interfaces = ranking->entries[0].job_stage != NULL;
    text_append_string(pen.text, "\n");
    colour_set(pen, COLOUR_BOLD);
    text_printf(pen.text, "  %9s  %14s  %s", "locations",
                of_interfaces ? "components" : "instructions", title);
    colour_set(pen, COLOUR_NONE);
    text_append_string(pen.text, "\n");
    for (const struct entry *entry = ranking->entries; entry != ranking->entries + ranking->count;
         entry++) {
        struct spelling second =
            of_interfaces
                ? facts_spell_change(entry->before.components, entry->after.components)
                : facts_spell_change(entry->before.instructions, entry->after.instructions);
        text_printf(pen.text, "  %9s  %14s  ",
                    facts_spell_change(entry->before.locations, entry->after.locations).text,
                    second.text);
        escape_for_terminal(pen.text, entry->job->pipeline->name);
        if (of_interfaces)
            text_printf(pen.text, " (%s)", stage_word(entry->job_stage->kind));
        text_append_string(pen.text, "\n");
    }
}

void overview_add(struct pen pen, const struct batch *batch)
{
    struct tally tally = {0};
    for (size_t i = 0; i < batch->job_count; i++)
        if (batch->jobs[i].succeeded)
            count_job(&tally, &batch->jobs[i]);
    if (tally.pipeline_count == 0)
        return;
    add_totals(pen, batch, &tally);
    add_ranking(pen, "largest wins", &tally.wins);
    add_ranking(pen, "widest remaining interfaces", &tally.widths);
}
