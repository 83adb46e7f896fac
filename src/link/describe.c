#include "link/describe.h"

#include "link/eliminations.h"
#include "link/fates.h"
#include "link/invariance.h"
#include "link/left_alone.h"
#include "link/written_builtins.h"

static const bool *find_written(const struct stage *stage, bool needed_too)
{
    return stage->shader.module ? find_written_builtins(&stage->shader, needed_too) : NULL;
}

void describe_outputs(struct linker *linker, const struct stage *stage)
{
    struct ir_arena *arena = &linker->output.arena;
    struct stage_result *result = result_of(linker, stage);
    const bool *written = find_written(stage, linker->options.details);
    list_changes(arena, stage, written, result);
    if (!linker->options.details)
        return;
    list_live_outputs(arena, stage, written, result);
    list_fates(arena, stage, result);
    list_left_alone(linker, stage, written);
}

void describe_liveness(struct linker *linker, const struct stage *stage)
{
    list_live_outputs(&linker->output.arena, stage, find_written(stage, true),
                      result_of(linker, stage));
}

void describe_stages(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        struct stage_result *output = result_of(linker, stage);
        spvlto_result *result = &output->result;
        result->kind = stage->kind;
        result->source = stage->source;
        result->entry = ir_format(&linker->output.arena, "%s", stage->original.entry.name);
        result->before = stage->original.figures;
        result->elimination_count = output->eliminations.count;
        result->placement_count = output->placements.count;
        result->live_output_count = output->live_outputs.count;
        result->fate_count = output->fates.count;
        result->left_alone_count = output->left_alone.count;
        result->position_may_vary = position_may_vary(linker, stage);
    }
    linker->output.stage_count = linker->stage_count;
}
