/*
 * Decides where the surviving components of an interface go. pack.h carries that out.
 *
 * Packing puts each class into as few locations as its components need, splitting a vector where
 * that saves one. Where that saves nothing, or under `no_pack`, each vector stays at its location
 * and only loses dead components. A variable that cannot be rewired stays as it is, and nothing is
 * put beside it.
 */
#ifndef SPVLTO_LINK_VARYINGS_LAYOUT_H
#define SPVLTO_LINK_VARYINGS_LAYOUT_H

#include "analysis/uses.h"
#include "link/linker.h"

/* One new variable on each side, and the inputs that it carries. */
struct bundle {
    struct io_slot *inputs[IR_MAX_VECTOR]; /* NULL for a dead component that stays */
    uint32_t size;
    uint32_t location, component;
};

typedef IR_ARRAY(struct bundle) bundle_array;

/* The two sides of one interface. */
struct boundary {
    struct shader *producer, *consumer;
    struct ir_uses producer_uses, consumer_uses;
};

/* Also sets `moves` on the variables of both sides that the bundles replace. In scratch memory. */
bundle_array plan_layout(const struct boundary *boundary, bool no_pack);

#endif
