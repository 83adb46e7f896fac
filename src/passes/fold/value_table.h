/*
 * The values computed so far in a sweep, for finding the one that an instruction repeats.
 *
 * It has two hashes. The rough one adds up ids, so it is cheap, and code that is close
 * together uses buckets that are close together. A value whose rough bucket is crowded goes where a
 * thorough hash says, which keeps every list short.
 */
#ifndef SPVLTO_PASSES_FOLD_VALUE_TABLE_H
#define SPVLTO_PASSES_FOLD_VALUE_TABLE_H

#include "ir/module.h"

struct value_entry {
    struct ir_inst *inst;
    uint32_t scope;
    uint32_t next; /* in its bucket */
};

struct value_table {
    uint32_t *buckets; /* the index of each one's latest entry, or 0 */
    uint32_t mask;
    struct value_entry *entries; /* from index 1 */
    uint32_t count, capacity;
};

struct value_table value_table_new(struct ir_module *module);

/* These three are the parts of value_table_find_or_add(). */
struct ir_inst *value_table_search(struct value_table *table, uint32_t *bucket,
                                   struct ir_inst *inst, uint32_t scope);

static inline uint32_t value_rough_hash(const struct ir_inst *inst, uint32_t scope)
{
    uint32_t hash = scope + inst->op + (inst->literal_count ? inst->literals[0] : 0);
    return inst->arg_count ? hash + ir_arg(inst, 0)->id + ir_arg(inst, inst->arg_count - 1U)->id
                           : hash;
}

static inline void value_table_add(struct value_table *table, uint32_t *bucket,
                                   struct ir_inst *inst, uint32_t scope)
{
    if (table->count == table->capacity)
        return;
    table->entries[++table->count] = (struct value_entry){inst, scope, *bucket};
    *bucket = table->count;
}

/*
 * `scope` stands for whatever else the result depends on, such as the state of memory.
 * Returns an instruction with the same operation, operands, decorations and `scope` that dominates
 * `inst`. If there is none, records `inst` and returns NULL.
 */
static inline struct ir_inst *value_table_find_or_add(struct value_table *table,
                                                      struct ir_inst *inst, uint32_t scope)
{
    uint32_t *bucket = &table->buckets[value_rough_hash(inst, scope) & table->mask];
    if (*bucket)
        return value_table_search(table, bucket, inst, scope);
    value_table_add(table, bucket, inst, scope);
    return NULL;
}

#endif
