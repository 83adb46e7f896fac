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

struct optimizer {
    struct shader *shader;
    struct ir_module *module;
    struct folder folder;
    uint32_t split_limit, budget;
};

/* Checks the IR in test builds, and frees the pass's side tables. */
static void finish_pass(struct ir_module *module, const char *name)
{
#ifdef SPVLTO_CHECK_IR
    const char *fault = ir_check(module);
    if (fault)
        ir_fail(module->context, SPVLTO_NO_WORD, "broken IR after %s: %s", name, fault);
#else
    (void)name;
#endif
    ir_arena_reset(module->scratch);
}

static bool run_inline(struct optimizer *optimizer)
{
    return inline_calls(optimizer->module, &optimizer->budget);
}

/* These passes share one walk over the code. All but the first keep its result up to date. */
static bool run_variables(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct ir_uses uses = ir_find_uses(module);
    bool changed = shadow_outputs(optimizer->shader, &uses);
    if (changed) {
        finish_pass(module, "shadow_outputs");
        uses = ir_find_uses(module);
    }
    changed |= localize_variables(module, &uses);
    changed |= split_variables(module, &uses, optimizer->split_limit);
    changed |= promote_variables(module, &uses);
    return changed;
}

/* Finding the exact code costs a walk, so it waits until a rule has been held back for it. */
static bool run_simplify(struct optimizer *optimizer)
{
    struct folder *folder = &optimizer->folder;
    bool knows_exact_code = folder->held_back;
    folder->exact =
        knows_exact_code ? find_liveness(optimizer->shader, IO_EXACT) : (struct liveness){0};
    folder->held_back = false;
    return simplify(folder) || (folder->held_back && !knows_exact_code);
}

static bool run_dead_code(struct optimizer *optimizer)
{
    return remove_dead_code(optimizer->shader);
}

static bool run_tidy(struct optimizer *optimizer)
{
    return tidy_blocks(optimizer->module);
}

static bool run_unroll(struct optimizer *optimizer)
{
    return unroll_loops(optimizer->shader, &optimizer->budget);
}

static const struct {
    const char *name;
    bool (*run)(struct optimizer *optimizer);
} passes[] = {
    {"inline_calls", run_inline}, {"promote_variables", run_variables},
    {"simplify", run_simplify},   {"remove_dead_code", run_dead_code},
    {"tidy_blocks", run_tidy},    {"unroll_loops", run_unroll},
};

enum {
    PASS_COUNT = sizeof passes / sizeof *passes
};

static bool has_exact_output(const struct shader *shader)
{
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++)
        if (shader->outputs.slots.at[i]->needed[IO_EXACT])
            return true;
    return shader->outputs.open || shader->module->stage == SPVLTO_STAGE_TASK;
}

void optimize_shader(struct shader *shader, uint32_t split_limit)
{
    struct ir_module *module = shader->module;
    struct optimizer optimizer = {shader,
                                  module,
                                  {module, .nothing_is_exact = !has_exact_output(shader)},
                                  split_limit,
                                  GROWTH_BUDGET};
    lower_initializers(module);
    finish_pass(module, "reading");

    /* Round and round, until each pass in turn has found nothing to do. */
    for (int step = 0, idle = 0; idle < PASS_COUNT && step < MAX_ROUNDS * PASS_COUNT; step++) {
        idle = passes[step % PASS_COUNT].run(&optimizer) ? 0 : idle + 1;
        finish_pass(module, passes[step % PASS_COUNT].name);
    }
    if (!optimizer.folder.nothing_is_exact && module->stage != SPVLTO_STAGE_VERTEX)
        find_liveness(shader, IO_EXACT);
    restore_initializers(module);
    finish_pass(module, "restore_initializers");
}
