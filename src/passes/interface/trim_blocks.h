/*
 * Take the members that no code reads out of uniform and push-constant blocks, at any depth.
 *
 *     uniform U { mat4 m; vec4 a; } u;    =>    uniform U { layout(offset = 64) vec4 a; } u;
 *
 * Offsets and strides stay, so the application fills the same bytes. A struct is edited in place,
 * and so stays whole if anything else has its type: a storage buffer, a local, a pinned block, or a
 * value that is used in one piece. Debug info no longer names a variable or value that has changed.
 *
 * Leaves the measures of types stale, so only the writer may follow.
 */
#ifndef SPVLTO_PASSES_INTERFACE_TRIM_BLOCKS_H
#define SPVLTO_PASSES_INTERFACE_TRIM_BLOCKS_H

#include "ir/module.h"

void trim_blocks(struct ir_module *module);

#endif
