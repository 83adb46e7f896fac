/*
 * Where the two sides disagree, the original is drawn again: as it was, with longer buffers and
 * with other poison, to find results that are undefined, and with its inputs slightly off, to find
 * how far rounding can move each result. Only a disagreement that none of these explains is a
 * difference.
 */
#include "verify/compare/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "verify/compare/contract.h"
#include "verify/compare/specialize.h"
#include "verify/draw/compile.h"

static const double relative_tolerance = 1e-4;
static const double absolute_tolerance = 1e-5;
static const double noise_factor = 4;
/* About 4, 32 and 256 units in the last place, each in both directions. */
static const double nudges[] = {0x1p-22, -0x1p-22, 0x1p-19, -0x1p-19, 0x1p-16, -0x1p-16};
static const struct poison poisons[] = {
    {0.8515625, 1, false}, {-0.4296875, 2, true}, {0, 0, false}};
/* What lies past the end of a buffer: a small integer, and the float 0.75. */
static const uint32_t overruns[] = {1, 0x3F400000};

enum {
    POISON_COUNT = sizeof poisons / sizeof *poisons,
    BUFFER_ROW = 32
};

/* One comparison while it is being drawn. */
struct contest {
    struct comparison *comparison;
    struct scene *scene;
    struct specialized sides;
    uint32_t variant;
    bool as_points;
    bool is_identical; /* then only the original is drawn, to see whether it is blank */
    struct compiled originals[POISON_COUNT], optimized;
    struct snapshot before, after, again;
    double *noise; /* for each value: how far the original's own result may stray */
    bool saw_colour, saw_anything;
};

static _Noreturn void fail_side(const struct contest *contest, bool optimized, const char *verb,
                                VkResult status)
{
    conclude(contest->scene->device->verification,
             optimized ? VERDICT_INVALID : VERDICT_UNSUPPORTED,
             "the device cannot %s the %s pipeline (error %d)", verb,
             optimized ? "optimized" : "original", status);
}

/* Compiles the side on first use. */
static void draw_side(struct contest *contest, struct compiled *side, struct round round,
                      const struct snapshot *result)
{
    bool optimized = side == &contest->optimized;
    time_limit_switch(contest->comparison->time_limit, optimized);
    if (!side->handle)
        *side = compile_side(
            contest->scene, optimized ? &contest->sides.optimized : &contest->sides.original,
            &poisons[optimized ? 0 : side - contest->originals], contest->as_points);
    if (side->status != VK_SUCCESS)
        fail_side(contest, optimized, "compile", side->status);
    VkResult status = draw(contest->scene, side->handle, round, result);
    if (status != VK_SUCCESS)
        fail_side(contest, optimized, "draw", status);
    time_limit_switch(contest->comparison->time_limit, false);
}

/* How far beyond what is allowed value `i` is off. Vulkan need not preserve NaN or infinity. */
static double excess(const struct contest *contest, size_t i)
{
    double before = contest->before.values[i];
    double after = contest->after.values[i];
    if (before == after || !isfinite(before) || isinf(contest->noise[i]))
        return 0;
    if (!isfinite(after))
        return INFINITY;
    double rounding = fmin(contest->before.rounding[i], contest->after.rounding[i]);
    double allowed = noise_factor * contest->noise[i];
    if (rounding > 0)
        allowed += absolute_tolerance + relative_tolerance * fabs(before) +
                   rounding * fmax(fabs(before), fabs(after));
    return fmax(fabs(after - before) - allowed, 0);
}

/* The value that is furthest off, or SIZE_MAX if none is. */
static size_t worst_value(const struct contest *contest)
{
    size_t worst = SIZE_MAX;
    double largest = 0;
    for (size_t i = 0; i < contest->scene->observer.value_count; i++) {
        double off = excess(contest, i);
        if (off > largest) {
            largest = off;
            worst = i;
        }
    }
    return worst;
}

/*
 * Whether other poison changes which pixels are covered. If an undefined value moves a primitive, a
 * few poison values cannot show every pixel that it might reach.
 */
