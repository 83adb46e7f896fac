/* The values computed so far in a sweep, for finding the one that an instruction repeats. */
#ifndef SPVLTO_PASSES_FOLD_VALUE_TABLE_H
#define SPVLTO_PASSES_FOLD_VALUE_TABLE_H

#include "ir/module.h"

struct value_table {
    uint32_t *buckets; /* the index of each one's latest entry, or 0 */
    uint32_t mask;
    struct value_entry *entries; /* from index 1 */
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
