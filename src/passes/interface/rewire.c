#include "passes/interface/rewire.h"

#include "ir/constants.h"
#include "ir/opcodes.h"

/* An access to a whole per-vertex array becomes one for each vertex. */
enum {
    MAX_EXPANDED_VERTICES = 6
};

/*
 * Without 16-bit arithmetic, a 16-bit vector can only be loaded, stored and converted. So it is
 * taken apart and put together at 32 bits.
 */
static struct ir_inst *working_type(struct ir_module *module, struct ir_inst *type)
{
    if (!(type->flags & IR_STORAGE_ONLY))
        return type;
    return ir_vector_type(module, ir_resized_type(module, ir_scalar_type(type), 32),
                          ir_vector_size(type));
}

static struct ir_inst *convert(struct ir_cursor at, struct ir_inst *value, struct ir_inst *type)
{
    const struct ir_inst *scalar = ir_scalar_type(type);
    if (value->type == type)
        return value;
    uint32_t op = scalar->op == SpvOpTypeFloat ? SpvOpFConvert
                  : scalar->literals[1]        ? SpvOpSConvert
                                               : SpvOpUConvert;
    return ir_build(at, op, type, &value, 1);
}

static struct ir_inst *widen(struct ir_cursor at, struct ir_inst *value)
{
    return convert(at, value, working_type(at.module, value->type));
}

/* The same bits as a scalar of another type, for a varying that travels in an integer. */
static struct ir_inst *reinterpret(struct ir_cursor at, struct ir_inst *scalar,
                                   struct ir_inst *type)
{
    type = working_type(at.module, ir_scalar_type(type));
    return scalar->type == type ? scalar : ir_build(at, SpvOpBitcast, type, &scalar, 1);
}

/*
 * A conversion may flush a denormal, which a load and a store keep. So a 16-bit float may be
 * widened only if the shader converts it anyway.
 */
static bool widening_may_flush(const struct io_variable *variable,
                               const struct ir_variable_uses *uses)
{
    if (ir_can_invent(variable->type) || ir_scalar_type(variable->type)->op != SpvOpTypeFloat)
        return false;
    for (uint32_t i = 0; i < uses->accesses.count; i++) {
        const struct ir_inst *access = uses->accesses.at[i];
        if (access->op == SpvOpStore && ir_arg(access, 1)->op != SpvOpFConvert)
            return true;
    }
    return uses->is_copied;
}

static enum io_obstacle obstacle_in_access(const struct ir_module *module,
                                           const struct io_variable *variable,
                                           const struct ir_inst *inst)
{
    struct io_access access;
    if (!io_locate(module, variable, inst, &access) ||
        (inst->op == SpvOpStore && access.dynamic_lane))
        return IO_INDEXED;
    if (ir_stores_rounded_value(inst))
        return IO_ROUNDED;
    if (access.all_vertices && !ir_can_invent(variable->type))
        return IO_16_BIT;
    uint32_t vertex_count = ir_member_count(ir_pointee(variable->inst));
    return access.all_vertices && vertex_count - 1 >= MAX_EXPANDED_VERTICES ? IO_UNUSUAL : IO_FREE;
}

enum io_obstacle obstacle_to_rewiring(const struct ir_module *module,
                                      const struct io_variable *variable,
                                      const struct ir_variable_uses *uses)
{
    if (!variable->slot_count)
        return IO_OPEN_LENGTH;
    const struct ir_inst *scalar = ir_scalar_type(variable->type);
    bool can_widen =
        ir_bit_width(scalar) == 16 && (scalar->op == SpvOpTypeInt || scalar->literal_count == 1);
    if (!ir_can_invent(variable->type) && !can_widen)
        return IO_16_BIT;
    if (uses && widening_may_flush(variable, uses))
        return IO_16_BIT;
    if (variable->inst->arg_count)
        return IO_INITIALIZED;
    if (uses && uses->escapes)
        return IO_ESCAPES;
    if (uses && uses->load_count && ir_storage_of(variable->inst) == SpvStorageClassOutput)
        return IO_READ_BACK;
    enum io_obstacle obstacle = IO_FREE;
    for (uint32_t i = 0; uses && i < uses->accesses.count && !obstacle; i++)
        obstacle = obstacle_in_access(module, variable, uses->accesses.at[i]);
    return obstacle;
}

/* Points to the vector that holds the slot or, if `to_lane` is set, to the slot's own scalar. */
static struct ir_inst *build_pointer(struct ir_cursor at, const struct io_slot *slot,
                                     struct ir_inst *vertex, bool to_lane)
{
    const struct io_variable *variable = slot->variable;
    struct ir_inst *indices[IR_MAX_TYPE_DEPTH + 1] = {vertex};
    uint32_t count = variable->per_vertex;
    uint32_t scalar = (uint32_t)(slot - variable->slots);
    for (const struct ir_inst *type = variable->type;
         ir_is_composite(type) && (to_lane || !ir_is_vector(type));) {
        uint32_t member = ir_member_holding(type, &scalar);
        indices[count++] = ir_uint(at.module, member);
        type = ir_member_type(at.module, type, member);
    }
    return ir_build_chain(at, variable->inst, indices, count);
}

struct ir_inst *io_build_load(struct ir_cursor at, const struct io_slot *slot,
                              struct ir_inst *vertex)
{
    struct ir_inst *vector = ir_build_load(at, build_pointer(at, slot, vertex, false));
    vector->flags |= slot->qualifiers & IO_RELAXED ? IR_RELAXED : 0;
    return ir_build_extract_scalar(at, widen(at, vector), slot->lane);
}

