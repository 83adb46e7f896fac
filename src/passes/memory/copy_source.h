/* Finds the memory that a local variable is a copy of. */
#ifndef SPVLTO_PASSES_MEMORY_COPY_SOURCE_H
#define SPVLTO_PASSES_MEMORY_COPY_SOURCE_H

#include "analysis/uses.h"
#include "ir/pointers.h"

/* Each part of the local is either undefined, or was loaded from the same part of `path`. */
struct copy_source {
    struct ir_path path;
    ir_inst_array loads; /* that made the copy */
};

/*
 * The copy may be made whole or member by member, and may change the layout. Returns false if the
 * local is no copy, or once `steps_left` instructions have been looked at.
 */
bool find_copy_source(struct ir_module *module, const struct ir_variable_uses *local,
                      struct copy_source *source, uint64_t *steps_left);

#endif
