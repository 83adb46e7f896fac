/*
 * The declarations that engines reflect to build their layouts: descriptors, push constants, open
 * specialization constants, vertex attributes and colour outputs. They outlive the code that used
 * them, unless the options drop them.
 */
#ifndef SPVLTO_LINK_REFLECTED_H
#define SPVLTO_LINK_REFLECTED_H

#include "link/linker.h"

/* Whether it is a descriptor or a push-constant block. */
bool is_resource(const struct ir_inst *global);

/* Descriptors, push constants and specialization constants, before any code moves in. */
void pin_reflected_resources(const spvlto_options *options, const struct ir_module *module);

/* The attributes of a vertex stage, or the colour outputs of a fragment stage. */
void pin_reflected_locations(struct linker *linker, const struct stage *stage);

#endif
