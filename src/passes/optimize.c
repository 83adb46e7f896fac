#include "passes/optimize.h"

#include "ir/check.h"
#include "liveness/liveness.h"
#include "passes/anchor_derivatives.h"
#include "passes/caseless_switches.h"
#include "passes/dead_code.h"
#include "passes/driver_shapes.h"
#include "passes/hide_bad_operands.h"
#include "passes/index_inputs.h"
#include "passes/initializers.h"
#include "passes/inline.h"
#include "passes/localize.h"
#include "passes/order_phis.h"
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
    uint32_t split_limit, budget;
};

/* Checks the IR in test builds, and frees the pass's side tables. */
static void finish_pass(struct ir_module *module, const char *name)
{
#ifdef SPVLTO_CHECK_IR
    const char *fault = ir_check(module);
    if (fault)
        ir_fail(module->context, SPVLTO_ERROR_INTERNAL, SPVLTO_NO_WORD, "broken IR after %s: %s",
                name, fault);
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

static enum progress run_simplify(struct optimizer *optimizer)
{
    return simplify(optimizer->module);
}

static enum progress run_dead_code(struct optimizer *optimizer)
{
    return remove_dead_code(optimizer->shader);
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

/* The other passes dissolve most caseless switches at no cost, so they come first. */
static void run_passes(struct optimizer *optimizer)
{
    run_until_settled(optimizer);
    for (int round = 0; round < MAX_ROUNDS && lower_caseless_switches(optimizer->module); round++) {
        finish_pass(optimizer->module, "lower_caseless_switches");
        run_until_settled(optimizer);
    }
}

/* The same stage, with every output and the whole payload needed. */
static struct shader with_everything_needed(const struct shader *shader)
{
    struct ir_module *module = shader->module;
    struct shader whole = *shader;
    whole.payload = (struct payload){0};
    whole.outputs = io_lay_out(module, SpvStorageClassOutput);
    for (uint32_t i = 0; i < whole.outputs.slots.count; i++)
        whole.outputs.slots.at[i]->needed[IO_OBSERVED] = true;
    return whole;
}

static void freeze_block(const struct ir_block *block, const struct liveness *exact)
{
    IR_EACH_INST (inst, block)
        inst->flags |= exact->lanes[inst->id] ? IR_FROZEN : 0;
}

static void freeze_exact_code(struct shader *shader)
{
    struct ir_module *module = shader->module;
    struct liveness exact = find_liveness(shader, IO_EXACT);
    for (uint32_t i = 0; i < module->variables.count; i++)
        module->variables.at[i]->flags |= exact.lanes[module->variables.at[i]->id] ? IR_FROZEN : 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        freeze_block(module->functions.at[i]->locals, &exact);
        IR_EACH_BLOCK (block, module->functions.at[i])
            freeze_block(block, &exact);
    }
}

void optimize_shader(struct shader *shader, uint32_t split_limit)
{
    struct ir_module *module = shader->module;
    struct optimizer optimizer = {shader, module, split_limit, GROWTH_BUDGET - module->growth};
    bool has_exact_code = has_exact_output(shader);
    lower_initializers(module);
    finish_pass(module, "reading");

    if (has_exact_code && !module->exact_code_is_frozen) {
        struct shader whole = with_everything_needed(shader);
        optimizer.shader = &whole;
        run_passes(&optimizer);
        optimizer.shader = shader;
        whole.outputs = shader->outputs;
        freeze_exact_code(&whole);
    }
    module->exact_code_is_frozen = true;
    run_passes(&optimizer);
    module->growth = GROWTH_BUDGET - optimizer.budget;
    if (has_exact_code && module->stage != SPVLTO_STAGE_VERTEX)
        find_liveness(shader, IO_EXACT);
    restore_initializers(module);
    finish_pass(module, "restore_initializers");
}

void make_portable(struct ir_module *module)
{
    anchor_derivatives(module);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        struct ir_function *function = module->functions.at[i];
        avoid_driver_shapes(function);
        hide_bad_operands(function);
        order_phis(function);
    }
    finish_pass(module, "make_portable");
}
