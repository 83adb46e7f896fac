/*
 * Send the loads and stores of an input or output to wherever its slots now live.
 *
 *     in vec4 a;  use(a.zw);    =>    in vec2 b;  use(vec4(undefined, undefined, b).zw);
 *
 * Each slot is replaced by another slot of its width, by a constant, or by nothing. The rewrite
 * goes scalar by scalar, and leaves simplify() to make whole vectors again. A vector that one store
 * fills only in part is written one component at a time, since other invocations may be writing the
 * rest.
 *
 * Must not touch a variable whose address is passed on, as to InterpolateAtOffset, or whose arrays
 * or matrices are indexed by anything but constants.
 */
#ifndef SPVLTO_PASSES_INTERFACE_REWIRE_H
#define SPVLTO_PASSES_INTERFACE_REWIRE_H

#include "analysis/uses.h"
#include "ir/build.h"
#include "liveness/access.h"

/* The scalar in an input slot. `vertex` is as in an io_access. */
struct ir_inst *io_build_load(struct ir_cursor at, const struct io_slot *slot,
                              struct ir_inst *vertex);

/* `uses` may be NULL. */
enum io_obstacle obstacle_to_rewiring(const struct ir_module *module,
                                      const struct io_variable *variable,
                                      const struct ir_variable_uses *uses);

static inline bool can_rewire(const struct ir_module *module, const struct io_variable *variable,
                              const struct ir_variable_uses *uses)
{
    return obstacle_to_rewiring(module, variable, uses) == IO_FREE;
}

/* What takes the place of one slot. Both are NULL if the slot is dead. */
struct io_replacement {
    const struct io_slot *stand_in;
    struct ir_inst *constant; /* for an input only; any value that dominates its loads will do */
};

/* `replacements` has one for each of the variable's slots. */
void rewire(struct ir_module *module, const struct io_variable *variable,
            const struct ir_variable_uses *uses, const struct io_replacement *replacements);

#endif
