#include "ir/binary/id_map.h"

#include "ir/intern.h"

static struct ir_id_entry *entry_for(const struct ir_id_map *map, uint32_t id)
{
    for (uint32_t at = ir_hash_step(0, id);; at++) {
        struct ir_id_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->value || entry->id == id)
            return entry;
    }
}

uint32_t ir_look_up_id(const struct ir_id_map *map, uint32_t id)
{
    return map->count ? entry_for(map, id)->value : 0;
}

uint32_t ir_add_id(struct ir_arena *arena, struct ir_id_map *map, uint32_t id, uint32_t value)
{
    if (map->count >= map->capacity / 2) {
        struct ir_id_map old = *map;
        map->capacity = old.capacity ? old.capacity * 4 : 64;
        map->entries = IR_NEW(arena, struct ir_id_entry, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].value)
                *entry_for(map, old.entries[i].id) = old.entries[i];
    }
    struct ir_id_entry *entry = entry_for(map, id);
    if (!entry->value) {
        *entry = (struct ir_id_entry){id, value};
        map->count++;
    }
    return entry->value;
}
