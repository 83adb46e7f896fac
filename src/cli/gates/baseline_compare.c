/*
 * Says what grew:
 *
 *     sky
 *       vertex: locations 1 -> 2, components 2 -> 5
 *         uv at location 0: wider, components 2 -> 4
 *         fog at location 3: newly sent
 *
 * Outputs are matched by name where both runs have that name, and the rest by location.
 */
#include "cli/gates/baseline.h"

#include <inttypes.h>

#include "cli/report/facts.h"
#include "cli/report/occupants.h"
#include "support/escape.h"

/* One stage, in the baseline and in this run. */
struct comparison {
    const struct baseline_stage *earlier;
    struct varyings now;
};

static bool has_name_of(struct varyings varyings, const struct varying *varying)
{
    for (size_t i = 0; i < varyings.count; i++)
        if (varying_shares_name(&varyings.at[i], varying))
            return true;
    return false;
}

static bool is_matched_by_name(const struct comparison *comparison, const struct varying *varying)
{
    return has_name_of(comparison->earlier->varyings, varying) &&
           has_name_of(comparison->now, varying);
}

static size_t count_components(uint8_t mask)
{
    size_t count = 0;
    for (; mask; mask >>= 1)
        count += mask & 1U;
    return count;
}

/* The parts of one run that stand for the same output. */
struct tally {
    const struct varying *first_sent;
    size_t sent, eliminated;
    unsigned sent_mask, eliminated_mask;
};

static struct tally tally_of(const struct comparison *comparison, struct varyings varyings,
                             const struct varying *varying)
{
    bool by_name = is_matched_by_name(comparison, varying);
    struct tally tally = {0};
    for (size_t i = 0; i < varyings.count; i++) {
        const struct varying *part = &varyings.at[i];
        if (by_name
                ? !varying_shares_name(part, varying)
                : !varying_shares_location(part, varying) || is_matched_by_name(comparison, part))
            continue;
        if (!tally.first_sent && part->sent)
            tally.first_sent = part;
        tally.sent += count_components(part->sent);
        tally.eliminated += count_components(part->eliminated);
        tally.sent_mask |= part->sent;
        tally.eliminated_mask |= part->eliminated;
    }
    return tally;
}

static void begin_line(struct text *text, const struct varying *varying)
{
    text_append_string(text, "      ");
    escape_for_terminal(text, varying->name ? varying->name : "the output");
    text_printf(text, " at %slocation %" PRIu32 ": ", varying->patch ? "patch " : "",
                varying->location);
}

static void add_varying(struct text *text, const struct comparison *comparison,
                        const struct varying *varying)
{
    struct tally now = tally_of(comparison, comparison->now, varying);
    struct tally earlier = tally_of(comparison, comparison->earlier->varyings, varying);
    bool is_first = now.first_sent == varying;

    if (!comparison->earlier->lists_outputs) {
        if (is_first && now.eliminated < earlier.eliminated &&
            (now.sent_mask & earlier.eliminated_mask)) {
            begin_line(text, varying);
            text_append_string(text, "sends what was eliminated\n");
        }
    } else if (earlier.sent == 0) {
        if (is_first || !is_matched_by_name(comparison, varying)) {
            begin_line(text, varying);
            text_append_string(text, "newly sent\n");
        }
    } else if (is_first && now.sent > earlier.sent) {
        begin_line(text, varying);
        text_printf(text, "wider, components %s\n",
                    facts_spell_change(earlier.sent, now.sent).text);
    }
}

static void add_varyings(struct text *text, const struct baseline_stage *earlier,
                         const spvlto_result *stage)
{
    struct storage storage = {0};
    struct comparison comparison = {earlier, varyings_of_stage(stage, &storage)};
    text->out_of_memory |= storage.out_of_memory;
    for (size_t i = 0; i < comparison.now.count; i++)
        if (comparison.now.at[i].sent)
            add_varying(text, &comparison, &comparison.now.at[i]);
    storage_free(&storage);
}

/* Lists the outputs when locations grew but no single output did, as when they pack less well. */
static void add_occupants(struct text *text, const spvlto_result *stage)
{
    struct text line = {0};
    occupants_add_all(&line, "      now sends ", stage);
    text->out_of_memory |= line.out_of_memory;
    if (line.length > 0) {
        escape_for_terminal(text, line.bytes);
        text_append_string(text, "\n");
    }
    text_free(&line);
}

static void add_figure(struct text *text, const char *word, size_t earlier, size_t now)
{
    if (now > earlier)
        text_printf(text, "%s %s %s", text->length > 0 ? "," : ":", word,
                    facts_spell_change(earlier, now).text);
}

static void add_stage(struct text *text, const struct baseline_stage *earlier,
                      const spvlto_result *stage)
{
    struct text growth = {0};
    add_figure(&growth, "locations", earlier->after.locations, stage->after.locations);
    add_figure(&growth, "components", earlier->after.components, stage->after.components);
    add_figure(&growth, "instructions", earlier->after.instructions, stage->after.instructions);
    add_figure(&growth, "bytes", earlier->after.bytes, stage->after.bytes);
    text_append_string(&growth, "\n");
    size_t figures_length = growth.length;
    if (stage_sends_varyings(stage->kind))
        add_varyings(&growth, earlier, stage);
    if (growth.length == figures_length && stage->after.locations > earlier->after.locations)
        add_occupants(&growth, stage);
    if (growth.length > 1 || growth.out_of_memory) {
        text_printf(text, "    %s%s", stage_word(stage->kind),
                    earlier->kind == SPVLTO_STAGE_ANY ? " (new)" : "");
        text_append_text(text, &growth);
    }
    text_free(&growth);
}

static const struct baseline_stage *find_stage(const struct baseline_pipeline *baseline,
                                               spvlto_stage_kind kind)
{
    static const struct baseline_stage absent = {.kind = SPVLTO_STAGE_ANY, .lists_outputs = true};
    for (size_t i = 0; i < baseline->stage_count; i++)
        if (baseline->stages[i].kind == kind)
            return &baseline->stages[i];
    return &absent;
}

void baseline_compare(struct text *text, const struct baseline_pipeline *baseline, const char *name,
                      const spvlto_pipeline *optimized)
{
    struct text stages = {0};
    const spvlto_result *stage = NULL;
    for (size_t i = 0; (stage = spvlto_pipeline_stage(optimized, i)) != NULL; i++)
        add_stage(&stages, find_stage(baseline, stage->kind), stage);
    if (stages.length > 0) {
        text_append_string(text, "  ");
        escape_for_terminal(text, name);
        text_append_string(text, "\n");
    }
    text_append_text(text, &stages);
    text_free(&stages);
}
