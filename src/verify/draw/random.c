#include "verify/draw/random.h"

#include <math.h>

enum integer_style {
    UP_TO_THREE,
    ZERO_OR_ONE,
    MOSTLY_ZERO,
    UP_TO_SEVEN,
    MOSTLY_ONE,
    INTEGER_STYLES
};
enum float_style {
    UNIT,
    SIGNED,
    POSITIVE,
    WITH_EXACT_VALUES,
    FLOAT_STYLES
};

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static double unit(uint64_t *state)
{
    return (double)(next(state) >> 40) * 0x1p-24;
}

/* The styles follow from the seed, so that consecutive rounds try every pair of styles. */
struct random random_start(uint64_t seed, double nudge)
{
    return (struct random){seed, (uint32_t)(seed % INTEGER_STYLES),
                           (uint32_t)(seed / 2 % FLOAT_STYLES), nudge, ~seed};
}

uint32_t random_below(struct random *random, uint32_t limit)
{
    return (uint32_t)(next(&random->state) % limit);
}

uint64_t random_integer(struct random *random)
{
    uint32_t value = random_below(random, 8);
    switch (random->integer_style) {
    case UP_TO_THREE:
        return value % 4;
    case ZERO_OR_ONE:
        return value % 2;
    case MOSTLY_ZERO:
        return random_below(random, 4) ? 0 : value;
    case MOSTLY_ONE:
        return random_below(random, 4) ? 1 : value % 4;
    default:
        return value;
    }
}

static double nudged(struct random *random, double value)
{
    return random->nudge == 0 ? value
                              : value * (1 + random->nudge * (2 * unit(&random->nudge_state) - 1));
}

double random_float(struct random *random)
{
    double value = unit(&random->state);
    switch (random->float_style) {
    case SIGNED:
        return nudged(random, 2 * value - 1);
    case POSITIVE:
        return nudged(random, value + 0.25);
    case WITH_EXACT_VALUES:
        return random_below(random, 4) ? nudged(random, value) : value < 0.5;
    default:
        return nudged(random, value);
    }
}

/* A lone landmark gets half of the draws, and several get more. NULL for the other draws. */
static const double *pick_landmark(struct random *random, const struct landmarks *landmarks)
{
    uint32_t count = landmarks ? (uint32_t)landmarks->values.count : 0;
    if (count == 0 || random_below(random, count > 2 ? 4 : 2) == 0)
        return NULL;
    return &landmarks->values.at[random_below(random, count)];
}

uint64_t random_integer_near(struct random *random, const struct landmarks *landmarks)
{
    const double *landmark = pick_landmark(random, landmarks);
    uint64_t value = landmark ? (uint64_t)(int64_t)*landmark : random_integer(random);
    if (landmarks && landmarks->flags && random_below(random, 4))
        value ^= next(&random->state) & landmarks->flags;
    return value;
}

double random_float_near(struct random *random, const struct landmarks *landmarks)
{
    const double *landmark = pick_landmark(random, landmarks);
    if (!landmark)
        return random_float(random);
    /* A whole number may be a mode, which a nudge would change. */
    return *landmark == floor(*landmark) ? *landmark : nudged(random, *landmark);
}

double random_texel(struct random *random)
{
    return nudged(random, unit(&random->state));
}

double random_matrix_element(struct random *random, bool on_diagonal,
                             const struct landmarks *landmarks)
{
    const double *landmark = on_diagonal ? NULL : pick_landmark(random, landmarks);
    if (landmark)
        return *landmark;
    return nudged(random, on_diagonal + 0.3 * (unit(&random->state) - 0.5));
}
