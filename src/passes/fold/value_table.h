/* The values computed so far in a sweep, for finding the one that an instruction repeats. */
#ifndef SPVLTO_PASSES_FOLD_VALUE_TABLE_H
#define SPVLTO_PASSES_FOLD_VALUE_TABLE_H

#include "ir/module.h"

struct value_table {
    struct ir_module *module;
    uint32_t *slots; /* one more than an index into `entries`, or 0 */
    uint32_t mask;
    struct value_entry *entries;
    uint32_t count, capacity;
};

struct value_table value_table_new(struct ir_module *module);

/*
 * `scope` stands for whatever else the result depends on, such as the state of memory.
 * Returns an instruction with the same operation, operands, decorations and `scope` that dominates
 * `inst`. If there is none, records `inst` and returns NULL.
 */
struct ir_inst *value_table_find_or_add(struct value_table *table, struct ir_inst *inst,
                                        uint32_t scope);

#endif