static struct ir_inst *load_scalar(struct ir_cursor at, struct ir_inst *type,
                                   const struct io_replacement *replacement, struct ir_inst *vertex)
{
    if (replacement->constant)
        return replacement->constant;
    if (!replacement->stand_in)
        return ir_undef(at.module, working_type(at.module, type));
    return reinterpret(at, io_build_load(at, replacement->stand_in, vertex), type);
}

static struct ir_inst *load_value(struct ir_cursor at, struct ir_inst *type,
                                  const struct io_replacement *replacements, struct ir_inst *vertex)
{
    uint32_t count = ir_member_count(type);
    if (!count)
        return load_scalar(at, type, replacements, vertex);
    struct ir_inst **parts = IR_NEW(at.module->scratch, struct ir_inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = load_value(at, ir_member_type(at.module, type, i), replacements, vertex);
        replacements += parts[i]->type->scalars;
    }
    return ir_build(at, SpvOpCompositeConstruct, type, parts, count);
}

static struct ir_inst *load_access(struct ir_cursor at, const struct io_replacement *replacements,
                                   const struct io_access *access)
{
    struct ir_inst *type = at.before->type;
    if (access->all_vertices) {
        struct ir_inst *vertices[MAX_EXPANDED_VERTICES];
        for (uint32_t i = 0; i < ir_member_count(type); i++)
            vertices[i] = load_value(at, access->type, replacements, ir_uint(at.module, i));
        return ir_build(at, SpvOpCompositeConstruct, type, vertices, ir_member_count(type));
    }
    struct ir_inst *value = load_value(at, working_type(at.module, access->type),
                                       replacements + access->first, access->vertex);
    if (access->dynamic_lane)
        value = ir_build(at, SpvOpVectorExtractDynamic, working_type(at.module, type),
                         (struct ir_inst *[]){value, access->dynamic_lane}, 2);
    return convert(at, value, type);
}

/* `value` is the vector or scalar that the old slots held. */
static void store_vector(struct ir_cursor at, struct ir_inst *value,
                         const struct io_replacement *replacements, struct ir_inst *vertex)
{
    struct ir_inst *scalars[IR_MAX_VECTOR] = {0};
    const struct io_slot *place = NULL;
    uint32_t count = 0;
    bool together = true;
    for (uint32_t i = 0; i < ir_vector_size(value->type); i++) {
        if (!replacements[i].stand_in)
            continue;
        together &= !place || place->variable == replacements[i].stand_in->variable;
        place = replacements[i].stand_in;
        scalars[i] = ir_build_extract(at, value, &i, ir_is_vector(value->type));
        scalars[i] = reinterpret(at, scalars[i], place->type);
        count++;
    }
    if (place && together && count > 1 && count == place->variable->slot_count) {
        struct ir_inst *parts[IR_MAX_VECTOR] = {0};
        for (uint32_t i = 0; i < IR_MAX_VECTOR; i++)
            if (scalars[i])
                parts[replacements[i].stand_in->lane] = scalars[i];
        struct ir_inst *vector = ir_build(at, SpvOpCompositeConstruct,
                                          working_type(at.module, place->type), parts, count);
        vector = convert(at, vector, place->type);
        ir_build_store(at, build_pointer(at, place, vertex, false), vector);
        return;
    }
    for (uint32_t i = 0; i < IR_MAX_VECTOR; i++) {
        if (!scalars[i])
            continue;
        struct ir_inst *scalar =
            convert(at, scalars[i], ir_scalar_type(replacements[i].stand_in->type));
        ir_build_store(at, build_pointer(at, replacements[i].stand_in, vertex, true), scalar);
    }
}

static void store_value(struct ir_cursor at, struct ir_inst *value,
                        const struct io_replacement *replacements, struct ir_inst *vertex)
{
    if (ir_is_vector(value->type) || !ir_is_composite(value->type)) {
        store_vector(at, widen(at, value), replacements, vertex);
        return;
    }
    for (uint32_t i = 0; i < ir_member_count(value->type); i++) {
        struct ir_inst *member = ir_build_extract(at, value, &i, 1);
        store_value(at, member, replacements, vertex);
        replacements += member->type->scalars;
    }
}

static void store_access(struct ir_cursor at, const struct io_replacement *replacements,
                         const struct io_access *access)
{
    struct ir_inst *value = ir_arg(at.before, 1);
    if (!access->all_vertices)
        store_value(at, value, replacements + access->first, access->vertex);
    for (uint32_t i = 0; access->all_vertices && i < ir_member_count(value->type); i++)
        store_value(at, ir_build_extract(at, value, &i, 1), replacements, ir_uint(at.module, i));
}

void rewire(struct ir_module *module, const struct io_variable *variable,
            const struct ir_variable_uses *uses, const struct io_replacement *replacements)
{
    for (uint32_t i = 0; uses && i < uses->accesses.count; i++) {
        struct ir_inst *inst = uses->accesses.at[i];
        struct io_access access;
        io_locate(module, variable, inst, &access);
        if (inst->op == SpvOpLoad) {
            ir_replace(inst, load_access(ir_before(inst), replacements, &access));
        } else {
            store_access(ir_before(inst), replacements, &access);
            ir_remove(inst);
            module->known_absent = 0; /* a bundle may now be stored in parts */
        }
    }
}
