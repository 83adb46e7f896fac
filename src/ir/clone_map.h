/*
 * Copying code within a module, as inlining and unrolling do: the latest clone of each value and
 * block. ir_copy_edges() then connects the cloned blocks.
 */
#ifndef SPVLTO_IR_CLONE_MAP_H
#define SPVLTO_IR_CLONE_MAP_H

#include "ir/cfg.h"

struct ir_clone_map {
    struct ir_inst **values;  /* by id; NULL for a value that was not cloned */
    struct ir_block **blocks; /* the same */
    uint32_t id_count;
};

/* For the code that there is now. In scratch memory. */
static inline struct ir_clone_map ir_new_clone_map(struct ir_module *module)
{
    return (struct ir_clone_map){IR_TABLE(module, struct ir_inst *),
                                 IR_TABLE(module, struct ir_block *), module->id_count};
}

/* A value from outside the cloned code stands for itself. */
static inline struct ir_inst *ir_clone_of(const struct ir_clone_map *map, struct ir_inst *value)
{
    value = ir_resolve(value);
    return value->id < map->id_count && map->values[value->id] ? map->values[value->id] : value;
}

/* Makes a clone use the clones of its operands. */
static inline void ir_map_operands(const struct ir_clone_map *map, struct ir_inst *clone)
{
    for (uint32_t i = 0; i < clone->arg_count; i++)
        clone->args[i] = ir_clone_of(map, clone->args[i]);
}

/* A new, empty block of `function` that stands for `block`. */
static inline struct ir_block *ir_map_block(const struct ir_clone_map *map,
                                            const struct ir_block *block,
                                            struct ir_function *function)
{
    return map->blocks[block->id] = ir_new_block(function);
}

#endif
