/* Connects each input to the output that feeds it: by location and component, never by name. */
#ifndef SPVLTO_LINK_MATCH_H
#define SPVLTO_LINK_MATCH_H

#include "link/linker.h"

/* Refuses a module in which a baked array length makes two inputs or two outputs overlap. */
void check_baked_locations(struct ir_module *module);

/* The first time, refuses types that do not fit. Does nothing if either layout is unknown. */
void match_stages(struct linker *linker, struct stage *producer, struct stage *consumer);

/* Once the consumer is optimized: an input with no source is an error if it is read. */
void check_unmatched_inputs(struct linker *linker, const struct stage *producer,
                            const struct stage *consumer);

#endif
