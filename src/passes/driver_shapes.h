/*
 * Respell the last instances of two shapes of control flow that break drivers.
 *
 *     loop { ... unreachable; }          =>    loop { ... return; }
 *     switch (0) { default: ... }        =>    switch (0) { case 0: default: ... }
 *
 * The first comes from a callee's own OpUnreachable; ir_connect_stubs() deals with those that no
 * branch reaches. The second is what lower_caseless_switches() had to leave.
 *
 * Changes no edge. Must come after simplify(), which would undo it.
 */
#ifndef SPVLTO_PASSES_DRIVER_SHAPES_H
#define SPVLTO_PASSES_DRIVER_SHAPES_H

#include "ir/module.h"

void avoid_driver_shapes(struct ir_function *function);

#endif
