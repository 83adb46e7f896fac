/* The order of work: read and match, optimize backwards and propagate forwards in turn, pack,
 * trim the task payload, write. */
#include "link/pipeline.h"

#include <stdarg.h>
#include <stdio.h>

#include "ir/read.h"
#include "ir/unknown.h"
#include "ir/write.h"
#include "link/demand.h"
#include "link/eliminations.h"
#include "link/fixed_function.h"
#include "link/match.h"
#include "link/measure.h"
#include "link/pack.h"
#include "link/payload.h"
#include "link/propagate.h"
#include "link/stages.h"
#include "passes/optimize.h"

enum {
    DEFAULT_SPLIT_LIMIT = 100,
    MAX_SWEEPS = 8 /* one is nearly always enough */
};

void warn(struct linker *linker, const struct stage *stage, size_t word, const char *format, ...)
{
    spvlto_error warning = {.stage = stage->given.name, .word = word};
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    IR_PUSH(&linker->output.arena, linker->output.warnings, warning);
}

static void lay_out(struct stage *stage)
{
    struct ir_module *module = stage->shader.module;
    stage->shader.inputs = io_lay_out(module, SpvStorageClassInput);
    stage->shader.outputs = io_lay_out(module, SpvStorageClassOutput);
}

static void read_stage(struct linker *linker, struct stage *stage)
{
    struct ir_context *context = blame(linker, stage);
    const spvlto_stage *given = &stage->given;
    struct ir_unknown unknown = ir_find_unknown(&context->scratch, &stage->binary);
    if (unknown.what && given->specialize_count)
        ir_fail(context, unknown.word,
                "cannot bake specialization constants in a module with something unknown to "
                "spvlto: %s; "
                "leave them open",
                unknown.what);
    if (unknown.what) {
        warn(linker, stage, unknown.word,
             "unknown to spvlto: %s. The module is copied unchanged, and the interfaces on both "
             "sides of it are kept whole",
             unknown.what);
        return;
    }
    stage->shader.module =
        ir_read(context, &stage->binary, &stage->entry, given->specialize, given->specialize_count);
    lay_out(stage);
}

static void optimize_stage(struct linker *linker, struct stage *stage)
{
    uint32_t split_limit = linker->options.scalar_replacement_limit;
    blame(linker, stage);
    optimize_shader(&stage->shader, split_limit ? split_limit : DEFAULT_SPLIT_LIMIT);
    stage->settled = true;
    if (stage->matched)
        stage[-1].settled = false;
}

static void optimize_backwards(struct linker *linker)
{
    for (size_t i = linker->stage_count; i-- > 0;) {
        struct stage *stage = &linker->stages[i];
        bool is_first_time = !stage->written_builtins;
        if (!stage->shader.module || stage->settled)
            continue;
        pin_declarations(linker, stage);
        demand_outputs(linker, stage, i + 1 < linker->stage_count ? stage + 1 : NULL);
        if (is_first_time)
            stage->written_builtins = find_written_builtins(&stage->shader);
        optimize_stage(linker, stage);
        if (is_first_time && stage->matched)
            check_unmatched_inputs(linker, stage - 1, stage);
    }
}

static bool propagate_forwards(struct linker *linker)
{
    bool changed = false;
    for (size_t i = 1; i < linker->stage_count; i++) {
        struct stage *stage = &linker->stages[i];
        blame(linker, stage);
        if (stage->matched && propagate_varyings(stage - 1, stage, linker->options.move_code)) {
            optimize_stage(linker, stage);
            changed = true;
        }
    }
    return changed;
}

/* The report is drawn up here, while the slots are still those of the original variables. */
static void pack_interfaces(struct linker *linker)
{
    struct stage *stages = linker->stages;
    bool changed = false;
    for (size_t i = 0; i < linker->stage_count; i++) {
        blame(linker, &stages[i]);
        if (i + 1 < linker->stage_count && stages[i + 1].matched &&
            pack_varyings(&stages[i], &stages[i + 1], linker->options.no_pack))
            changed = true;
        if (stages[i].shader.module)
            list_changes(&linker->output.arena, &stages[i], &linker->output.stages[i]);
    }
    for (size_t i = 0; changed && i < linker->stage_count; i++) {
        if (stages[i].shader.module)
            lay_out(&stages[i]);
        if (stages[i].matched)
            match_stages(linker, &stages[i - 1], &stages[i]);
        stages[i].settled = false;
    }
}

static void write_stage(struct linker *linker, size_t index)
{
    const struct stage *stage = &linker->stages[index];
    struct ir_context *context = blame(linker, stage);
    struct ir_arena *arena = &linker->output.arena;
    struct ir_binary binary = stage->binary;
    size_t size = binary.word_count * sizeof *binary.words;
    if (stage->shader.module)
        binary = ir_write(stage->shader.module, linker->options.strip_debug, arena);
    else
        binary.words = memcpy(ir_reserve(arena, size), binary.words, size);

    struct stage_result *output = &linker->output.stages[index];
    output->result = (spvlto_result){
        .kind = stage->entry.stage,
        .source = stage->source,
        .entry = ir_format(arena, "%s", stage->entry.name),
        .words = binary.words,
        .word_count = binary.word_count,
        .before = measure_module(context, &stage->binary, stage->entry.stage),
        .after = measure_module(context, &binary, stage->entry.stage),
        .elimination_count = output->eliminations.count,
        .placement_count = output->placements.count,
        .position_may_vary = position_may_vary(linker, stage),
    };
}

void link_pipeline(struct linker *linker)
{
    check_stage_sequence(linker);
    for (size_t i = 0; i < linker->stage_count; i++) {
        read_stage(linker, &linker->stages[i]);
        if (i > 0)
            match_stages(linker, &linker->stages[i - 1], &linker->stages[i]);
    }
    match_payload(linker);
    optimize_backwards(linker);
    for (int sweep = 0; sweep < MAX_SWEEPS && propagate_forwards(linker); sweep++)
        optimize_backwards(linker);
    pack_interfaces(linker);
    do
        optimize_backwards(linker);
    while (trim_payload(linker));
    for (size_t i = 0; i < linker->stage_count; i++)
        write_stage(linker, i);
    linker->output.stage_count = linker->stage_count;
}
