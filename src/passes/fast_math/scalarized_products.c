/*
 * What matrix_products.c does, for products that are spelled out in scalars or in columns, as
 * rust-gpu writes them. One row of (A * B) * v becomes one of A * (B * v):
 *
 *     sum_j (sum_k a[k] * b[j][k]) * v[j]    =>    sum_k a[k] * (sum_j b[j][k] * v[j])
 *
 * Value numbering then lets the rows share the inner sums. The two forms mirror each other, so `a`
 * must be uniform and `v` must not be: that tells the matrices from the vector.
 *
 * Must not depend on the order of the two operands of a sum or a product, since value numbering may
 * have taken that order from unrelated code.
 */
#include "passes/fast_math/reorder.h"

enum {
    MIN_TERMS = 3,
    MAX_TERMS = IR_MAX_VECTOR,
    /* Of an element of A * B, outside exact code. With more, computing it once is cheaper. */
    MAX_USES = 2
};

/* The terms of ((t0 + t1) + t2) + t3. The first two come in either order. */
struct sum {
    struct ir_inst *terms[MAX_TERMS];
    uint32_t count;
};

/* The names are those of the formula above. */
struct row {
    struct ir_inst *a[MAX_TERMS], *b[MAX_TERMS][MAX_TERMS];
    struct ir_inst *v[MAX_TERMS]; /* NULL stands for 1 */
    uint32_t j_count, k_count;
};

static bool is_product(const struct ir_inst *inst)
{
    return is_loose(inst, SpvOpFMul) || is_loose(inst, SpvOpVectorTimesScalar);
}

static bool is_uniform(const struct reorderer *reorderer, const struct ir_inst *value)
{
    return value->id < reorderer->old_ids && reorderer->is_uniform[value->id];
}

/* Reads a chain of sums of at most `limit` products. */
static bool read_sum(struct ir_inst *value, uint32_t limit, struct sum *sum)
{
    if (is_product(value)) {
        *sum = (struct sum){{value}, 1};
        return true;
    }
    if (limit == 1 || !is_loose(value, SpvOpFAdd))
        return false;
    uint32_t last = is_product(ir_arg(value, 1));
    if (!is_product(ir_arg(value, last)) || !read_sum(ir_arg(value, 1 - last), limit - 1, sum))
        return false;
    sum->terms[sum->count++] = ir_arg(value, last);
    return true;
}

/* What `factor` is multiplied by in `product`, or NULL. */
static struct ir_inst *cofactor(const struct ir_inst *product, const struct ir_inst *factor)
{
    if (ir_arg(product, 0) == factor)
        return ir_arg(product, 1);
    return ir_arg(product, 1) == factor ? ir_arg(product, 0) : NULL;
}

static struct ir_inst *cofactor_in_term(const struct sum *sum, uint32_t k,
                                        const struct ir_inst *factor)
{
    struct ir_inst *found = cofactor(sum->terms[k], factor);
    if (k > 1)
        return found;
    struct ir_inst *beside = cofactor(sum->terms[1 - k], factor);
    return found && beside ? NULL : found ? found : beside;
}

/* Finds a[k], the one factor that term k of all the sums has, and with it each b[j][k]. */
static bool find_common_factor(const struct sum *sums, uint32_t k, struct row *row)
{
    uint32_t found = 0;
    for (uint32_t side = 0; side < 2; side++) {
        struct ir_inst *factor = ir_arg(sums[row->j_count - 1].terms[k], side);
        bool is_common = true;
        for (uint32_t j = 0; j < row->j_count; j++)
            is_common = is_common && cofactor_in_term(&sums[j], k, factor);
        if (is_common)
            row->a[k] = factor;
        found += is_common;
    }
    if (found != 1)
        return false;
    for (uint32_t j = 0; j < row->j_count; j++) {
        row->b[j][k] = cofactor_in_term(&sums[j], k, row->a[k]);
        if (ir_is_vector(row->b[j][k]->type))
            return false;
    }
    return true;
}

