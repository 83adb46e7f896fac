#include "passes/optimize.h"

#include "ir/check.h"
#include "ir/stages.h"
#include "liveness/liveness.h"
#include "passes/passes.h"

/* Real shaders need only a few rounds. The code is correct after each, so stopping is safe. */
enum {
    MAX_ROUNDS = 32
};

/* The instructions that inlining and unrolling may copy in one stage. Past that, they stop. */
enum {
    GROWTH_BUDGET = 1 << 20
};

struct pass {
    pass_function *run;
    enum transformation name;
    change_set woken_by;
    enum candidates adds_no; /* even when it reports CHANGED_MEMORY */
    bool keeps_uses_current;
    bool cannot_be_skipped; /* validity depends on it, so it runs and checks --skip itself */
};

/*
 * These run in turn until none has work left. A pass runs again only after a change of a kind in
 * its `woken_by`.
 */
static const struct pass rounds[] = {
    {inline_calls, T_INLINE, .woken_by = CHANGED_ANYTHING},
    {pass_by_value, T_PARAMETERS, .woken_by = CHANGED_CFG | CHANGED_BLOCKS},
    {index_inputs, T_INDEX_INPUTS, .woken_by = CHANGED_ANYTHING},
    {shadow_outputs, T_SHADOW_OUTPUTS, CHANGED_MEMORY | CHANGED_CFG | CHANGED_BLOCKS,
     .adds_no = REUSED_OUTPUTS},
    {localize_variables, T_LOCALIZE, CHANGED_MEMORY | CHANGED_CFG, .adds_no = ALL_CANDIDATES,
     .keeps_uses_current = true},
    {remove_unread_stores, T_UNREAD_STORES, .woken_by = CHANGED_ANYTHING},
    {propagate_copies, T_COPY_PROPAGATION, .woken_by = CHANGED_ANYTHING},
    {split_variables, T_SCALAR_REPLACEMENT, CHANGED_ANYTHING, .adds_no = ALL_CANDIDATES,
     .keeps_uses_current = true},
    {promote_variables, T_SSA, CHANGED_ANYTHING, .adds_no = ALL_CANDIDATES},
    {narrow_loads, T_NARROW_LOADS, CHANGED_CODE, .adds_no = ALL_CANDIDATES},
    {simplify, T_SIMPLIFY, CHANGED_PLACES | CHANGED_VALUES | CHANGED_MEMORY | CHANGED_CFG,
     .cannot_be_skipped = true},
    {remove_dead_code, T_DEAD_CODE, CHANGED_CODE, .adds_no = ALL_CANDIDATES},
    {tidy_blocks, T_TIDY_BLOCKS, .woken_by = CHANGED_ANYTHING},
    {trim_parameters, T_PARAMETERS, .woken_by = CHANGED_ANYTHING},
    {unroll_loops, T_UNROLL, .woken_by = CHANGED_ANYTHING},
};

enum {
    PASS_COUNT = sizeof rounds / sizeof *rounds
};

/* These wait until the rounds have settled, which removes most of their work at no cost. */
static const struct pass late_passes[] = {
    {lower_caseless_switches, .name = T_LOWER_SWITCHES},
    {share_tables, .name = T_SHARE_TABLES},
};

/* Test builds check the IR after each pass. */
static void check(struct ir_module *module, const char *pass)
{
#ifdef SPVLTO_CHECK_IR
    const char *fault = ir_check(module);
    if (fault)
        ir_fail(module->context, SPVLTO_ERROR_INTERNAL, SPVLTO_NO_WORD, "broken IR after %s: %s",
                pass, fault);
#else
    (void)module;
    (void)pass;
#endif
}

/* A stage is printed after a pass's first run, and after each later one that changes it. */
static void print_if_asked(struct optimizer *optimizer, enum transformation name, bool has_changed)
{
    if (has_changed || !(optimizer->module->printed_after & transformation_bit(name)))
        print_after(optimizer->options, name, optimizer->module);
    optimizer->module->printed_after |= transformation_bit(name);
}

static change_set run(struct optimizer *optimizer, const struct pass *pass)
{
    if (is_skipped(optimizer->options, pass->name) && !pass->cannot_be_skipped)
        return CHANGED_NOTHING;
    change_set changes = pass->run(optimizer);
    optimizer->module->growth = GROWTH_BUDGET - optimizer->growth_budget;
    if (changes & CHANGED_MEMORY)
        optimizer->module->known_absent &= pass->adds_no;
    print_if_asked(optimizer, pass->name, changes);
    if (changes)
        check(optimizer->module, describe_transformation(pass->name)->name);
    if (!optimizer->uses.by_id || (changes && !pass->keeps_uses_current))
        drop_analyses(optimizer);
    return changes;
}

/* For a pass that has no name among the transformations. */
#define RUN_STEP(optimizer, step) run_step(optimizer, step, #step)

static change_set run_step(struct optimizer *optimizer, pass_function *step, const char *name)
{
    change_set changes = step(optimizer);
    check(optimizer->module, name);
    drop_analyses(optimizer);
    return changes;
}

static bool wakes_itself(const struct ir_module *module, const struct pass *pass,
                         change_set changes)
{
    /* Liveness is a fixed point, except that a call may have lost its effects with the dead code.
     */
    if (pass->run == remove_dead_code && module->functions.count == 1)
        return false;
    /* Removing values gives the pass that removed them no new work. */
    return changes & ~(change_set)CHANGED_USERS & pass->woken_by;
}

/* A set of rows of `rounds`. */
typedef uint32_t pass_set;

