/* The vertex attributes, descriptor bindings and push constants that no optimized code uses. */
#ifndef SPVLTO_FACTS_UNUSED_H
#define SPVLTO_FACTS_UNUSED_H

#include "link/linker.h"

/* Once the modules are written. A module that is copied unchanged may use any resource. */
void list_unused(struct linker *linker);

#endif