static bool coverage_changed(const struct contest *contest)
{
    const struct observer *observer = &contest->scene->observer;
    for (size_t i = 0; i < observer->observations.count; i++) {
        const struct observation *seen = &observer->observations.at[i];
        for (size_t j = seen->first; seen->is_coverage && j < seen->first + seen->count; j++)
            if (contest->again.values[j] != contest->before.values[j])
                return true;
    }
    return false;
}

static void add_noise(struct contest *contest, bool after_other_poison)
{
    bool all_undefined = after_other_poison && coverage_changed(contest);
    for (size_t i = 0; i < contest->scene->observer.value_count; i++) {
        double change = fabs(contest->again.values[i] - contest->before.values[i]);
        if (all_undefined || isnan(change) || (after_other_poison && change > 0))
            change = INFINITY;
        contest->noise[i] = fmax(contest->noise[i], change);
    }
}

/* Draws the original again, and stops comparing the values that change. */
static size_t discount_undefined(struct contest *contest, size_t poison, struct round round)
{
    draw_side(contest, &contest->originals[poison], round, &contest->again);
    add_noise(contest, true);
    return worst_value(contest);
}

/* Tries the cheap explanations first, since other poison needs another compilation. */
static size_t unexplained_value(struct contest *contest, struct round round)
{
    memset(contest->noise, 0, contest->scene->observer.value_count * sizeof *contest->noise);
    size_t worst = worst_value(contest);
    if (worst != SIZE_MAX)
        worst = discount_undefined(contest, 0, round);
    for (size_t i = 0; i < sizeof nudges / sizeof *nudges && worst != SIZE_MAX; i++) {
        struct round nudged = round;
        nudged.nudge = nudges[i];
        draw_side(contest, &contest->originals[0], nudged, &contest->again);
        add_noise(contest, false);
        worst = worst_value(contest);
    }
    for (size_t i = 0; i < sizeof overruns / sizeof *overruns && worst != SIZE_MAX; i++) {
        struct round overrun = round;
        overrun.past_the_end = overruns[i];
        worst = discount_undefined(contest, 0, overrun);
    }
    for (size_t i = 1; i < POISON_COUNT && worst != SIZE_MAX; i++)
        worst = discount_undefined(contest, i, round);
    return worst;
}

static _Noreturn void report_difference(const struct contest *contest, struct round round,
                                        size_t worst)
{
    struct verification *verification = contest->scene->device->verification;
    const struct observation *seen = contest->scene->observer.observations.at;
    while (worst >= seen->first + seen->count)
        seen++;
    uint32_t channels = seen->format.channels;
    uint32_t width = seen->width ? seen->width : BUFFER_ROW;
    size_t row = (size_t)width * channels;
    size_t height = (seen->count + row - 1) / row;
    double *values = VERIFICATION_NEW(verification, double, 2 * height * row);
    memcpy(values, contest->before.values + seen->first, seen->count * sizeof *values);
    memcpy(values + height * row, contest->after.values + seen->first,
           seen->count * sizeof *values);
    contest->comparison->difference =
        (struct difference){width, (uint32_t)height, channels, values, values + height * row};

    size_t at = worst - seen->first;
    const char *place =
        seen->width
            ? storage_printf(&verification->storage, "(%zu, %zu), channel %zu", at % row / channels,
                             at / row, at % channels)
            : storage_printf(&verification->storage, "byte %zu", at * seen->format.channel_bytes);
    conclude(verification, VERDICT_DIFFERS,
             "%s at %s was %.9g and is %.9g, with seed %" PRIu64 "%s%s%s", seen->name,
             place ? place : "?", contest->before.values[worst], contest->after.values[worst],
             round.seed, round.force_position ? ", position forced into view" : "",
             contest->variant ? ", specialization constants varied" : "",
             contest->as_points ? ", drawn as points" : "");
}

/* Whether the round compared anything that the original had really written. */
static void look_for_evidence(struct contest *contest, struct round round)
{
    const struct observer *observer = &contest->scene->observer;
    round.draws_nothing = true;
    draw_side(contest, &contest->originals[0], round, &contest->again);
    for (size_t i = 0; i < observer->observations.count; i++) {
        const struct observation *seen = &observer->observations.at[i];
        for (size_t j = seen->first; j < seen->first + seen->count; j++) {
            double value = contest->before.values[j];
            bool counts = isfinite(value) && isfinite(contest->noise[j]) &&
                          value != contest->again.values[j] && value != poisons[0].real;
            contest->saw_anything |= counts;
            contest->saw_colour |= counts && seen->is_colour;
        }
    }
}

