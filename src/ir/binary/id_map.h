/* A number for some ids of a binary. A table by id would cost memory for the module's id bound. */
#ifndef SPVLTO_IR_BINARY_ID_MAP_H
#define SPVLTO_IR_BINARY_ID_MAP_H

#include "ir/context.h"

struct ir_id_entry {
    uint32_t id, value; /* a value of 0 marks a free entry */
};

/* A hash table. Zero is empty. */
struct ir_id_map {
    struct ir_id_entry *entries;
    uint32_t count, capacity;
};

/* 0 for an id that has no value. */
uint32_t ir_look_up_id(const struct ir_id_map *map, uint32_t id);

/* Returns the value that the id has afterwards, which is the old one if there was one. */
uint32_t ir_add_id(struct ir_arena *arena, struct ir_id_map *map, uint32_t id, uint32_t value);

#endif
