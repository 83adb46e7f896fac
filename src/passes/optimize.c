#include "passes/optimize.h"

#include "ir/check.h"
#include "passes/dead_code.h"
#include "passes/index_inputs.h"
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

/* The instructions that inlining and unrolling may copy in one run. Past that, they stop. */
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

static enum progress progress_if(bool changed)
{
    return changed ? PROGRESS_MADE : PROGRESS_NONE;
}

static enum progress run_inline(struct optimizer *optimizer)
{
    return progress_if(inline_calls(optimizer->module, &optimizer->budget));
}

/* These passes share one walk over the code. The first two outdate it; the next two update it. */
static enum progress run_variables(struct optimizer *optimizer)
{
    struct ir_module *module = optimizer->module;
    struct ir_uses uses = ir_find_uses(module);
    bool changed = index_inputs(optimizer->shader, &uses);
    changed |= shadow_outputs(optimizer->shader, &uses);
    if (changed) {
        finish_pass(module, "index_inputs and shadow_outputs");
        uses = ir_find_uses(module);
    }
    changed |= localize_variables(module, &uses);
    changed |= split_variables(module, &uses, optimizer->split_limit);
    changed |= promote_variables(module, &uses);
    return progress_if(changed);
}

/* Finding the exact code costs a walk, so it waits until a rule has been held back for it. */
static enum progress run_simplify(struct optimizer *optimizer)
{
    struct folder *folder = &optimizer->folder;
    bool knows_exact_code = folder->held_back;
    folder->exact =
        knows_exact_code ? find_liveness(optimizer->shader, IO_EXACT) : (struct liveness){0};
    folder->held_back = false;
    enum progress progress = simplify(folder);
    return folder->held_back && (progress || !knows_exact_code) ? PROGRESS_MADE : progress;
}

static enum progress run_dead_code(struct optimizer *optimizer)
{
    /* With less code, less of it may have to be exact. */
    enum progress progress = remove_dead_code(optimizer->shader);
    return progress && optimizer->folder.held_back ? PROGRESS_MADE : progress;
}

static enum progress run_tidy(struct optimizer *optimizer)
{
    return progress_if(tidy_blocks(optimizer->module));
}

static enum progress run_unroll(struct optimizer *optimizer)
{
    return progress_if(unroll_loops(optimizer->shader, &optimizer->budget));
}

static const struct {
    const char *name;
    enum progress (*run)(struct optimizer *optimizer);
} passes[] = {
    {.name = "inline_calls", .run = run_inline},
    {.name = "the passes for variables", .run = run_variables},
    {.name = "simplify", .run = run_simplify},
    {.name = "remove_dead_code", .run = run_dead_code},
    {.name = "tidy_blocks", .run = run_tidy},
    {.name = "unroll_loops", .run = run_unroll},
};

enum {
    PASS_COUNT = sizeof passes / sizeof *passes
};

/* A pass is done until some progress gives it reason to run again: see progress.h. */
static void run_until_settled(struct optimizer *optimizer)
{
    bool is_done[PASS_COUNT] = {0};
    for (int step = 0, idle = 0; idle < PASS_COUNT && step < MAX_ROUNDS * PASS_COUNT; step++) {
        int pass = step % PASS_COUNT;
        idle = is_done[pass] ? idle + 1 : 0;
        if (is_done[pass])
            continue;
        enum progress progress = passes[pass].run(optimizer);
        finish_pass(optimizer->module, passes[pass].name);
        is_done[pass] = true;
        for (int other = 0; other < PASS_COUNT && progress; other++)
            if (progress == PROGRESS_MADE || (other != pass && passes[other].run != run_simplify))
                is_done[other] = false;
    }
}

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
                                  GROWTH_BUDGET - module->growth};
    lower_initializers(module);
    finish_pass(module, "reading");

    run_until_settled(&optimizer);
    module->growth = GROWTH_BUDGET - optimizer.budget;
    if (!optimizer.folder.nothing_is_exact && module->stage != SPVLTO_STAGE_VERTEX)
        find_liveness(shader, IO_EXACT);
    restore_initializers(module);
    finish_pass(module, "restore_initializers");
}
