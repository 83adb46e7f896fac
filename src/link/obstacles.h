/* What keeps a varying in its place, and the list of what a stage's report calls left alone. */
#ifndef SPVLTO_LINK_OBSTACLES_H
#define SPVLTO_LINK_OBSTACLES_H

#include "ir/uses.h"
#include "link/pipeline.h"

/* Looks at one side of the interface only. `uses` may be NULL. */
enum io_obstacle obstacle_to_packing(const struct ir_module *module,
                                     const struct io_variable *variable,
                                     const struct ir_variable_uses *uses);

/* Once the stage's outputs are packed. `written` is from find_written_builtins(). */
void list_left_alone(struct linker *linker, const struct stage *stage, const bool *written);

#endif
