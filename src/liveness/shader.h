/* One stage as the passes see it: a module, and what it exchanges with its neighbours. */
#ifndef SPVLTO_LIVENESS_SHADER_H
#define SPVLTO_LIVENESS_SHADER_H

#include "ir/types.h"
#include "liveness/interface.h"

/* The task payload, where the task and mesh stages agree on its type. */
struct payload {
    struct ir_inst *variable; /* or NULL */
    bool *read; /* for each scalar. Shared: mesh liveness sets it, task liveness reads it. */
};

struct shader {
    struct ir_module *module;
    struct io_interface inputs, outputs;
    struct payload payload;
};

#endif
