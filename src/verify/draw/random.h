/*
 * The numbers that go into a draw. Random bytes would draw nothing, or NaN, so integers are small,
 * floats are near the unit range, and each round has its own style of both.
 */
#ifndef SPVLTO_VERIFY_DRAW_RANDOM_H
#define SPVLTO_VERIFY_DRAW_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#include "verify/read/landmarks.h"

struct random {
    uint64_t state;
    uint32_t integer_style, float_style;
    double nudge;         /* floats are off by up to this fraction; its sign mirrors them all */
    uint64_t nudge_state; /* apart from `state`, so that a nudge changes nothing else */
};

struct random random_start(uint64_t seed, double nudge);

uint32_t random_below(struct random *random, uint32_t limit);

uint64_t random_integer(struct random *random);

double random_float(struct random *random);

/* As the two above, but often at one of the landmarks, which may be NULL. */
uint64_t random_integer_near(struct random *random, const struct landmarks *landmarks);
double random_float_near(struct random *random, const struct landmarks *landmarks);

double random_texel(struct random *random);

/* An element of a matrix that is close to the identity, but for its landmarks. */
double random_matrix_element(struct random *random, bool on_diagonal,
                             const struct landmarks *landmarks);

#endif
