/*
 * A varying's class is its scalar type and the way in which it gets from one stage to the next.
 * Varyings of one class may share a location, or stand in for each other.
 */
#ifndef SPVLTO_LINK_VARYINGS_VARYING_CLASS_H
#define SPVLTO_LINK_VARYINGS_VARYING_CLASS_H

#include "liveness/shader.h"

/* Front ends often give these to only one side of an interface, and each side keeps what it has. */
enum {
    IO_OWN_TO_EACH_SIDE = IO_RELAXED | IO_INVARIANT
};

/* The qualifiers that tell classes apart. Only the fragment stage decides interpolation. */
static inline uint32_t class_qualifiers(const struct shader *consumer, const struct io_slot *input)
{
    uint32_t kept = IO_PATCH | IO_PER_PRIMITIVE | IO_OWN_TO_EACH_SIDE;
    if (consumer->module->stage == SPVLTO_STAGE_FRAGMENT)
        kept |= IO_FLAT | IO_NO_PERSPECTIVE | IO_CENTROID | IO_SAMPLE;
    return input->qualifiers & kept;
}

static inline bool is_interpolated(const struct shader *consumer, const struct io_slot *input)
{
    return consumer->module->stage == SPVLTO_STAGE_FRAGMENT &&
           !(input->qualifiers & (IO_FLAT | IO_PER_PRIMITIVE));
}

/* Whether two inputs, of any types, come from the same vertices with the same weights. */
static inline bool arrive_alike(const struct shader *consumer, const struct io_slot *a,
                                const struct io_slot *b)
{
    uint32_t differing = class_qualifiers(consumer, a) ^ class_qualifiers(consumer, b);
    differing |=
        (a->source->qualifiers ^ b->source->qualifiers) & (IO_PER_PRIMITIVE | IO_INVARIANT);
    return !(differing & ~(uint32_t)IO_RELAXED);
}

static inline bool same_class(const struct shader *consumer, const struct io_slot *a,
                              const struct io_slot *b)
{
    uint32_t of_outputs = IO_OWN_TO_EACH_SIDE | IO_PER_PRIMITIVE;
    return ir_scalar_type(a->type) == ir_scalar_type(b->type) &&
           a->variable->per_vertex == b->variable->per_vertex &&
           a->source->variable->per_vertex == b->source->variable->per_vertex &&
           class_qualifiers(consumer, a) == class_qualifiers(consumer, b) &&
           !((a->source->qualifiers ^ b->source->qualifiers) & of_outputs);
}

#endif
