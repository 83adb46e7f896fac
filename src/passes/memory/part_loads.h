/* Builds a load of one part of the memory that another load reads. */
#ifndef SPVLTO_PASSES_MEMORY_PART_LOADS_H
#define SPVLTO_PASSES_MEMORY_PART_LOADS_H

#include "ir/build.h"

/*
 * Loads from `path`, whose root and first `common` indices are those of the pointer of `model`. The
 * new load has the model's memory operands and NonUniform, and the alignment that follows from the
 * model's. The model must be neither coherent nor volatile.
 */
struct ir_inst *build_part_load(struct ir_cursor at, const struct ir_inst *model,
                                const struct ir_path *path, uint32_t common);

/* The type that an index of an access chain selects. */
struct ir_inst *indexed_type(const struct ir_module *module, const struct ir_inst *type,
                             const struct ir_inst *index);

#endif
