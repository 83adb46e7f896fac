/*
 * Take the members that nothing needs out of a global variable's type, with the stores to them.
 *
 *     struct { vec4 a; float b; } p;    =>    struct { float b; } p;    where only b is read
 *     p.a = x;  p.b = y;                      p.b = y;
 *
 * Structs at any depth are trimmed. The new variable is not the one that debug info describes, so a
 * debugger shows it as gone. Leaves the work behind the stores for remove_dead_code().
 *
 * Must not touch the CFG, or the old types, which their other users keep.
 */
#ifndef SPVLTO_PASSES_INTERFACE_TRIM_MEMBERS_H
#define SPVLTO_PASSES_INTERFACE_TRIM_MEMBERS_H

#include "liveness/members.h"

/* `root` has been through finish_members(), with this module's needs. If nothing is needed, the
 * variable goes. */
void trim_members(struct ir_module *module, struct ir_inst *variable, struct member *root);

#endif
