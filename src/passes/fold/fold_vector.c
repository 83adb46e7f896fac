/*
 * Traces each lane of a construct, insert or shuffle back to where it was computed, and spells the
 * vector as one instruction on those sources, so that the steps in between can die.
 *
 *     vec3(v.x, v.y, w.z)    =>    shuffle(v, w, 0, 1, 6)
 */
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/constants.h"
#include "passes/fold/fold.h"

enum {
    MAX_TRACE_STEPS = 16
};

/* One lane, as a scalar value, as a lane of a vector, or as both. */
struct lane {
    struct ir_inst *scalar;
    struct ir_inst *vector;
    uint32_t index;
};

/* One instruction that could build the vector. */
struct spelling {
    struct ir_inst *args[IR_MAX_VECTOR];
    uint32_t literals[IR_MAX_VECTOR];
    uint32_t arg_count, literal_count;
};

static bool is_known_lane(struct lane lane)
{
    return lane.scalar && ir_is_constant_or_undef(lane.scalar);
}

/* Whether the lane is undefined, so that any value will do. */
static bool is_undefined(struct lane lane)
{
    return lane.scalar && ir_is_undef(lane.scalar);
}

static struct lane scalar_lane(struct ir_inst *scalar)
{
    if (scalar->op == SpvOpCompositeExtract && scalar->literal_count == 1 &&
        ir_is_vector(ir_arg(scalar, 0)->type))
        return (struct lane){scalar, ir_arg(scalar, 0), scalar->literals[0]};
    return (struct lane){.scalar = scalar};
}

/* Stops at a vector that was computed or extracted, and not merely rearranged. */
static struct lane trace(struct ir_module *module, struct ir_inst *vector, uint32_t index)
{
    struct scalar at = {vector, index};
    for (int i = 0; i < MAX_TRACE_STEPS && ir_is_vector(at.value->type); i++) {
        if (ir_is_constant_or_undef(at.value))
            return (struct lane){.scalar = ir_constant_part(module, at.value, at.index)};
        if (!at.value->block || at.value->op == SpvOpCompositeExtract ||
            !step_to_operand(module, &at))
            break;
    }
    return ir_is_vector(at.value->type) ? (struct lane){NULL, at.value, at.index}
                                        : scalar_lane(at.value);
}

/* The vector that fills the lanes from `first` on, whole and in order, or NULL. */
static struct ir_inst *whole_vector_at(const struct lane *lanes, uint32_t first, uint32_t count)
{
    struct ir_inst *vector = NULL;
    for (uint32_t i = first; i < count && !vector; i++) {
        if (!is_undefined(lanes[i]) && (!lanes[i].vector || lanes[i].index != i - first))
            return NULL;
        vector = lanes[i].vector;
    }
    if (!vector || first + ir_vector_size(vector->type) > count)
        return NULL;
    for (uint32_t i = 0; i < ir_vector_size(vector->type); i++)
        if (!is_undefined(lanes[first + i]) &&
            (lanes[first + i].vector != vector || lanes[first + i].index != i))
            return NULL;
    return vector;
}

/* Where `allow_extracts` is false, no part may be a lane that had to be taken out of a vector. */
static bool spell_construct(const struct lane *lanes, uint32_t count, bool allow_extracts,
                            struct spelling *spelling)
{
    *spelling = (struct spelling){0};
    for (uint32_t i = 0; i < count;) {
        struct ir_inst *part = whole_vector_at(lanes, i, count);
        if (!part && (allow_extracts || !lanes[i].vector))
            part = lanes[i].scalar;
        if (!part)
            return false;
        spelling->args[spelling->arg_count++] = part;
        i += ir_vector_size(part->type);
    }
    return true;
}

/* The lanes that are constant, as one vector with each in its own place. */
static struct ir_inst *constant_source(struct ir_module *module, struct ir_inst *type,
                                       const struct lane *lanes)
{
    struct ir_inst *parts[IR_MAX_VECTOR];
    for (uint32_t i = 0; i < ir_vector_size(type); i++)
        parts[i] = lanes[i].scalar && ir_is_constant(lanes[i].scalar)
                       ? lanes[i].scalar
                       : ir_zero(module, ir_scalar_type(type));
    return ir_composite_constant(module, type, parts, ir_vector_size(type));
}

static bool spell_shuffle(struct ir_module *module, struct ir_inst *type, const struct lane *lanes,
                          struct spelling *spelling)
{
    struct ir_inst **sources = spelling->args;
    *spelling = (struct spelling){.arg_count = 2, .literal_count = ir_vector_size(type)};
    for (uint32_t i = 0; i < spelling->literal_count; i++) {
        struct lane lane = lanes[i];
        if (is_undefined(lane))
            continue;
        if (is_known_lane(lane))
            lane = (struct lane){NULL, constant_source(module, type, lanes), i};
        uint32_t side = sources[0] && sources[0] != lane.vector;
        if (!lane.vector || (sources[side] && sources[side] != lane.vector))
            return false;
        sources[side] = lane.vector;
        spelling->literals[i] = lane.index + (side ? ir_vector_size(sources[0]->type) : 0);
    }
    if (!sources[1])
        sources[1] = sources[0];
    return true;
}

