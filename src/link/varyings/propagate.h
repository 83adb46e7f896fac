/*
 * Give the consumer what it need not be sent: a component that is always one constant, or always
 * equal to another one that is interpolated alike.
 *
 *     vertex:    a = 0.5;  b = x;  c = x;
 *     fragment:  use(a, b, c);                =>    use(0.5, b, b);
 *
 * Where code may move, so can a component that repeats a uniform: see uniforms.h.
 *
 * Liveness then finds `a` and `c` unread. Must not touch builtins, inputs that ask for sample
 * shading, anything that feeds a position, or an interpolated constant that is not finite.
 */
#ifndef SPVLTO_LINK_VARYINGS_PROPAGATE_H
#define SPVLTO_LINK_VARYINGS_PROPAGATE_H

#include "link/linker.h"

/* How far propagation goes. Each level includes the one before it. */
enum propagation {
    PROPAGATE_WRITTEN, /* leave the reads of unwritten outputs in place: see unwritten.h */
    PROPAGATE_ALL,
    PROPAGATE_AND_MOVE_CODE /* once nothing else changes, go on to move_code.h */
};

/* Whether the input is read, and is of a kind that a value may replace. */
bool may_propagate_into(const struct io_slot *input);

/* The boundary before it must be matched, with one producer. Returns true if its code changed. */
bool propagate_varyings(struct stage *consumer, enum propagation level);

#endif
