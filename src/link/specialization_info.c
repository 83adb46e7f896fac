#include "link/specialization_info.h"

/* VkSpecializationMapEntry */
struct map_entry {
    uint32_t id, offset;
    size_t size;
};

/* VkSpecializationInfo */
struct map {
    uint32_t entry_count;
    const unsigned char *entries;
    size_t data_size;
    const unsigned char *data;
};

/* The data is in the host's byte order, and need not be aligned. */
static uint64_t load_bits(const unsigned char *data, size_t size)
{
    union {
        uint8_t bits8;
        uint16_t bits16;
        uint32_t bits32;
        uint64_t bits64;
    } scalar = {.bits64 = 0};
    memcpy(&scalar, data, size < sizeof scalar ? size : sizeof scalar);
    switch (size) {
    case sizeof scalar.bits8:
        return scalar.bits8;
    case sizeof scalar.bits16:
        return scalar.bits16;
    case sizeof scalar.bits32:
        return scalar.bits32;
    default:
        return scalar.bits64;
    }
}

mapped_value_array read_specialization_info(struct ir_context *context,
                                            const struct VkSpecializationInfo *info)
{
    struct map map = {0};
    if (info)
        memcpy(&map, info, sizeof map);
    if ((map.entry_count && !map.entries) || (map.data_size && !map.data))
        ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                "`%s` of `specialization_info` must not be NULL",
                map.entry_count && !map.entries ? "pMapEntries" : "pData");

    mapped_value_array values = {0};
    for (uint32_t i = 0; i < map.entry_count; i++) {
        struct map_entry entry;
        memcpy(&entry, map.entries + i * sizeof entry, sizeof entry);
        if (entry.offset >= map.data_size || entry.size > map.data_size - entry.offset)
            ir_fail(context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                    "the map entry of specialization constant %u lies outside the data", entry.id);
        uint64_t bits = load_bits(map.data + entry.offset, entry.size);
        IR_PUSH(&context->scratch, values, ((struct mapped_value){entry.id, entry.size, bits}));
    }
    return values;
}
