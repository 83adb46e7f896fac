/*
 * run-pass PASS INPUT.spv OUTPUT.spv
 *
 * Reads a module, runs one pass on it once, checks the IR and writes the module. Prints the IR, or
 * "unchanged". test_one_pass.py runs it.
 */
#include <stdio.h>
#include <stdlib.h>

#include "../unit/heap.h"
#include "ir/binary/read.h"
#include "ir/binary/write.h"
#include "ir/check.h"
#include "ir/print.h"
#include "passes/passes.h"
#include "passes/specialize/specialize.h"

struct named_pass {
    const char *name; /* of its folder of tests */
    pass_function *run;
    const char *skip; /* the parts of the pass that are left out */
};

/* Bakes the preamble's `c` as true, `d` as false and `n` as 2, and leaves the others open. */
static change_set specialize_preamble(struct optimizer *optimizer)
{
    struct ir_module *generic = optimizer->module;
    struct ir_spec_value *values =
        IR_NEW(generic->arena, struct ir_spec_value, generic->globals.count);
    values[0] = (struct ir_spec_value){1, true};
    values[1] = (struct ir_spec_value){0, true};
    values[2] = (struct ir_spec_value){2, true};
    optimizer->module = specialize(generic->context, generic, values);
    return CHANGED_ANYTHING;
}

static const struct named_pass passes[] = {
    {"anchor_derivatives", .run = anchor_derivatives},
    {"anchor_loads", .run = anchor_loads},
    {"avoid_driver_shapes", .run = avoid_driver_shapes},
    {"branch_folding", .run = simplify, .skip = "fold,value-numbering"},
    {"fold", .run = simplify, .skip = "value-numbering,branch-folding"},
    {"freeze_exact_code", .run = freeze_exact_code},
    {"guard_clauses", .run = tidy_blocks, .skip = "if-conversion"},
    {"hide_bad_operands", .run = hide_bad_operands},
    {"if_conversion", .run = tidy_blocks, .skip = "guard-clauses"},
    {"index_inputs", .run = index_inputs},
    {"inline_calls", .run = inline_calls},
    {"localize_variables", .run = localize_variables},
    {"lower_caseless_switches", .run = lower_caseless_switches},
    {"lower_initializers", .run = lower_initializers},
    {"merge_forks", .run = merge_forks},
    {"narrow_loads", .run = narrow_loads},
    {"order_phis", .run = order_phis},
    {"pass_by_value", .run = pass_by_value},
    {"promote_variables", .run = promote_variables},
    {"propagate_copies", .run = propagate_copies},
    {"remove_dead_code", .run = remove_dead_code},
    {"remove_unread_stores", .run = remove_unread_stores},
    {"reorder_exact_code", .run = reorder_exact_code},
    {"reorder_other_code", .run = reorder_other_code},
    {"restore_initializers", .run = restore_initializers},
    {"shadow_outputs", .run = shadow_outputs},
    {"share_tables", .run = share_tables},
    {"simplify", .run = simplify},
    {"specialize", .run = specialize_preamble},
    {"spell_out_continues", .run = spell_out_continues},
    {"split_variables", .run = split_variables},
    {"tidy_blocks", .run = tidy_blocks, .skip = "if-conversion,guard-clauses"},
    {"trim_parameters", .run = trim_parameters},
    {"unroll_loops", .run = unroll_loops},
    {"value_numbering", .run = simplify, .skip = "fold,branch-folding"},
};

enum {
    MAX_WORDS = 1 << 16,
    GROWTH_BUDGET = 1000
};

#define FAIL(context, ...) ir_fail(context, SPVLTO_ERROR_INTERNAL, SPVLTO_NO_WORD, __VA_ARGS__)

static const struct named_pass *find_pass(struct ir_context *context, const char *name)
{
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        if (strcmp(passes[i].name, name) == 0)
            return &passes[i];
    FAIL(context, "%s is not in the table of passes in tests/one_pass/run_pass.c", name);
}

static struct ir_module *read_module(struct ir_context *context, const char *path)
{
    uint32_t *words = IR_NEW(&context->lasting, uint32_t, MAX_WORDS);
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(words, sizeof *words, MAX_WORDS, file) : 0;
    if (!file || fclose(file) != 0 || count == MAX_WORDS)
        FAIL(context, "cannot read %s", path);
    struct ir_binary binary = ir_open_binary(context, words, count);
    return ir_read(context, &binary, ir_list_entry_points(context, &binary).at, NULL);
}

static void write_module(struct ir_module *module, const char *path)
{
    struct ir_binary binary = ir_write(module, false, module->arena);
    FILE *file = fopen(path, "wb");
    size_t count = file ? fwrite(binary.words, sizeof *binary.words, binary.word_count, file) : 0;
    if (!file || fclose(file) != 0 || count != binary.word_count)
        FAIL(module->context, "cannot write %s", path);
}

/*
 * Stands in for the linker. The next stage reads every output but one named `unread`. Invariant
 * outputs are exact, and their code is not frozen yet. Caseless switches count as made by inlining.
 */
static struct shader link_alone(struct ir_module *module)
{
    struct shader shader = {module, io_lay_out(module, SpvStorageClassInput),
                            .outputs = io_lay_out(module, SpvStorageClassOutput)};
    module->exact_code_is_frozen = true;
    module->had_caseless_switch = false;
    for (uint32_t i = 0; i < shader.outputs.slots.count; i++) {
        const struct io_slot *slot = shader.outputs.slots.at[i];
        const char *name = io_slot_name(module->arena, slot);
        io_set_needed(slot, IO_OBSERVED, !name || strcmp(name, "unread") != 0);
        io_set_needed(slot, IO_EXACT, slot->qualifiers & IO_INVARIANT);
        module->exact_code_is_frozen &= !io_is_needed(slot, IO_EXACT);
    }
    return shader;
}

static struct ir_module *run_pass(const struct named_pass *pass, struct ir_module *module)
{
    struct shader shader = link_alone(module);
    struct pass_options options =
        read_pass_options(module->context, &(spvlto_options){.skip = pass->skip});
    struct optimizer optimizer = {&shader, module, &options, .growth_budget = GROWTH_BUDGET};
    const char *before = ir_format(module->arena, "%s", ir_print(module));

    change_set changes = pass->run(&optimizer);

    module = optimizer.module;
    const char *fault = ir_check(module);
    if (fault)
        FAIL(module->context, "broken IR: %s", fault);
    const char *after = ir_print(module);
    bool has_changed = strcmp(before, after) != 0;
    if (has_changed && !changes && pass->run != freeze_exact_code)
        FAIL(module->context, "the pass changed the code, and returned CHANGED_NOTHING");
    printf("%s", has_changed ? after : "unchanged\n");
    return module;
}

int main(int argc, char **argv)
{
    static spvlto_error error;
    static struct ir_context context = {
        {allocate, release, NULL}, {.context = &context}, {.context = &context}, .error = &error};
    if (setjmp(context.on_failure)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    if (argc != 4)
        FAIL(&context, "usage: run-pass PASS INPUT.spv OUTPUT.spv");
    struct ir_module *module = read_module(&context, argv[2]);
    write_module(run_pass(find_pass(&context, argv[1]), module), argv[3]);
    return EXIT_SUCCESS;
}
