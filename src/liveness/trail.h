/*
 * Why each lane is live. trace_liveness() applies the solver's rules to one lane at a time, nearest
 * first, and each step remembers the one that needed it. Following `cause` from any step is then a
 * shortest path to a root: a side effect, or an output.
 */
#ifndef SPVLTO_LIVENESS_TRAIL_H
#define SPVLTO_LIVENESS_TRAIL_H

#include "liveness/footprint.h"
#include "liveness/interface.h"

/* A root at this distance is used only for what no nearer root reaches. */
enum {
    TRAIL_FAR = 1 << 24
};

/* Lanes of an instruction or, with none, one scalar of what a variable holds. */
struct trail_step {
    struct ir_inst *inst;
    ir_lanes lanes;
    uint32_t scalar;
    uint32_t distance;
    const struct trail_step *cause; /* NULL for a root */
    const struct io_slot *output;   /* of a root that is one */
};

struct trail {
    struct ir_module *module;
    ir_lanes *seen;                   /* by id */
    struct trail_contents **contents; /* by variable id */
    IR_ARRAY(struct trail_step) roots;
    IR_ARRAY(struct trail_step *) queue;
    uint32_t roots_taken, steps_taken;
    const struct trail_step *current;
};

/* In the module's own memory, so that it outlasts any pass. */
struct trail *trail_new(struct ir_module *module);

/* Roots come before the first trail_next(). `distance` is how far the output still has to go. */
void trail_add_output(struct trail *trail, const struct io_slot *output, uint32_t distance);
void trail_add_effect(struct trail *trail, struct ir_inst *inst, ir_lanes lanes);

/* The nearest step that has not been taken, or NULL. It is the cause of what is needed next. */
const struct trail_step *trail_next(struct trail *trail);

void trail_need(struct trail *trail, struct ir_inst *inst, ir_lanes lanes);
void trail_need_contents(struct trail *trail, const struct footprint *shape,
                         const struct ir_path *path, ir_lanes lanes);

/* NULL if the input is not live. */
const struct trail_step *trail_of_input(const struct trail *trail, const struct io_slot *input);

#endif
