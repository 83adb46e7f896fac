/*
 * Which of a consumer's values the stage before it could compute.
 *
 * Interpolation commutes with affine expressions alone: sums of inputs that are interpolated alike,
 * scaled or offset by what is equal in the whole draw. Those terms must be finite, since
 * interpolation makes NaN of an infinity. Inputs that are not interpolated allow any expression of
 * one vertex's values.
 */
#ifndef SPVLTO_LINK_MOTION_MOVABLE_H
#define SPVLTO_LINK_MOTION_MOVABLE_H

#include "link/motion/uniforms.h"

/* What is known of one of the consumer's values. */
struct movable {
    const struct io_slot *input; /* an input that it depends on, or NULL if it is uniform */
    struct ir_inst *vertex;      /* at which all its inputs are read */
    uint8_t depth;               /* of its expression; 0 if it cannot move */
    uint8_t width;               /* at most how many different scalars it is made from */
    bool is_non_affine;          /* also set if finite operands may give an infinite result */
    bool is_result;              /* it is worth sending instead of its inputs */
    ir_lanes kept;               /* what the code that stays needs of it */
    ir_lanes moved;              /* what the results need of it, or for a result also `kept` */
};

struct movables {
    struct movable *by_id;
    ir_inst_array varying; /* the movable instructions that have an `input`, in order */
};

/* In scratch memory. `uniforms` is what the producer can read of the consumer's. */
struct movables find_movables(struct stage *producer, struct stage *consumer,
                              struct uniforms *uniforms);

#endif
