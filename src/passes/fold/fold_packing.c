/*
 * Evaluates the instructions that pack a constant vector into one scalar, or unpack it.
 *
 *     packUnorm4x8(vec4(1, 0, 0, 1))    =>    0xFF0000FF
 *
 * Must not round a value that lies about halfway, since a driver may go either way there.
 */
#include <math.h>

#include "ir/constants.h"
#include "ir/numeric/floats.h"
#include "passes/fold/fold.h"

enum encoding {
    NOT_PACKING,
    RAW,
    HALF,
    UNORM,
    SNORM
};

static enum encoding encoding_of(uint32_t op)
{
    switch (op) {
    case SpvOpBitcast:
    case IR_GLSL(PackDouble2x32):
    case IR_GLSL(UnpackDouble2x32):
        return RAW;
    case IR_GLSL(PackHalf2x16):
    case IR_GLSL(UnpackHalf2x16):
        return HALF;
    case IR_GLSL(PackUnorm4x8):
    case IR_GLSL(PackUnorm2x16):
    case IR_GLSL(UnpackUnorm4x8):
    case IR_GLSL(UnpackUnorm2x16):
        return UNORM;
    case IR_GLSL(PackSnorm4x8):
    case IR_GLSL(PackSnorm2x16):
    case IR_GLSL(UnpackSnorm4x8):
    case IR_GLSL(UnpackSnorm2x16):
        return SNORM;
    default:
        return NOT_PACKING;
    }
}

struct packing {
    enum encoding encoding;
    uint32_t field_width;
    bool may_round;
};

/* The field that stands for 1.0. */
static double scale_of(struct packing packing)
{
    return (double)ir_truncate(UINT64_MAX, packing.field_width - (packing.encoding == SNORM));
}

static bool encode(struct packing packing, double value, uint32_t width, uint64_t *bits)
{
    double rounded = 0;
    return ir_float_to_bits(value, width, bits) && ir_float_from_bits(*bits, width, &rounded) &&
           (packing.may_round || rounded == value);
}

/* These two convert `bits` in place, between a component and its field. */
static bool pack(struct packing packing, uint64_t *bits)
{
    double value = 0;
    if (packing.encoding == RAW)
        return true;
    if (!ir_float_from_bits(*bits, 32, &value))
        return false;
    if (packing.encoding == HALF)
        return encode(packing, value, 16, bits);
    double scaled = fmin(fmax(value, packing.encoding == SNORM ? -1 : 0), 1) * scale_of(packing);
    *bits = (uint64_t)(int64_t)rint(scaled);
    return fabs(scaled - rint(scaled)) < 0.49;
}

static bool unpack(struct packing packing, uint64_t *bits)
{
    double value = 0;
    if (packing.encoding == RAW)
        return true;
    if (packing.encoding == HALF)
        return ir_float_from_bits(*bits, 16, &value) && encode(packing, value, 32, bits);
    value = packing.encoding == SNORM ? (double)ir_sign_extend(*bits, packing.field_width)
                                      : (double)*bits;
    return encode(packing, fmax(value / scale_of(packing), -1), 32, bits);
}

struct ir_inst *fold_packing(struct ir_module *module, struct ir_inst *inst)
{
    const struct ir_inst *source = ir_arg(inst, 0);
    bool packs = !ir_is_vector(inst->type);
    struct ir_inst *vector = packs ? source->type : inst->type;
    uint32_t width = ir_bit_width(packs ? inst->type : source->type);
    uint32_t count = ir_vector_size(vector);
    struct packing packing = {encoding_of(inst->op), width / count, may_approximate(module, inst)};
    uint64_t whole = 0;
    if (!packing.encoding || count == 1 || packing.field_width < 8 ||
        !has_default_rounding(module, inst) || (!packs && !ir_constant_bits(source, 0, &whole)))
        return NULL;

    uint64_t components[IR_MAX_VECTOR] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t shift = i * packing.field_width;
        uint64_t *bits = &components[i];
        *bits = ir_truncate(whole >> shift, packing.field_width);
        if (packs ? !ir_constant_bits(source, i, bits) || !pack(packing, bits)
                  : !unpack(packing, bits))
            return NULL;
        if (packs)
            whole |= ir_truncate(*bits, packing.field_width) << shift;
    }
    return make_constant(module, inst->type, packs ? &whole : components);
}
