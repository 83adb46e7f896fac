#include "passes/optimize.h"

#include "ir/check.h"
#include "passes/dead_code.h"
#include "passes/initializers.h"
#include "passes/inline.h"
#include "passes/localize.h"
#include "passes/promote_variables.h"
#include "passes/shadow_outputs.h"
#include "passes/simplify.h"
#include "passes/split_variables.h"
#include "passes/tidy_blocks.h"
#include "passes/unroll.h"

/* Real shaders settle in a handful. The code is correct after each one. */
enum {
    MAX_ROUNDS = 32
};

/* The instructions that inlining and unrolling may copy in one stage. Past that, they stop. */
enum {
    GROWTH_BUDGET = 1 << 20
};

/* Ends a pass: checks the IR in test builds, and frees the pass's side tables. */
static bool after(struct ir_module *module, const char *pass, bool changed)
{
#ifdef SPVLTO_CHECK_IR
    const char *fault = ir_check(module);
    if (fault)
        ir_fail(module->context, SPVLTO_NO_WORD, "broken IR after %s: %s", pass, fault);
#else
    (void)pass;
#endif
    ir_arena_reset(module->scratch);
    return changed;
}

/* The three passes share one walk over the code, and keep its result up to date. */
static bool lift_variables(struct shader *shader, uint32_t split_limit)
{
    struct ir_module *module = shader->module;
    struct ir_uses uses = ir_find_uses(module);
    bool changed = shadow_outputs(shader, &uses);
    if (changed) {
        after(module, "shadow_outputs", true);
        uses = ir_find_uses(module);
    }
    changed |= localize_variables(module, &uses);
    changed |= split_variables(module, &uses, split_limit);
    changed |= promote_variables(module, &uses);
    return after(module, "promote_variables", changed);
}

static bool has_exact_output(const struct shader *shader)
{
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++)
        if (shader->outputs.slots.at[i]->needed[IO_EXACT])
            return true;
    return shader->outputs.open || shader->module->stage == SPVLTO_STAGE_TASK;
}

/* Finding the exact code costs a walk, so it waits until a rule has been held back for it. */
static bool fold_and_number(struct shader *shader, struct folder *folder)
{
    bool knows_exact_code = folder->held_back;
    folder->exact = knows_exact_code ? find_liveness(shader, IO_EXACT) : (struct liveness){0};
    folder->held_back = false;
    bool changed = simplify(folder) || (folder->held_back && !knows_exact_code);
    return after(shader->module, "simplify", changed);
}

void optimize_shader(struct shader *shader, uint32_t split_limit)
{
    struct ir_module *module = shader->module;
    struct folder folder = {module, .nothing_is_exact = !has_exact_output(shader)};
    uint32_t budget = GROWTH_BUDGET;
    after(module, "reading", false);
    lower_initializers(module);

    bool changed = true;
    for (int round = 0; changed && round < MAX_ROUNDS; round++) {
        changed = after(module, "inline_calls", inline_calls(module, &budget));
        changed |= lift_variables(shader, split_limit);
        changed |= fold_and_number(shader, &folder);
        changed |= after(module, "remove_dead_code", remove_dead_code(shader));
        changed |= after(module, "tidy_blocks", tidy_blocks(module));
        changed |= after(module, "unroll_loops", unroll_loops(shader, &budget));
    }
    if (!folder.nothing_is_exact && module->stage != SPVLTO_STAGE_VERTEX)
        find_liveness(shader, IO_EXACT);
    restore_initializers(module);
    after(module, "restore_initializers", false);
}
