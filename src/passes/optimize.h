/*
 * Runs the passes on one stage, in turn, until none finds anything to do.
 *
 * Exact code is what feeds a position, a tessellation level or an Invariant output. It must come
 * out the same in every pipeline that the module is part of, or a depth prepass would not match its
 * colour pass. So a stage that has any is first optimized by itself: with every output needed, and
 * with no rule that can change a result. Its exact code is then frozen, and only the rest is
 * optimized for the pipeline.
 */
#ifndef SPVLTO_PASSES_OPTIMIZE_H
#define SPVLTO_PASSES_OPTIMIZE_H

#include "liveness/shader.h"
#include "passes/options.h"

/*
 * The outputs' slots say what the next stage needs. On return, the inputs' slots say what this
 * stage needs.
 */
void optimize_shader(struct shader *shader, const struct pass_options *options);

/*
 * Does what holds for every pipeline: all outputs are needed, and no rule may change a result.
 * Nothing is frozen, so optimize_shader() can later run on a copy of the module.
 */
void optimize_unlinked(struct ir_module *module, const struct pass_options *options);

/* Skips the passes to which new places for the same varyings can give no work. */
struct pass_options options_after_packing(const struct pass_options *options);

/* Runs last. Rewrites the forms that translators and drivers get wrong, and changes no value. */
void make_portable(struct shader *shader, const struct pass_options *options);

#endif
