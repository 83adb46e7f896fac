/*
 * The values that a stage stores to each output slot. They show whether a slot is always one
 * constant, or always equal to another slot.
 *
 * A store sequence is a run of instructions in one block with no side effect except stores. Its
 * stores always run together, with no emit or barrier between them.
 */
#ifndef SPVLTO_LIVENESS_OUTPUT_VALUES_H
#define SPVLTO_LIVENESS_OUTPUT_VALUES_H

#include "analysis/uses.h"
#include "liveness/shader.h"

/* One scalar that one store writes. */
struct written_scalar {
    struct ir_inst *value; /* where it was computed */
    uint32_t index;        /* among that value's scalars */
    struct ir_inst *store;
    uint32_t position; /* among the scalars that it stores */
    struct ir_inst *vertex;
    uint32_t sequence; /* the number of its store sequence */
    const struct written_scalar *earlier;
};

struct output_value {
    bool is_known; /* the list at `last` has every store to the slot */
    const struct written_scalar *last;
};

/* One for each of the outputs' slots, in scratch memory. */
struct output_value *find_output_values(const struct shader *shader);

/* NULL unless every store writes the same constant. A slot that is never written counts as zero. */
struct ir_inst *constant_of_output(struct ir_module *module, const struct io_slot *slot,
                                   const struct output_value *value);

/* The scalar that every store writes, if there is one. */
const struct written_scalar *only_scalar_of_output(const struct output_value *value);

/* Whether each store to one always runs together with one to the other, for the same vertex. */
bool outputs_are_stored_together(const struct output_value *a, const struct output_value *b);

bool outputs_are_equal(const struct output_value *a, const struct output_value *b);

#endif
