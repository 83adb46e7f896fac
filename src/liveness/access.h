/* The slots of an input or output that one load or store reaches. */
#ifndef SPVLTO_LIVENESS_ACCESS_H
#define SPVLTO_LIVENESS_ACCESS_H

#include "liveness/interface.h"

struct io_access {
    struct ir_inst *type; /* of those slots together */
    uint32_t first;
    struct ir_inst *vertex; /* the index into the per-vertex array, or NULL */
    bool all_vertices;
    struct ir_inst *dynamic_lane; /* picks one component of `type` */
};

/* Returns false if an index into an array or a matrix is not a constant. */
bool io_locate(const struct ir_module *module, const struct io_variable *variable,
               const struct ir_inst *inst, struct io_access *access);

#endif
