/* The vertex attributes and descriptor bindings that an engine can stop feeding a pipeline. */
#ifndef SPVLTO_LINK_UNUSED_H
#define SPVLTO_LINK_UNUSED_H

#include "link/linker.h"

/* Once the modules are written. A module that is copied unchanged may use any binding. */
void list_unused(struct linker *linker);

#endif
