/* Connects each input to the output that feeds it: by location and component, never by name. */
#ifndef SPVLTO_LINK_MATCH_H
#define SPVLTO_LINK_MATCH_H

#include "link/linker.h"

/* Refuses a module in which a baked array length makes two inputs or two outputs overlap. */
void check_baked_locations(struct ir_module *module);

/*
 * Sets each side's `sources`, unless the layout of a side is unknown. The first time, also refuses
 * an input whose type does not fit its source.
 */
void match_boundary(struct linker *linker, struct boundary *boundary);

/* Once the consumer is optimized: an input with no source is an error if it is read. */
void check_unmatched_inputs(struct linker *linker, const struct stage *consumer);

/* Equal for an input and the output that feeds it. */
uint64_t place_key(const struct io_slot *slot);

/* The checks that those two make, for a stage with several partners. */
void check_output_overlaps(struct linker *linker, const struct stage *producer);
void check_source(struct linker *linker, const struct stage *producer, const struct stage *consumer,
                  const struct io_slot *input, const struct io_slot *source);
_Noreturn void refuse_unmatched_input(struct linker *linker, const struct stage *producer,
                                      const struct stage *consumer, const struct io_slot *input);

/* For messages, such as `location 3 ("fog")`. */
const char *describe_slot(struct ir_arena *arena, const struct io_slot *slot);

/* For messages: the offset of an instruction that declares the slot's variable. */
size_t word_of_slot(const struct stage *stage, const struct io_slot *slot);

#endif
