#include "verify/draw/fill.h"

#include <string.h>

enum {
    RUNTIME_ARRAY_BYTES = 1024,
    MIN_RUNTIME_ELEMENTS = 16,
    MAX_BLOCK_BYTES = 1 << 26
};

/* Where a value lies. The matrix layout and landmarks come from the nearest struct member around
 * it. */
struct position {
    size_t offset;
    uint32_t matrix_stride;
    bool row_major;
    const struct landmarks *landmarks;
};

struct filler {
    struct random *random;
    const struct survey *survey;
    struct heap *heap;
    const struct module *module;
    uint8_t *bytes;
    const uint32_t *cast_pointer; /* the pointer type that the module makes of integers, if any */
};

static uint32_t literal_or(uint32_t literal, uint32_t otherwise)
{
    return literal == NONE ? otherwise : literal;
}

static uint32_t stride_of(const struct module *module, const uint32_t *array)
{
    uint32_t stride = decoration_of(module, array[1], NONE, SpvDecorationArrayStride);
    if (stride == NONE || stride == 0)
        module_reject(module, "an array in a buffer has no stride");
    return stride;
}

static uint32_t element_count(const struct module *module, const uint32_t *type)
{
    if (opcode_of(type) != SpvOpTypeRuntimeArray)
        return member_count(module, type);
    uint32_t count = RUNTIME_ARRAY_BYTES / stride_of(module, type);
    return count > MIN_RUNTIME_ELEMENTS ? count : MIN_RUNTIME_ELEMENTS;
}

static uint32_t scalar_size(const uint32_t *type)
{
    return opcode_of(type) == SpvOpTypePointer ? 8 : word_of(type, 2) / 8 % 16;
}

/* Of a member of anything but a matrix. */
static struct position position_of(const struct module *module, const uint32_t *type,
                                   uint32_t index, struct position at)
{
    if (opcode_of(type) == SpvOpTypeStruct) {
        at.offset += literal_or(decoration_of(module, type[1], index, SpvDecorationOffset), 0);
        at.matrix_stride =
            literal_or(decoration_of(module, type[1], index, SpvDecorationMatrixStride), 16);
        at.row_major = decoration_of(module, type[1], index, SpvDecorationRowMajor) != NONE;
    } else {
        at.offset += (size_t)index * (is_array(type) ? stride_of(module, type)
                                                     : scalar_size(member_type(module, type, 0)));
    }
    return at;
}

static size_t element_offset(struct position at, uint32_t column, uint32_t row, uint32_t size)
{
    return at.offset + (size_t)at.matrix_stride * (at.row_major ? row : column) +
           (size_t)size * (at.row_major ? column : row);
}

static size_t end_of(const struct module *module, const uint32_t *type, struct position at)
{
    uint32_t count = element_count(module, type);
    if (at.offset > MAX_BLOCK_BYTES)
        conclude(module->verification, VERDICT_UNSUPPORTED,
                 "the tool lacks buffers of more than %d MiB", MAX_BLOCK_BYTES >> 20);
    if (opcode_of(type) == SpvOpTypeMatrix) {
        const uint32_t *column = member_type(module, type, 0);
        uint32_t size = scalar_size(member_type(module, column, 0));
        return element_offset(at, count - 1, member_count(module, column) - 1, size) + size;
    }
    size_t end = at.offset + (count ? 0 : scalar_size(type));
    for (uint32_t i = opcode_of(type) == SpvOpTypeStruct || !count ? 0 : count - 1; i < count;
         i++) {
        size_t member_end =
            end_of(module, member_type(module, type, i), position_of(module, type, i, at));
        end = member_end > end ? member_end : end;
    }
    return end;
}

size_t size_of_type(const struct module *module, const uint32_t *type)
{
    size_t end = end_of(module, type, (struct position){.matrix_stride = 16});
    return end ? (end + 15) / 16 * 16 : 16;
}

