/* The order of work: read and match forwards, optimize backwards, write. */
#include "link/pipeline.h"

#include <stdarg.h>
#include <stdio.h>

#include "ir/read.h"
#include "ir/unknown.h"
#include "ir/write.h"
#include "link/demand.h"
#include "link/eliminations.h"
#include "link/match.h"
#include "link/measure.h"
#include "link/stages.h"
#include "passes/optimize.h"

enum {
    DEFAULT_SPLIT_LIMIT = 100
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

static void read_stage(struct linker *linker, struct stage *stage)
{
    struct ir_context *context = blame(linker, stage);
    struct ir_unknown unknown = ir_find_unknown(&context->scratch, &stage->binary);
    if (unknown.what) {
        warn(linker, stage, unknown.word,
             "unknown to spvlto: %s. The module is copied unchanged, and the interfaces on both "
             "sides of it are kept whole",
             unknown.what);
        return;
    }
    struct ir_module *module = ir_read(context, &stage->binary, &stage->entry);
    stage->shader = (struct shader){module, io_lay_out(module, SpvStorageClassInput),
                                    io_lay_out(module, SpvStorageClassOutput)};
}

static void optimize_stage(struct linker *linker, size_t index)
{
    struct stage *stage = &linker->stages[index];
    struct stage *consumer = index + 1 < linker->stage_count ? stage + 1 : NULL;
    if (!stage->shader.module)
        return;
    blame(linker, stage);
    pin_declarations(linker, stage);
    demand_outputs(linker, stage, consumer);

    const bool *written = find_written_builtins(&stage->shader);
    uint32_t split_limit = linker->options.scalar_replacement_limit;
    optimize_shader(&stage->shader, split_limit ? split_limit : DEFAULT_SPLIT_LIMIT);
    list_eliminations(&linker->output.arena, &stage->shader, written,
                      &linker->output.stages[index]);
    if (stage->matched)
        check_unmatched_inputs(linker, stage - 1, stage);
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
    for (size_t i = linker->stage_count; i-- > 0;)
        optimize_stage(linker, i);
    for (size_t i = 0; i < linker->stage_count; i++)
        write_stage(linker, i);
    linker->output.stage_count = linker->stage_count;
}
