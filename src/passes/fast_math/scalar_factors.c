/*
 * Multiplies the scalars of a product with each other first, so that only one scales the vector.
 *
 *     light * shadow * albedo * n_dot_l    =>    (light * albedo) * (shadow * n_dot_l)
 *
 * Must not take apart a partial product that something else uses, so it is not for exact code.
 */
#include "ir/opcodes.h"
#include "passes/fast_math/reorder.h"

enum {
    MAX_FACTORS = 16,
    MAX_SPLAT_DEPTH = 3
};

struct factors {
    struct ir_inst *vectors[MAX_FACTORS], *scalars[MAX_FACTORS];
    uint32_t vector_count, scalar_count;
    uint32_t products; /* the partial products that were taken apart */
};

/* Whether all its components are one value, which a driver then computes only once. */
static bool is_splat(const struct ir_inst *value, int depth)
{
    if (!ir_is_vector(value->type))
        return true;
    bool is_list = value->op == SpvOpCompositeConstruct || value->op == SpvOpConstantComposite;
    if (is_list ? value->arg_count != ir_vector_size(value->type)
                : !depth || !ir_is_pure(value) || !ir_has_trait(value, OP_LANEWISE))
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (is_list ? ir_arg(value, i) != ir_arg(value, 0) : !is_splat(ir_arg(value, i), depth - 1))
            return false;
    return true;
}

/* The scalars' product may leave the range of 16 bits, where the original stayed inside it. */
static bool is_wide_vector_product(const struct ir_inst *inst)
{
    return (is_loose(inst, SpvOpFMul) || is_loose(inst, SpvOpVectorTimesScalar)) &&
           ir_is_vector(inst->type) && ir_bit_width(ir_scalar_type(inst->type)) >= 32 &&
           !(inst->flags & (IR_RELAXED | IR_FROZEN));
}

static void collect(const struct reorderer *reorderer, const struct ir_inst *product,
                    struct factors *factors)
{
    factors->products++;
    for (uint32_t i = 0; i < 2; i++) {
        struct ir_inst *factor = ir_arg(product, i);
        if (is_wide_vector_product(factor) && use_count(reorderer, factor) == 1 &&
            factor->block == product->block && factors->products + 1 < MAX_FACTORS)
            collect(reorderer, factor, factors);
        else if (!is_splat(factor, MAX_SPLAT_DEPTH))
            factors->vectors[factors->vector_count++] = factor;
        else
            factors->scalars[factors->scalar_count++] = factor;
    }
}

static struct ir_inst *multiply_all(struct ir_inst *root, struct ir_inst *const *values,
                                    uint32_t count)
{
    struct ir_inst *product = values[0];
    for (uint32_t i = 1; i < count; i++)
        product = build_product(root, product, values[i]);
    return product;
}

bool gather_scalar_factors(const struct reorderer *reorderer, struct ir_inst *inst)
{
    if (!is_wide_vector_product(inst))
        return false;
    struct factors factors = {0};
    collect(reorderer, inst, &factors);
    if (factors.scalar_count < 2 || !factors.vector_count)
        return false;
    for (uint32_t i = 0; i < factors.scalar_count; i++)
        if (ir_is_vector(factors.scalars[i]->type))
            factors.scalars[i] = ir_build_extract_scalar(ir_before(inst), factors.scalars[i], 0);
    struct ir_inst *vector = multiply_all(inst, factors.vectors, factors.vector_count);
    struct ir_inst *scalar = multiply_all(inst, factors.scalars, factors.scalar_count);
    finish_with(inst, build_product(inst, vector, scalar));
    return true;
}
