#include "cli/report/why_words.h"

#include <inttypes.h>
#include <string.h>

#include "cli/report/facts.h"
#include "manifest/pipeline.h"
#include "support/escape.h"

/* The words around a step's subject, and what stands in for a subject that is not known. */
static const struct {
    const char *before, *nameless, *after;
} phrases[] = {
    [SPVLTO_STEP_READ] = {"reads ", "", ""},
    [SPVLTO_STEP_COMPUTE] = {"computes with it", "", ""},
    [SPVLTO_STEP_BRANCH] = {"branches on it", "", ""},
    [SPVLTO_STEP_INDEX] = {"indexes ", "an array", " with it"},
    [SPVLTO_STEP_SAMPLE] = {"samples ", "an image", " with it"},
    [SPVLTO_STEP_WRITE] = {"writes ", "", ""},
    [SPVLTO_STEP_ATTACHMENT] = {"goes to colour attachment ", "", ""},
    [SPVLTO_STEP_DEPTH] = {"goes to the depth test", "", ""},
    [SPVLTO_STEP_FRAGMENT_TESTS] = {"goes to the coverage and stencil tests", "", ""},
    [SPVLTO_STEP_RASTERIZER] = {"goes to the rasterizer", "", ""},
    [SPVLTO_STEP_TESSELLATOR] = {"goes to the tessellator", "", ""},
    [SPVLTO_STEP_TRANSFORM_FEEDBACK] = {"is captured by transform feedback", "", ""},
    [SPVLTO_STEP_KEEP] = {"is listed in the manifest's \"keep\"", "", ""},
    [SPVLTO_STEP_SHARED] = {"is needed by another pipeline that shares the module", "", ""},
    [SPVLTO_STEP_LEFT_ALONE] = {"stays, since the whole interface is left alone", "", ""},
    [SPVLTO_STEP_DISCARD] = {"discards", "", ""},
    [SPVLTO_STEP_BUFFER_WRITE] = {"writes to buffer ", "memory", ""},
    [SPVLTO_STEP_IMAGE_WRITE] = {"writes to image ", "memory", ""},
    [SPVLTO_STEP_EMIT] = {"emits a vertex or ends a primitive", "", ""},
    [SPVLTO_STEP_RAY_QUERY] = {"makes a ray query", "", ""},
    [SPVLTO_STEP_LOOP] = {"runs a loop that may never end", "", ""},
    [SPVLTO_STEP_CALL] = {"calls ", "a function", ", which has side effects"},
    [SPVLTO_STEP_SIDE_EFFECT] = {"has a side effect that depends on it", "", ""},
    [SPVLTO_STEP_NO_INPUT] = {"has no matching input", "", ""},
    [SPVLTO_STEP_UNUSED] = {"declares ", "", ", but nothing depends on it"},
    [SPVLTO_STEP_FOLDED] = {"uses ", "", " only in code that is optimized away"},
    [SPVLTO_STEP_LAST_STAGE] = {"has no later stage to go to", "", ""},
    [SPVLTO_STEP_UNWRITTEN] = {"is never written", "", ""},
    [SPVLTO_STEP_MASKED] = {"is masked by \"color_write_masks\" in \"state\"", "", ""},
    [SPVLTO_STEP_NOT_RASTERIZED] = {"is dropped by \"rasterizer_discard\" in \"state\"", "", ""},
    [SPVLTO_STEP_NO_POINTS] = {"is ignored, since \"state\" rules out points", "", ""},
    [SPVLTO_STEP_CONSTANT] = {"is the constant ", "", ", which the next stage now has"},
    [SPVLTO_STEP_DUPLICATE] = {"is a duplicate of ", "", ", which is read instead"},
    [SPVLTO_STEP_MOVED] = {"is no longer sent, since code was moved", "", ""},
    [SPVLTO_STEP_READ_UNWRITTEN] = {"is read but never written: a bug in the shader", "", ""},
};

/* Several components that all become one are told as that one. */
static void add_swizzle(struct text *text, const spvlto_step *step)
{
    size_t count = step->component_count;
    if (count > 1 && memcmp(step->components, step->components + 1, count - 1) == 0)
        count = 1;
    text_append_string(text, count ? "." : "");
    for (size_t i = 0; i < count; i++)
        text_append(text, &"xyzw"[step->components[i] % COMPONENTS_PER_LOCATION], 1);
}

