#include "link/variant.h"

#include "passes/optimize.h"
#include "passes/specialize/specialize.h"

static bool is_baked_size(const struct specialization *specialization, uint32_t index)
{
    return specialization->constants[index].sizes_a_type && specialization->values[index].is_given;
}

bool is_variant(const struct specialization *specialization)
{
    for (uint32_t i = 0; i < specialization->count; i++)
        if (specialization->values[i].is_given && !is_baked_size(specialization, i))
            return true;
    return false;
}

bool have_same_sizes(const struct specialization *a, const struct specialization *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (is_baked_size(a, i) != is_baked_size(b, i) ||
            (is_baked_size(a, i) && a->values[i].bits != b->values[i].bits))
            return false;
    return true;
}

struct ir_module *bake_sizes(struct ir_context *context, const struct original *original)
{
    const struct specialization *all = &original->specialization;
    struct ir_spec_value *sizes = IR_NEW(&context->lasting, struct ir_spec_value, all->count);
    bool has_any = false;
    for (uint32_t i = 0; i < all->count; i++) {
        sizes[i] = (struct ir_spec_value){all->values[i].bits, is_baked_size(all, i)};
        has_any |= sizes[i].is_given;
    }
    return has_any ? read_baked(context, original, sizes) : original->module;
}

bool can_use_generic_form(const struct pass_options *options)
{
    /* Fast math comes after it, and printing changes nothing. */
    struct pass_options others = *options;
    others.fast_math = false;
    others.print_after = 0;
    return !has_special_requests(&others);
}

const struct ir_module *make_generic_form(struct ir_module *sized,
                                          const struct pass_options *options)
{
    optimize_unlinked(sized, options);
    return specialize(sized->context, sized, NULL);
}

struct ir_module *make_variant(struct ir_context *context, const struct ir_module *generic,
                               const struct specialization *specialization)
{
    /* The generic form no longer has the constants that were baked before it. */
    struct ir_spec_value *values =
        IR_NEW(&context->lasting, struct ir_spec_value, specialization->count);
    for (uint32_t i = 0, count = 0; i < specialization->count; i++)
        if (!is_baked_size(specialization, i))
            values[count++] = specialization->values[i];
    return specialize(context, generic, values);
}
