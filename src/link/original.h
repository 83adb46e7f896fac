/* A stage's module as it was given: what can be known of it without the other stages. */
#ifndef SPVLTO_LINK_ORIGINAL_H
#define SPVLTO_LINK_ORIGINAL_H

#include "ir/binary/unknown.h"
#include "link/specialization.h"

struct original {
    struct ir_binary binary;
    struct ir_entry_point entry;
    struct ir_unknown unknown;
    struct ir_module *module;             /* with nothing baked. NULL if something is unknown. */
    struct specialization specialization; /* may be empty until a constant is given */

    /* The rest is filled in by measure_original(). */
    spvlto_figures figures;
    /* Which of the module's variables this entry point lists or uses. Empty if it is the only one.
     */
    const bool *is_own;
    uint32_t variable_count;
};

/* Chooses the entry point and reads it. If `unread` is not NULL, it holds the words and the choice.
 */
struct original read_original(struct ir_context *context, const spvlto_stage *given,
                              const struct original *unread);

/* Adds the values that the stage gives to specialization constants. */
void add_constants(struct ir_context *context, struct original *original,
                   const spvlto_stage *given);

/* Reads the words again, and bakes those values. */
struct ir_module *read_baked(struct ir_context *context, const struct original *original,
                             const struct ir_spec_value *values);

#endif
