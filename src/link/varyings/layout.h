/*
 * Decides where the surviving components of an interface go. pack.h carries that out.
 *
 * Packing puts them into as few locations as bundles.h can. A block, array or matrix that has no
 * dead part is taken apart only if that saves a location. Where packing saves nothing or costs too
 * many stores, or under `no_pack`, each vector stays at its location and only loses dead
 * components. A variable that cannot be rewired stays as it is, and nothing is put beside it.
 */
#ifndef SPVLTO_LINK_VARYINGS_LAYOUT_H
#define SPVLTO_LINK_VARYINGS_LAYOUT_H

#include "analysis/uses.h"
#include "link/varyings/bundles.h"

struct variable_plan {
    bool is_replaced;          /* by bundles, or by nothing where it is dead */
    enum io_obstacle obstacle; /* its own, or that of a variable that it is connected to */
};

struct layout {
    bundle_array bundles;
    struct variable_plan **variables; /* by side, and then by variable */
};

static inline struct variable_plan *plan_of(const struct layout *layout, const struct side *side,
                                            const struct io_variable *variable)
{
    return &layout->variables[side->index][variable - interface_of(side)->variables];
}

/* Looks at one side of the interface only. `uses` may be NULL. */
enum io_obstacle obstacle_to_packing(const struct ir_module *module,
                                     const struct io_variable *variable,
                                     const struct ir_variable_uses *uses);

/* Changes nothing. `uses` has those of each side's module. The result is in scratch memory. */
struct layout plan_layout(const struct boundary *boundary, const struct ir_uses *uses,
                          bool no_pack);

#endif
