/*
 * Give the consumer what it need not be sent: a component that is always one constant, or always
 * equal to another one that is interpolated alike.
 *
 *     vertex:    a = 0.5;  b = x;  c = x;
 *     fragment:  use(a, b, c);                =>    use(0.5, b, b);
 *
 * Liveness then finds `a` and `c` unread. Must not touch builtins, inputs that ask for sample
 * shading, anything that feeds a position, or an interpolated constant that is not finite.
 */
#ifndef SPVLTO_LINK_PROPAGATE_H
#define SPVLTO_LINK_PROPAGATE_H

#include "link/pipeline.h"

/* Returns true if the consumer's code changed. */
bool propagate_varyings(struct stage *producer, struct stage *consumer, bool may_move_code);

#endif
