/* What sets the stages apart. Nothing else may depend on the order of spvlto_stage_kind. */
#ifndef SPVLTO_IR_STAGES_H
#define SPVLTO_IR_STAGES_H

#include "ir/module.h"

struct ir_stage_traits {
    const char *name; /* as a manifest spells it */
    uint32_t execution_model;
    uint8_t rank;        /* graphics stages run in this order. It is 0 for the others. */
    bool reads_vertices; /* its inputs are arrays, with an element for each vertex */
    /* The invocations of a patch or a workgroup all write into the same arrays of outputs. */
    bool shares_outputs;
    bool is_mesh_stage; /* task or mesh */
    bool is_ray_stage;
};

/* All zero for SPVLTO_STAGE_ANY, and for a value that is no stage. */
const struct ir_stage_traits *ir_stage_traits(spvlto_stage_kind kind);

/* SPVLTO_STAGE_ANY for a model that spvlto does not optimize. */
spvlto_stage_kind ir_stage_of_model(uint32_t execution_model);

static inline bool ir_is_graphics_stage(spvlto_stage_kind kind)
{
    return ir_stage_traits(kind)->rank != 0;
}

static inline bool ir_shares_outputs(const struct ir_module *module)
{
    return ir_stage_traits(module->stage)->shares_outputs;
}

#endif