/* An insert serves if the vector equals another vector in all lanes but one. */
static bool spell_insert(const struct ir_inst *type, const struct lane *lanes,
                         struct spelling *spelling)
{
    *spelling = (struct spelling){.arg_count = 2, .literal_count = 1};
    for (uint32_t i = 0; i < ir_vector_size(type); i++) {
        struct ir_inst *base = lanes[i].vector;
        if (is_undefined(lanes[i]))
            continue;
        if (!base && !spelling->args[0]) {
            spelling->args[0] = lanes[i].scalar;
            spelling->literals[0] = i;
        } else if (base && base->type == type && lanes[i].index == i &&
                   (!spelling->args[1] || spelling->args[1] == base)) {
            spelling->args[1] = base;
        } else {
            return false;
        }
    }
    return spelling->args[0] && spelling->args[1];
}

static struct ir_inst *respell(struct ir_module *module, struct ir_inst *inst, uint32_t op,
                               struct spelling *spelling)
{
    bool is_same = inst->op == op && inst->arg_count == spelling->arg_count &&
                   inst->literal_count == spelling->literal_count;
    for (uint32_t i = 0; is_same && i < inst->arg_count; i++)
        is_same = ir_arg(inst, i) == spelling->args[i];
    for (uint32_t i = 0; is_same && i < inst->literal_count; i++)
        is_same = inst->literals[i] == spelling->literals[i];
    if (is_same)
        return NULL;
    ir_rewrite(module, inst, op, spelling->args, spelling->arg_count, spelling->literals,
               spelling->literal_count);
    return inst;
}

/* Whether it was worked out, loaded or taken from an aggregate, so that tracing stops at it. */
static bool is_computed(const struct ir_inst *value)
{
    if (value->op == SpvOpCompositeExtract)
        return value->literal_count && !ir_is_vector(ir_arg(value, 0)->type);
    return value->block && !ir_only_moves_data(value) && !ir_is_undef(value);
}

/* Whether it picks lanes of one computed vector, and does not begin with the whole of it. */
static bool is_plain_swizzle(const struct ir_inst *shuffle)
{
    const struct ir_inst *source = ir_arg(shuffle, 0);
    uint32_t size = ir_vector_size(source->type);
    bool begins_whole = shuffle->literal_count >= size;
    if (source != ir_arg(shuffle, 1) || !is_computed(source))
        return false;
    for (uint32_t i = 0; i < shuffle->literal_count; i++) {
        if (shuffle->literals[i] >= size)
            return false;
        begins_whole &= i >= size || shuffle->literals[i] == i;
    }
    return !begins_whole;
}

/* Whether it joins computed values, perhaps with constant scalars. */
static bool is_plain_construct(const struct ir_inst *construct)
{
    bool has_computed_part = false;
    for (uint32_t i = 0; i < construct->arg_count; i++) {
        const struct ir_inst *part = ir_arg(construct, i);
        if (is_computed(part))
            has_computed_part = true;
        else if (part->op != SpvOpConstant)
            return false;
    }
    return has_computed_part && construct->arg_count > 1;
}

static struct ir_inst *trace_and_respell(struct ir_module *module, struct ir_inst *inst)
{
    uint32_t count = ir_vector_size(inst->type);
    struct lane lanes[IR_MAX_VECTOR];
    struct ir_inst *scalars[IR_MAX_VECTOR];
    bool all_known = true;
    for (uint32_t i = 0; i < count; i++) {
        lanes[i] = trace(module, inst, i);
        scalars[i] = lanes[i].scalar;
        all_known &= is_known_lane(lanes[i]);
        if (lanes[i].vector == inst)
            return NULL;
    }
    if (all_known)
        return ir_composite_constant(module, inst->type, scalars, count);

    struct spelling spelling;
    if (spell_construct(lanes, count, false, &spelling))
        return spelling.arg_count == 1 ? spelling.args[0]
                                       : respell(module, inst, SpvOpCompositeConstruct, &spelling);
    if (spell_shuffle(module, inst->type, lanes, &spelling))
        return respell(module, inst, SpvOpVectorShuffle, &spelling);
    if (spell_insert(inst->type, lanes, &spelling))
        return respell(module, inst, SpvOpCompositeInsert, &spelling);
    if (spell_construct(lanes, count, true, &spelling))
        return respell(module, inst, SpvOpCompositeConstruct, &spelling);
    return NULL;
}

struct ir_inst *fold_vector(struct ir_module *module, struct ir_inst *inst)
{
    /* The two commonest forms are already spelled as tracing would spell them. */
    if ((inst->op == SpvOpVectorShuffle && is_plain_swizzle(inst)) ||
        (inst->op == SpvOpCompositeConstruct && is_plain_construct(inst)))
        return NULL;
    return trace_and_respell(module, inst);
}
