/*
 * Unroll a loop with a small, known number of trips, where that shrinks the code or lets part of an
 * interface array die.
 *
 *     for (i = 0; i < 2; i++) sum += taps[i];    =>    sum += taps[0];  sum += taps[1];
 *
 * Each trip but the last is copied in front of the loop. The loop itself becomes the last one, so
 * that the code after it still finds its values; simplify() and tidy_blocks() then dissolve it.
 *
 * Must not touch a loop that has a second exit or a `continue`, one that is frozen or marked
 * DontUnroll, or any under maximal reconvergence.
 */
#ifndef SPVLTO_PASSES_UNROLL_H
#define SPVLTO_PASSES_UNROLL_H

#include "liveness/shader.h"

/* `budget` counts down the instructions that are copied. */
bool unroll_loops(struct shader *shader, uint32_t *budget);

#endif
