/*
 * Which scalars of a variable a pointer can reach. A constant index selects one member; any other
 * index may reach them all.
 */
#ifndef SPVLTO_LIVENESS_FOOTPRINT_H
#define SPVLTO_LIVENESS_FOOTPRINT_H

#include "ir/pointers.h"

/* A set of the scalars of one variable. */
struct footprint {
    const struct ir_inst *type; /* without the per-vertex array */
    bool per_vertex;
    bool *marked; /* one for each scalar, or a single one where they cannot be counted */
};

struct footprint footprint_new(struct ir_module *module, const struct ir_inst *type,
                               bool per_vertex);

/* Marks the scalars behind `lanes` of what the path points to. True if any was new. */
bool footprint_mark(const struct footprint *footprint, const struct ir_path *path, ir_lanes lanes);

/* The lanes of what the path points to that may be marked scalars. */
ir_lanes footprint_lanes(const struct footprint *footprint, const struct ir_path *path);

#endif