static pass_set passes_woken_by(change_set changes)
{
    pass_set woken = 0;
    for (int i = 0; changes && i < PASS_COUNT; i++)
        woken |= changes & rounds[i].woken_by ? (pass_set)1 << i : 0;
    return woken;
}

static void run_rounds(struct optimizer *optimizer)
{
    pass_set awake = passes_woken_by(CHANGED_ANYTHING);
    for (int round = 0; awake && round < MAX_ROUNDS; round++) {
        for (int i = 0; i < PASS_COUNT; i++) {
            pass_set current = (pass_set)1 << i;
            if (!(awake & current))
                continue;
            change_set changes = run(optimizer, &rounds[i]);
            awake |= passes_woken_by(changes);
            if (!wakes_itself(optimizer->module, &rounds[i], changes))
                awake &= ~current;
        }
    }
}

static change_set run_late_passes(struct optimizer *optimizer)
{
    change_set changes = CHANGED_NOTHING;
    for (size_t i = 0; i < sizeof late_passes / sizeof *late_passes; i++)
        changes |= run(optimizer, &late_passes[i]);
    return changes;
}

/* Optimizes to a fixed point. */
static void settle(struct optimizer *optimizer)
{
    run_rounds(optimizer);
    for (int i = 0; i < MAX_ROUNDS && run_late_passes(optimizer); i++)
        run_rounds(optimizer);
}

static bool has_exact_output(const struct shader *shader)
{
    for (uint32_t i = 0; i < shader->outputs.slots.count; i++)
        if (io_is_needed(shader->outputs.slots.at[i], IO_EXACT))
            return true;
    return shader->outputs.open || shader->module->stage == SPVLTO_STAGE_TASK;
}

/* As if the next stage needed every output and the whole payload. */
static void settle_without_partners(struct optimizer *optimizer)
{
    struct shader *actual = optimizer->shader;
    struct shader alone = {actual->module, actual->inputs,
                           .outputs = io_lay_out(actual->module, SpvStorageClassOutput)};
    for (uint32_t i = 0; i < alone.outputs.slots.count; i++)
        io_set_needed(alone.outputs.slots.at[i], IO_OBSERVED, true);
    optimizer->shader = &alone;
    settle(optimizer);
    optimizer->shader = actual;
}

static struct optimizer begin(struct shader *shader, const struct pass_options *options)
{
    struct optimizer optimizer = {shader, shader->module, options,
                                  .growth_budget = GROWTH_BUDGET - shader->module->growth,
                                  .has_exact_code = has_exact_output(shader)};
    print_if_asked(&optimizer, T_READ, false);
    RUN_STEP(&optimizer, lower_initializers);
    return optimizer;
}

/* What a stage before the fragment stage writes may always reach a position. */
static bool may_have_exact_code(struct ir_module *module)
{
    struct io_interface outputs = io_lay_out(module, SpvStorageClassOutput);
    for (uint32_t i = 0; i < outputs.slots.count; i++)
        if (outputs.slots.at[i]->qualifiers & IO_INVARIANT)
            return true;
    return outputs.open ||
           (ir_is_graphics_stage(module->stage) && module->stage != SPVLTO_STAGE_FRAGMENT);
}

void optimize_unlinked(struct ir_module *module, const struct pass_options *options)
{
    struct shader shader = {module, .inputs = io_lay_out(module, SpvStorageClassInput)};
    struct optimizer optimizer = begin(&shader, options);
    optimizer.has_exact_code = may_have_exact_code(module);
    optimizer.awaits_constants = true;
    module->exact_code_is_frozen = !optimizer.has_exact_code;
    settle_without_partners(&optimizer);
    RUN_STEP(&optimizer, restore_initializers);
}

void optimize_shader(struct shader *shader, const struct pass_options *options)
{
    struct ir_module *module = shader->module;
    struct optimizer optimizer = begin(shader, options);
    if (optimizer.has_exact_code && !module->exact_code_is_frozen) {
        settle_without_partners(&optimizer);
        if (options->fast_math && RUN_STEP(&optimizer, reorder_exact_code))
            settle_without_partners(&optimizer);
        RUN_STEP(&optimizer, freeze_exact_code);
    }
    module->exact_code_is_frozen = true;
    settle(&optimizer);
    if (options->fast_math && RUN_STEP(&optimizer, reorder_other_code))
        settle(&optimizer);
    if (optimizer.has_exact_code && module->stage != SPVLTO_STAGE_VERTEX)
        find_liveness(shader, IO_EXACT);
    RUN_STEP(&optimizer, restore_initializers);
}

struct pass_options options_after_packing(const struct pass_options *options)
{
    static const enum transformation idle[] = {
        T_INLINE, T_PARAMETERS,   T_INDEX_INPUTS,       T_COPY_PROPAGATION,
        T_UNROLL, T_SHARE_TABLES, T_SCALAR_REPLACEMENT,
    };
    struct pass_options fewer = *options;
    for (size_t i = 0; i < sizeof idle / sizeof *idle; i++)
        fewer.skipped |= transformation_bit(idle[i]);
    return fewer;
}

void make_portable(struct shader *shader, const struct pass_options *options)
{
    struct optimizer optimizer = {shader, shader->module, .options = options};
    RUN_STEP(&optimizer, merge_forks);
    RUN_STEP(&optimizer, spell_out_continues);
    RUN_STEP(&optimizer, anchor_loads);
    RUN_STEP(&optimizer, anchor_derivatives);
    RUN_STEP(&optimizer, avoid_driver_shapes);
    RUN_STEP(&optimizer, hide_bad_operands);
    RUN_STEP(&optimizer, order_phis);
    print_after(options, T_PORTABLE, shader->module);
}