static uint64_t address_for(const struct filler *filler, const uint32_t *pointer_type)
{
    struct heap *heap = filler->heap;
    const struct module *module = filler->module;
    size_t index = 0;
    while (index < heap->blocks.count && heap->pointer_types.at[index] != pointer_type)
        index++;
    if (index == heap->blocks.count) {
        struct block block = {module, operand_of(module, pointer_type, 3),
                              .repeats = MIN_RUNTIME_ELEMENTS};
        size_t size = size_of_type(module, block.type);
        block.stride = literal_or(
            decoration_of(module, pointer_type[1], NONE, SpvDecorationArrayStride), (uint32_t)size);
        block.buffer = create_buffer(heap->device, (size_t)block.stride * block.repeats + size,
                                     VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
        APPEND(module->verification, heap->blocks, block);
        APPEND(module->verification, heap->pointer_types, pointer_type);
    }
    return address_of(heap->device, &heap->blocks.at[index].buffer);
}

/* A uint64_t or uvec2. */
static bool may_hold_address(const struct module *module, const uint32_t *type)
{
    uint32_t count = opcode_of(type) == SpvOpTypeVector ? member_count(module, type) : 1;
    const uint32_t *scalar = count > 1 ? member_type(module, type, 0) : type;
    return opcode_of(scalar) == SpvOpTypeInt && !word_of(scalar, 3) && count <= 2 &&
           count * scalar_size(scalar) == 8;
}

static void fill_matrix(const struct filler *filler, const uint32_t *type, struct position at)
{
    const uint32_t *column_type = member_type(filler->module, type, 0);
    uint32_t size = scalar_size(member_type(filler->module, column_type, 0));
    for (uint32_t column = 0; column < member_count(filler->module, type); column++)
        for (uint32_t row = 0; row < member_count(filler->module, column_type); row++)
            store_float(filler->bytes + element_offset(at, column, row, size), size,
                        random_matrix_element(filler->random, row == column, at.landmarks));
}

static void fill_value(const struct filler *filler, const uint32_t *type, struct position at)
{
    const struct module *module = filler->module;
    uint8_t *to = filler->bytes + at.offset;
    if (opcode_of(type) == SpvOpTypePointer)
        store_integer(to, 8, address_for(filler, type));
    else if (filler->cast_pointer && may_hold_address(module, type))
        store_integer(to, 8, address_for(filler, filler->cast_pointer));
    else if (opcode_of(type) == SpvOpTypeFloat)
        store_float(to, scalar_size(type), random_float_near(filler->random, at.landmarks));
    else if (opcode_of(type) == SpvOpTypeInt)
        store_integer(to, scalar_size(type), random_integer_near(filler->random, at.landmarks));
    else if (opcode_of(type) == SpvOpTypeMatrix)
        fill_matrix(filler, type, at);
    else
        for (uint32_t i = 0, count = element_count(module, type); i < count; i++) {
            if (opcode_of(type) == SpvOpTypeStruct)
                at.landmarks = landmarks_of(filler->survey, module, type[1], i);
            fill_value(filler, member_type(module, type, i), position_of(module, type, i, at));
        }
}

static const uint32_t *find_cast_pointer(const struct module *module)
{
    if (!has_capability(module, SpvCapabilityPhysicalStorageBufferAddresses))
        return NULL;
    EACH_INSTRUCTION (inst, module)
        if ((opcode_of(inst) == SpvOpConvertUToPtr || opcode_of(inst) == SpvOpBitcast) &&
            opcode_of(operand_of(module, inst, 1)) == SpvOpTypePointer)
            return operand_of(module, inst, 1);
    return NULL;
}

void fill_block(struct random *random, const struct survey *survey, struct heap *heap,
                struct block block)
{
    /*
     * The last draw may have written to the padding between members. Shaders cannot write push
     * constants.
     */
    memset(block.buffer.bytes, 0, block.buffer.handle ? block.buffer.size : 0);
    struct filler filler = {
        random, survey, heap, block.module, block.buffer.bytes, find_cast_pointer(block.module)};
    for (size_t i = 0; i < block.repeats; i++)
        fill_value(&filler, block.type, (struct position){i * block.stride, .matrix_stride = 16});
}

void fill_texels(struct random *random, const struct format *format, const struct buffer *texels)
{
    uint32_t size = format->channel_bytes;
    for (size_t at = 0; at < texels->size; at += size) {
        if (format->encoding == ENCODING_FLOAT)
            store_float(texels->bytes + at, size, random_texel(random));
        else if (format->encoding == ENCODING_NORMALIZED)
            store_integer(texels->bytes + at, size, random_below(random, 1U << 16));
        else
            store_integer(texels->bytes + at, size, random_integer(random));
    }
}