/* Whether the two factors are in one of the sum's first two terms, and so not in the other. */
static bool share_a_term(const struct sum *sum, const struct ir_inst *a, const struct ir_inst *b)
{
    return cofactor(sum->terms[0], a) == b || cofactor(sum->terms[1], a) == b;
}

/* Fills in the rest of `row`, if the `elements` that multiply its `v` are a row of a product. */
static bool read_row(const struct reorderer *reorderer, const struct ir_inst *root,
                     struct ir_inst *const *elements, struct row *row)
{
    struct sum sums[MAX_TERMS] = {0};
    bool varies = false;
    for (uint32_t j = 0; j < row->j_count; j++) {
        if (!read_sum(elements[j], MAX_TERMS, &sums[j]) || sums[j].count < MIN_TERMS ||
            sums[j].count != sums[0].count || (row->v[j] && ir_is_vector(row->v[j]->type)))
            return false;
        if (!reorderer->exact &&
            (use_count(reorderer, elements[j]) > MAX_USES || !are_in_one_loop(elements[j], root)))
            return false;
        varies |= row->v[j] && !is_uniform(reorderer, row->v[j]);
    }
    row->k_count = sums[0].count;
    for (uint32_t k = 0; k < row->k_count; k++)
        if (!find_common_factor(sums, k, row) || !is_uniform(reorderer, row->a[k]) ||
            row->a[k]->type != root->type)
            return false;
    for (uint32_t j = 0; j < row->j_count; j++)
        if (share_a_term(&sums[j], row->a[0], row->a[1]))
            return false;
    return varies;
}

/*
 * Tries each factor of each term of `products` as the element of A * B, and counts the ways that
 * work. `translation` is a last element that v multiplies by 1, or NULL.
 */
static uint32_t count_rows(const struct reorderer *reorderer, const struct ir_inst *root,
                           struct ir_inst *products, struct ir_inst *translation, struct row *found)
{
    struct sum sum;
    uint32_t extra = translation != NULL;
    if (!read_sum(products, MAX_TERMS - extra, &sum) || sum.count + extra < MIN_TERMS)
        return 0;
    uint32_t count = 0;
    for (uint32_t sides = 0; sides < 1U << sum.count; sides++) {
        struct row row = {.j_count = sum.count + extra};
        struct ir_inst *elements[MAX_TERMS] = {0};
        for (uint32_t j = 0; j < row.j_count; j++) {
            elements[j] = j < sum.count ? ir_arg(sum.terms[j], sides >> j & 1) : translation;
            row.v[j] = j < sum.count ? ir_arg(sum.terms[j], ~sides >> j & 1) : NULL;
        }
        if (read_row(reorderer, root, elements, &row)) {
            *found = row;
            count++;
        }
    }
    return count;
}

static struct ir_inst *add_term(struct ir_inst *root, struct ir_inst *sum, struct ir_inst *term)
{
    return sum ? build_step(root, SpvOpFAdd, sum->type, sum, term) : term;
}

bool split_scalarized_product(const struct reorderer *reorderer, struct ir_inst *inst)
{
    if (!is_loose(inst, SpvOpFAdd))
        return false;
    struct row row = {0};
    uint32_t ways = count_rows(reorderer, inst, inst, NULL, &row);
    for (uint32_t side = 0; side < 2; side++)
        ways += count_rows(reorderer, inst, ir_arg(inst, side), ir_arg(inst, 1 - side), &row);
    if (ways != 1)
        return false;

    struct ir_inst *outer = NULL;
    for (uint32_t k = 0; k < row.k_count; k++) {
        struct ir_inst *inner = NULL;
        for (uint32_t j = 0; j < row.j_count; j++)
            inner = add_term(inst, inner,
                             row.v[j] ? build_product(inst, row.b[j][k], row.v[j]) : row.b[j][k]);
        outer = add_term(inst, outer, build_product(inst, row.a[k], inner));
    }
    finish_with(inst, outer);
    return true;
}
