/*
 * Take the members that nothing needs out of a global variable's type, with the stores to them.
 *
 *     struct { vec4 a; struct { float b, c; } s[8]; } p;      struct { struct { float c; } s[8]; }
 * p; p.a = x; p.s[i] = y;                                =>  p.s[i] = { y.c };
 *
 * Other users of the old types keep them. The new variable is not the one that debug info
 * describes, so a debugger shows it as gone. Preserves the CFG, and leaves the work behind the
 * stores for remove_dead_code().
 */
#ifndef SPVLTO_PASSES_TRIM_MEMBERS_H
#define SPVLTO_PASSES_TRIM_MEMBERS_H

#include "liveness/members.h"

/* `root` is settled, and has this module's needs. If nothing is needed, the variable goes. */
void trim_members(struct ir_module *module, struct ir_inst *variable, struct member *root);

#endif
