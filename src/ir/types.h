/*
 * Questions about types, and new types.
 *
 * A type's `scalars` counts its leaves, depth first. It is 0 where that number is open or above
 * IR_MAX_SCALARS. Its `lanes` is how many bits of an ir_lanes mask stand for those leaves. Up to 64
 * leaves get a lane each. In a larger type, all members share the same lanes: a set bit then means
 * "in some member".
 */
#ifndef SPVLTO_IR_TYPES_H
#define SPVLTO_IR_TYPES_H

#include "ir/module.h"

enum {
    IR_MAX_SCALARS = 4096,
    IR_MAX_TYPE_DEPTH = 64,
    IR_MAX_VECTOR = 4
};

typedef uint64_t ir_lanes;
#define IR_ALL_LANES (~(ir_lanes)0)

/* Derives `scalars`, `lanes`, `depth` and the flags of a new type. */
void ir_measure_type(struct ir_module *module, struct ir_inst *type);

struct ir_inst *ir_bool_type(struct ir_module *module);
struct ir_inst *ir_uint_type(struct ir_module *module);
/* The integer or float type of that kind and another width. */
struct ir_inst *ir_resized_type(struct ir_module *module, const struct ir_inst *scalar,
                                uint32_t width);
struct ir_inst *ir_vector_type(struct ir_module *module, struct ir_inst *scalar, uint32_t count);
struct ir_inst *ir_array_type(struct ir_module *module, struct ir_inst *element,
                              struct ir_inst *length);
struct ir_inst *ir_pointer_type(struct ir_module *module, uint32_t storage,
                                struct ir_inst *pointee);

static inline bool ir_is_vector(const struct ir_inst *type)
{
    return type->op == SpvOpTypeVector;
}

static inline bool ir_is_aggregate(const struct ir_inst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct;
}

static inline bool ir_is_composite(const struct ir_inst *type)
{
    return type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix ||
           type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray ||
           type->op == SpvOpTypeStruct;
}

/* A vector's component type; any other type itself. */
static inline struct ir_inst *ir_scalar_type(struct ir_inst *type)
{
    return ir_is_vector(type) ? type->args[0] : type;
}

static inline uint32_t ir_vector_size(const struct ir_inst *type)
{
    return ir_is_vector(type) ? type->literals[0] : 1;
}

/* Whether a phi may have this type. A module has such logical pointers only if it may select them.
 */
static inline bool ir_can_be_phi(const struct ir_inst *type)
{
    return !(type->flags & IR_OPAQUE) ||
           (type->op == SpvOpTypePointer && (type->literals[0] == SpvStorageClassStorageBuffer ||
                                             type->literals[0] == SpvStorageClassWorkgroup));
}

/* Of an integer or float type. */
static inline uint32_t ir_bit_width(const struct ir_inst *scalar)
{
    return scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat ? scalar->literals[0] : 0;
}

/* Of an OpTypeArray. 0 if it is open. */
uint32_t ir_array_length(const struct ir_inst *array);

/* 0 for a type that is not a composite, and for an array of open length. */
static inline uint32_t ir_member_count(const struct ir_inst *type)
{
    if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        return type->literals[0];
    if (type->op == SpvOpTypeStruct)
        return type->arg_count;
    return type->op == SpvOpTypeArray ? ir_array_length(type) : 0;
}

/* Any index will do for an array, matrix or vector. Refuses a member that does not exist. */
static inline struct ir_inst *ir_member_type(const struct ir_module *module,
                                             const struct ir_inst *type, uint32_t index)
{
    if (type->op != SpvOpTypeStruct)
        index = 0;
    if (!ir_is_composite(type) || index >= type->arg_count)
        ir_malformed(module, "an index names a member that its type does not have");
    return type->args[index];
}

/* Whether types of two modules have one shape. What a pointer points to does not count. */
bool ir_types_match(const struct ir_inst *a, const struct ir_inst *b);

/* The element of an array, at any depth; any other type itself. */
struct ir_inst *ir_strip_arrays(struct ir_inst *type);

/* The position of a member's first leaf, among the type's scalars or its lanes. */
uint32_t ir_first_scalar(const struct ir_inst *type, uint32_t index);
uint32_t ir_first_lane(const struct ir_inst *type, uint32_t index);

/* The member of a composite that has that scalar. Makes `scalar` count from the member's start. */
uint32_t ir_member_holding(const struct ir_inst *type, uint32_t *scalar);

static inline uint32_t ir_count_lanes(ir_lanes lanes)
{
    uint32_t count = 0;
    for (; lanes; lanes &= lanes - 1)
        count++;
    return count;
}

static inline ir_lanes ir_lanes_of(const struct ir_inst *type)
{
    assert(type->lanes);
    return IR_ALL_LANES >> (64 - type->lanes);
}

#endif
