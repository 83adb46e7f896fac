/*
 * A varying's class is its scalar type and the way in which it gets from one stage to the next.
 * Varyings of one class may share a location, or stand in for each other.
 */
#ifndef SPVLTO_LINK_VARYINGS_VARYING_CLASS_H
#define SPVLTO_LINK_VARYINGS_VARYING_CLASS_H

#include "link/linker.h"

/* One scalar on its way across a boundary. */
struct varying {
    const struct io_slot *output, *input;
    bool feeds_fragment_stage;
};

/* The boundary before the consumer must be matched. `output` is NULL if the input has no source. */
static inline struct varying varying_into(const struct stage *consumer, const struct io_slot *input)
{
    return (struct varying){consumer->input_side.sources[input->index], input,
                            consumer->kind == SPVLTO_STAGE_FRAGMENT};
}

/* Front ends often give these to only one side of an interface, and each side keeps what it has. */
enum {
    IO_OWN_TO_EACH_SIDE = IO_RELAXED | IO_INVARIANT
};

/* The input's qualifiers that tell classes apart. Only the fragment stage decides interpolation. */
static inline uint32_t class_qualifiers(struct varying varying)
{
    uint32_t kept = IO_PATCH | IO_PER_PRIMITIVE | IO_OWN_TO_EACH_SIDE;
    if (varying.feeds_fragment_stage)
        kept |= IO_FLAT | IO_NO_PERSPECTIVE | IO_CENTROID | IO_SAMPLE;
    return varying.input->qualifiers & kept;
}

static inline bool is_interpolated(struct varying varying)
{
    return varying.feeds_fragment_stage &&
           !(varying.input->qualifiers & (IO_FLAT | IO_PER_PRIMITIVE));
}

/* Whether two varyings, of any types, come from the same vertices with the same weights. */
static inline bool same_interpolation(struct varying a, struct varying b)
{
    uint32_t differing = class_qualifiers(a) ^ class_qualifiers(b);
    differing |= (a.output->qualifiers ^ b.output->qualifiers) & (IO_PER_PRIMITIVE | IO_INVARIANT);
    return !(differing & ~(uint32_t)IO_RELAXED);
}

/* Whether two varyings differ at most in their types, their precision and their invariance. */
static inline bool same_route(struct varying a, struct varying b)
{
    return a.input->variable->per_vertex == b.input->variable->per_vertex &&
           a.output->variable->per_vertex == b.output->variable->per_vertex &&
           !((class_qualifiers(a) ^ class_qualifiers(b)) & ~(uint32_t)IO_OWN_TO_EACH_SIDE) &&
           !((a.output->qualifiers ^ b.output->qualifiers) & IO_PER_PRIMITIVE);
}

static inline bool same_class(struct varying a, struct varying b)
{
    uint32_t differing =
        (a.output->qualifiers ^ b.output->qualifiers) | (a.input->qualifiers ^ b.input->qualifiers);
    return ir_scalar_type(a.output->type) == ir_scalar_type(b.output->type) && same_route(a, b) &&
           !(differing & IO_OWN_TO_EACH_SIDE);
}

#endif
