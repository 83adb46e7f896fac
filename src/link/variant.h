/*
 * How a module's constants get baked.
 *
 * Those that size a type are baked as the words are read. The module is then optimized by itself
 * with the others still open, which gives its generic form. Each variant is a specialized copy of
 * that. The steps are the same whether or not spvlto_parse() takes the first two, and so is the
 * result.
 */
#ifndef SPVLTO_LINK_VARIANT_H
#define SPVLTO_LINK_VARIANT_H

#include "link/original.h"
#include "passes/options.h"

/* Whether a constant that sizes no type has a value. */
bool is_variant(const struct specialization *specialization);

/* Whether the two give the same values to the constants that size a type. */
bool have_same_sizes(const struct specialization *a, const struct specialization *b);

/* The module with only its sizes baked. That is `original->module` itself if there are none. */
struct ir_module *bake_sizes(struct ir_context *context, const struct original *original);

/* False for options that change how a generic form would be made. */
bool can_use_generic_form(const struct pass_options *options);

/* Changes `sized`, which must not be used again. */
const struct ir_module *make_generic_form(struct ir_module *sized,
                                          const struct pass_options *options);

struct ir_module *make_variant(struct ir_context *context, const struct ir_module *generic,
                               const struct specialization *specialization);

#endif
