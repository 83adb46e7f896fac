/*
 * Multiplies a vector by one matrix after the other, and not by their product.
 *
 *     projection * view * p    =>    projection * (view * p)
 *     mat3(view * model) * n    =>    (view * (model * vec4(n, 0))).xyz
 *
 * The vector may be on either side, and the product may be transposed, or taken apart and rebuilt.
 */
#include "analysis/scalars.h"
#include "ir/constants.h"
#include "passes/fast_math/reorder.h"

enum {
    MAX_TRACE_STEPS = 16,
    /* A product of two N x N matrices costs as much as N products with a vector. */
    COST_OF_PRODUCT = 12
};

/* A matrix that is the upper left of a product of matrices, or of its transpose. */
struct view {
    struct ir_inst *product; /* NULL for any other matrix */
    bool is_transposed;
};

static uint32_t columns_of(const struct ir_inst *matrix)
{
    uint32_t count = ir_member_count(matrix->type);
    assert(count);
    return count;
}

static uint32_t rows_of(const struct ir_inst *matrix)
{
    return ir_vector_size(matrix->type->args[0]);
}

static bool step_through_transpose(struct scalar *element)
{
    if (element->value->op != SpvOpTranspose)
        return false;
    const struct ir_inst *transpose = element->value;
    uint32_t column = element->index / rows_of(transpose);
    uint32_t row = element->index % rows_of(transpose);
    *element = (struct scalar){ir_arg(transpose, 0), row * columns_of(transpose) + column};
    return true;
}

static struct scalar trace(struct ir_module *module, struct ir_inst *matrix, uint32_t index)
{
    struct scalar element = {matrix, index};
    for (int i = 0; i < MAX_TRACE_STEPS; i++)
        if (!step_to_operand(module, &element) && !step_through_transpose(&element))
            break;
    return element;
}

static struct view view_of(struct ir_module *module, struct ir_inst *matrix)
{
    struct scalar second = trace(module, matrix, 1);
    struct view view = {second.value, second.index != 1};
    if (!is_loose(view.product, SpvOpMatrixTimesMatrix))
        return (struct view){0};
    uint32_t stride = rows_of(view.product);
    if ((view.is_transposed ? columns_of(matrix) : rows_of(matrix)) > stride)
        return (struct view){0};
    for (uint32_t i = 0; i < matrix->type->scalars; i++) {
        uint32_t column = i / rows_of(matrix);
        uint32_t row = i % rows_of(matrix);
        uint32_t index = view.is_transposed ? row * stride + column : column * stride + row;
        if (!is_same_scalar(trace(module, matrix, i), (struct scalar){view.product, index}))
            return (struct view){0};
    }
    return view;
}

/* Which operand is the matrix, if `inst` is a loose product of one with a vector; or IR_NONE. */
static uint32_t matrix_operand(const struct ir_inst *inst)
{
    if (is_loose(inst, SpvOpMatrixTimesVector))
        return 0;
    return is_loose(inst, SpvOpVectorTimesMatrix) ? 1 : IR_NONE;
}

static void charge(const struct reorderer *reorderer, const struct ir_inst *value, uint32_t cost)
{
    if (value->id < reorderer->old_ids && reorderer->cost_to_split[value->id] < COST_OF_PRODUCT)
        reorderer->cost_to_split[value->id] += cost;
}

static bool pays_to_split(const struct reorderer *reorderer, const struct ir_inst *product)
{
    return reorderer->cost_to_split[product->id] < COST_OF_PRODUCT;
}

/* What it costs to keep `user` working, if operand `index` is of a product that is split. */
static void charge_operand(const struct reorderer *reorderer, const struct ir_inst *user,
                           uint32_t index)
{
    struct ir_inst *operand = ir_arg(user, index);
    bool is_split_too = is_loose(user, SpvOpMatrixTimesMatrix) && pays_to_split(reorderer, user);
    if (!ir_is_frozen(user) && (is_split_too || matrix_operand(user) == index)) {
        const struct ir_inst *product = view_of(reorderer->module, operand).product;
        if (product && are_in_one_loop(product, user)) {
            charge(reorderer, product,
                   is_split_too ? reorderer->cost_to_split[user->id]
                                : COST_OF_PRODUCT / columns_of(operand));
            return;
        }
    }
    bool only_rearranges =
        ir_is_pure(user) && (ir_only_moves_data(user) || user->op == SpvOpTranspose);
    if (!only_rearranges || !pays_to_split(reorderer, user))
        charge(reorderer, operand, COST_OF_PRODUCT);
}

/*
 * Splitting a product costs one more multiplication for each vector that it applies to. If anything
 * else needs the product, it stays, which costs all that splitting could save.
 */
void price_matrix_products(const struct reorderer *reorderer, const struct ir_function *function)
{
    IR_EACH_BLOCK (block, function) /* only a phi can come before its operand */
        for (const struct ir_inst *phi = block->first; phi->op == SpvOpPhi; phi = phi->next)
            for (uint32_t i = 0; i < phi->arg_count; i++)
                charge(reorderer, ir_arg(phi, i), COST_OF_PRODUCT);
    for (uint32_t i = function->blocks.count; i-- > 0;)
        for (const struct ir_inst *inst = function->blocks.at[i]->last; inst; inst = inst->prev)
            for (uint32_t j = 0; j < inst->arg_count && !ir_is_debug(inst); j++)
                charge_operand(reorderer, inst, j);
}

static struct ir_inst *pad_with_zeros(struct ir_inst *root, struct ir_inst *vector, uint32_t size)
{
    struct ir_cursor at = ir_before(root);
    struct ir_inst *scalar = ir_scalar_type(vector->type);
    struct ir_inst *parts[IR_MAX_VECTOR] = {vector};
    uint32_t count = 1;
    for (uint32_t i = ir_vector_size(vector->type); i < size; i++)
        parts[count++] = ir_zero(at.module, scalar);
    return count == 1 ? vector
                      : ir_build(at, SpvOpCompositeConstruct,
                                 ir_vector_type(at.module, scalar, size), parts, count);
}

static struct ir_inst *transform(struct ir_inst *root, struct ir_inst *matrix,
                                 struct ir_inst *vector, bool is_row)
{
    uint32_t size = is_row ? columns_of(matrix) : rows_of(matrix);
    struct ir_inst *type = ir_vector_type(ir_before(root).module, ir_scalar_type(root->type), size);
    vector = pad_with_zeros(root, vector, is_row ? rows_of(matrix) : columns_of(matrix));
    return is_row ? build_step(root, SpvOpVectorTimesMatrix, type, vector, matrix)
                  : build_step(root, SpvOpMatrixTimesVector, type, matrix, vector);
}

bool split_matrix_product(const struct reorderer *reorderer, struct ir_inst *inst)
{
    uint32_t index = matrix_operand(inst);
    if (index == IR_NONE)
        return false;
    struct view view = view_of(reorderer->module, ir_arg(inst, index));
    if (!view.product || (!reorderer->exact && !pays_to_split(reorderer, view.product)))
        return false;

    bool is_row = (index == 1) != view.is_transposed;
    struct ir_inst *result = ir_arg(inst, 1 - index);
    result = transform(inst, ir_arg(view.product, !is_row), result, is_row);
    result = transform(inst, ir_arg(view.product, is_row), result, is_row);
    if (result->type == inst->type)
        finish_with(inst, result);
    else
        ir_rewrite(reorderer->module, inst, SpvOpVectorShuffle,
                   (struct ir_inst *[]){result, result}, 2, (const uint32_t[]){0, 1, 2, 3},
                   ir_vector_size(inst->type));
    return true;
}
