/* Reads modules, and the stages and libraries of pipelines. */
#include "manifest/capture/records.h"

/* Vulkan's numbers. spvlto builds without its headers. */
enum {
    TYPE_PIPELINE_LIBRARY = 1000290000,
    TYPE_GRAPHICS_PIPELINE_LIBRARY = 1000320002,
    TYPE_CREATE_FLAGS_2 = 1000470005,
    CREATE_LIBRARY_BIT = 0x800
};

/* In the order of Vulkan's stage bits. */
static const spvlto_stage_kind kind_of_bit[] = {
    SPVLTO_STAGE_VERTEX,   SPVLTO_STAGE_TESS_CONTROL, SPVLTO_STAGE_TESS_EVALUATION,
    SPVLTO_STAGE_GEOMETRY, SPVLTO_STAGE_FRAGMENT,     SPVLTO_STAGE_COMPUTE,
    SPVLTO_STAGE_TASK,     SPVLTO_STAGE_MESH,
};

/* Each byte gives seven bits of a word, the lowest first. Its top bit says that more follow. */
static bool decode_varints(const uint8_t *bytes, size_t size, uint32_t *words, size_t word_count)
{
    size_t used = 0;
    for (size_t i = 0; i < word_count; i++) {
        uint64_t word = 0;
        bool continues = true;
        for (unsigned shift = 0; continues; shift += 7) {
            if (used == size || shift >= 32)
                return false;
            word |= (uint64_t)(bytes[used] & 0x7FU) << shift;
            continues = bytes[used++] & 0x80U;
        }
        if (word > UINT32_MAX)
            return false;
        words[i] = (uint32_t)word;
    }
    return used == size;
}

void record_module(struct fields *fields, const json_t *object, const uint8_t *binary,
                   size_t binary_size, struct captured_module *module)
{
    uint64_t code_size = field_number(fields, object, "codeSize");
    uint64_t word_count = code_size / sizeof *module->words;
    field_expect(fields, "codeSize", code_size % sizeof *module->words == 0);
    module->word_count = (size_t)word_count;
    if (!json_object_get(object, "varintSize")) {
        module->words = field_bytes(fields, object, "code", code_size);
        return;
    }

    uint64_t offset = field_number(fields, object, "varintOffset");
    uint64_t size = field_number(fields, object, "varintSize");
    if (!field_expect(fields, "varintSize", offset + size <= binary_size) ||
        !field_expect(fields, "codeSize", word_count <= size))
        return;
    uint32_t *words = storage_array(fields->storage, module->word_count, sizeof *words);
    if (words)
        field_expect(fields, "varint code",
                     decode_varints(binary + offset, (size_t)size, words, module->word_count));
    module->words = words;
}

static void record_values(struct fields *fields, const json_t *info, struct captured_stage *stage)
{
    uint64_t data_size = field_number(fields, info, "dataSize");
    const uint8_t *data = field_bytes(fields, info, "data", data_size);
    const json_t *map = field_list(fields, info, "mapEntries");
    struct captured_value *values =
        storage_array(fields->storage, json_array_size(map), sizeof *values);
    if (!data || !values)
        return;
    stage->values = values;
    for (size_t i = 0; i < json_array_size(map); i++) {
        const json_t *item = json_array_get(map, i);
        struct captured_value *value = &values[stage->value_count++];
        value->id = field_number(fields, item, "constantID");
        value->size = field_number(fields, item, "size");
        uint64_t offset = field_number(fields, item, "offset");
        if (!field_expect(fields, "mapEntries", offset + value->size <= data_size))
            return;
        for (size_t byte = 0; byte < value->size && byte < sizeof value->bits; byte++)
            value->bits |= (uint64_t)data[offset + byte] << 8 * byte;
    }
}

static void record_stage(struct fields *fields, const json_t *object,
                         struct captured_pipeline *pipeline)
{
    if (!field_expect(fields, "stages", pipeline->stage_count < STAGE_KIND_COUNT))
        return;
    struct captured_stage *stage = &pipeline->stages[pipeline->stage_count++];
    uint64_t stage_bit = field_number(fields, object, "stage");
    for (size_t bit = 0; bit < sizeof kind_of_bit / sizeof *kind_of_bit; bit++)
        if (stage_bit == 1U << bit)
            stage->kind = kind_of_bit[bit];
    stage->module = field_hash(fields, object, "module");

    const char *entry = json_string_value(json_object_get(object, "name"));
    if (field_expect(fields, "name", entry != NULL))
        stage->entry = storage_printf(fields->storage, "%s", entry);
    const json_t *info = field_object(fields, object, "specializationInfo");
    if (info)
        record_values(fields, info, stage);
}

void record_compute(struct fields *fields, const json_t *object, struct captured_pipeline *pipeline)
{
    record_stage(fields, field_object(fields, object, "stage"), pipeline);
}

static void record_libraries(struct fields *fields, const json_t *object,
                             struct captured_pipeline *pipeline)
{
    const json_t *info = field_extension(fields, object, TYPE_PIPELINE_LIBRARY);
    const json_t *list = field_list(fields, info, "libraries");
    uint64_t *hashes = storage_array(fields->storage, json_array_size(list), sizeof *hashes);
    for (size_t i = 0; hashes && i < json_array_size(list); i++)
        hashes[pipeline->library_count++] = item_hash(fields, json_array_get(list, i), "libraries");
    pipeline->libraries = hashes;
}

void record_graphics(struct fields *fields, const json_t *object,
                     struct captured_pipeline *pipeline)
{
    const json_t *flags = field_extension(fields, object, TYPE_CREATE_FLAGS_2);
    pipeline->is_library =
        field_number(fields, flags ? flags : object, "flags") & CREATE_LIBRARY_BIT;
    record_libraries(fields, object, pipeline);

    const unsigned all_parts = (1U << PART_COUNT) - 1;
    const json_t *parts = field_extension(fields, object, TYPE_GRAPHICS_PIPELINE_LIBRARY);
    if (parts)
        pipeline->parts = (unsigned)(field_number(fields, parts, "flags") & all_parts);
    else if (!pipeline->is_library && pipeline->library_count == 0)
        pipeline->parts = all_parts;

    const json_t *stages = field_list(fields, object, "stages");
    for (size_t i = 0; i < json_array_size(stages); i++)
        record_stage(fields, json_array_get(stages, i), pipeline);
    record_state(fields, object, &pipeline->state);
}