static bool has_evidence(const struct contest *contest)
{
    const struct plan *plan = &contest->scene->plan;
    bool expects_colour = false;
    for (uint32_t i = 0; i < plan->attachment_count; i++)
        expects_colour |= plan->attachments[i].mask && !plan->discards_primitives;
    return expects_colour ? contest->saw_colour : contest->saw_anything;
}

static void compare_round(struct contest *contest, struct round round)
{
    draw_side(contest, &contest->optimized, round, &contest->after);
    size_t worst = unexplained_value(contest, round);
    if (worst != SIZE_MAX)
        report_difference(contest, round, worst);
}

static void play_rounds(struct contest *contest, uint32_t count)
{
    memset(contest->originals, 0, sizeof contest->originals);
    contest->optimized = (struct compiled){0};
    struct round round = {.seed = contest->comparison->seed, .draws_nothing = true};
    draw_side(contest, &contest->originals[0], round, &contest->before);
    if (contest->is_identical)
        contest->optimized = contest->originals[0];
    else
        draw_side(contest, &contest->optimized, round, &contest->after);
    bool can_force =
        contest->originals[0].can_force_position && contest->optimized.can_force_position;

    for (uint32_t i = 0; i < count; i++) {
        round = (struct round){.seed = contest->comparison->seed + i};
        round.force_position = can_force && round.seed % 3 != 0;
        draw_side(contest, &contest->originals[0], round, &contest->before);
        if (!contest->is_identical)
            compare_round(contest, round);
        if (!has_evidence(contest))
            look_for_evidence(contest, round);
    }
}

static bool are_identical(const struct side *original, const struct side *optimized)
{
    for (size_t i = 0; i < original->stage_count; i++) {
        const struct module *before = &original->stages[i];
        const struct module *after = &optimized->stages[i];
        if (before->word_count != after->word_count ||
            memcmp(before->words, after->words, before->word_count * sizeof *before->words) != 0)
            return false;
    }
    return true;
}

_Noreturn void compare_by_drawing(struct verification *verification, struct device *device,
                                  struct comparison *comparison)
{
    device->verification = verification;
    struct specialized *defaults = VERIFICATION_NEW(verification, struct specialized, 1);
    const struct survey *survey = survey_side(comparison->original);
    *defaults = specialize(comparison, survey, 0);
    check_workgroup_size(&defaults->original.stages[0], &defaults->optimized.stages[0]);
    struct contest contest = {
        comparison, create_scene(device, &defaults->original, &comparison->pipeline->state),
        .sides = *defaults,
        .is_identical = are_identical(comparison->original, comparison->optimized)};
    const struct observer *observer = &contest.scene->observer;
    contest.before = new_snapshot(observer);
    contest.after = new_snapshot(observer);
    contest.again = new_snapshot(observer);
    contest.noise = VERIFICATION_NEW(verification, double, observer->value_count);

    uint32_t fewer_rounds = (comparison->rounds + 1) / 2;
    play_rounds(&contest, comparison->rounds);
    contest.as_points = contest.scene->plan.may_draw_points;
    if (contest.as_points)
        play_rounds(&contest, fewer_rounds);
    contest.as_points = false;
    for (contest.variant = 1; contest.variant < SPECIALIZATION_VARIANTS; contest.variant++) {
        contest.sides = specialize(comparison, survey, contest.variant);
        if (contest.sides.varied_count)
            play_rounds(&contest, fewer_rounds);
    }
    if (!has_evidence(&contest) && !is_graphics(&comparison->original->stages[0]))
        conclude(verification, VERDICT_BLANK, "the original wrote nothing");
    if (!has_evidence(&contest))
        conclude(verification, VERDICT_BLANK, "the original %s",
                 contest.saw_anything ? "drew no colour that is defined and finite"
                                      : "drew nothing");
    conclude(verification, VERDICT_SAME, "%s", "");
}