static void add_index(struct text *text, const spvlto_step *step)
{
    if (step->is_binding)
        text_printf(text, "set %" PRIu32 ", binding %" PRIu32, step->set, step->index);
    else
        text_printf(text, "location %" PRIu32, step->index);
}

void why_add_subject(struct text *text, const spvlto_step *step)
{
    if (step->builtin || step->name)
        escape_for_terminal(text, step->builtin ? step->builtin : step->name);
    else if (step->has_index)
        add_index(text, step);
    if (step->builtin && step->has_index)
        text_printf(text, "[%" PRIu32 "]", step->index);
    add_swizzle(text, step);
    if (step->name && step->has_index) {
        text_append_string(text, " (");
        add_index(text, step);
        text_append_string(text, ")");
    }
}

static void add_values(struct text *text, const spvlto_step *step)
{
    text_append_string(text, step->component_count > 1 ? "(" : "");
    for (size_t i = 0; i < step->component_count; i++)
        text_printf(text, "%s%s", i > 0 ? ", " : "", facts_spell_constant(&step->values[i]).text);
    text_append_string(text, step->component_count > 1 ? ")" : "");
}

static void add_phrase(struct text *text, const spvlto_step *step)
{
    text_append_string(text, phrases[step->kind].before);
    if (step->kind == SPVLTO_STEP_CONSTANT)
        add_values(text, step);
    else if (step->kind == SPVLTO_STEP_ATTACHMENT)
        text_printf(text, "%" PRIu32, step->index);
    else if (step->name || step->builtin || step->has_index)
        why_add_subject(text, step);
    else
        text_append_string(text, phrases[step->kind].nameless);
    text_append_string(text, phrases[step->kind].after);
}

/*
 * Whether a step of this kind describes what a stage does. The other kinds describe the output that
 * was named last. Relies on the order of the kinds.
 */
static bool is_done_by_stage(spvlto_step_kind kind)
{
    return kind <= SPVLTO_STEP_WRITE || (kind >= SPVLTO_STEP_DISCARD && kind <= SPVLTO_STEP_FOLDED);
}

static void add_step(struct text *text, const spvlto_step *step)
{
    const char *subject = is_done_by_stage(step->kind) ? stage_word(step->stage) : "it";
    text_printf(text, "    %s ", subject);
    add_phrase(text, step);
    if (step->line) {
        text_append_string(text, step->file && *step->file ? " at " : " at line ");
        escape_for_terminal(text, step->file ? step->file : "");
        text_printf(text, "%s%" PRIu32, step->file && *step->file ? ":" : "", step->line);
    }
    text_append_string(text, "\n");
}

/* Returns how many of the cures are about the first one's constant. */
static size_t add_cure(struct pen pen, const spvlto_cure *cures, size_t most)
{
    const spvlto_constant *constant = &cures->constant;
    size_t count = 1;
    while (count < most && cures[count].stage == cures->stage &&
           cures[count].constant.id == constant->id)
        count++;
    colour_set(pen, COLOUR_YELLOW);
    text_printf(pen.text, "    It goes if \"specialize\" bakes %s constant ",
                stage_word(cures->stage));
    escape_for_terminal(pen.text, constant->name ? constant->name : "");
    text_printf(pen.text, constant->name ? " (id %" PRIu32 ") as" : "%" PRIu32 " as", constant->id);
    for (size_t i = 0; i < count; i++)
        text_printf(pen.text, "%s %s",
                    i == 0          ? ""
                    : i + 1 < count ? ","
                                    : " or",
                    facts_spell_constant(&cures[i].constant).text);
    colour_set(pen, COLOUR_NONE);
    text_append_string(pen.text, ".\n");
    return count;
}

void why_add_chain(struct pen pen, const spvlto_chain *chain)
{
    text_printf(pen.text, "  %s output ", stage_word(chain->steps[0].stage));
    why_add_subject(pen.text, &chain->steps[0]);
    text_append_string(pen.text, " is ");
    colour_set(pen, chain->is_live ? COLOUR_GREEN : COLOUR_RED);
    text_append_string(pen.text, chain->is_live ? "live" : "dead");
    colour_set(pen, COLOUR_NONE);
    text_append_string(pen.text, "\n");

    for (size_t i = 1; i < chain->step_count; i++)
        add_step(pen.text, &chain->steps[i]);
    for (size_t i = 0; i < chain->cure_count;)
        i += add_cure(pen, &chain->cures[i], chain->cure_count - i);
}
