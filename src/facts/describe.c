#include "facts/describe.h"

#include "facts/eliminations.h"
#include "facts/fates.h"
#include "facts/left_alone.h"
#include "facts/measure.h"
#include "facts/unused.h"
#include "ir/grammar.h"
#include "link/varyings/invariance.h"
#include "link/written_builtins.h"

static const bool *find_written(const struct stage *stage, bool needed_too)
{
    return stage->shader.module ? find_written_builtins(&stage->shader, needed_too) : NULL;
}

static void describe_outputs_of(struct linker *linker, const struct stage *stage)
{
    struct ir_arena *arena = &linker->output.arena;
    struct stage_result *result = result_of(linker, stage);
    blame(linker, stage);
    const bool *written = find_written(stage, linker->options.details);
    list_changes(arena, stage, written, result);
    if (!linker->options.details)
        return;
    list_live_outputs(arena, stage, written, result);
    list_fates(arena, stage, result);
    list_left_alone(linker, stage, written);
}

void describe_outputs(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        describe_outputs_of(linker, &linker->stages[i]);
}

void describe_liveness(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        list_live_outputs(&linker->output.arena, stage, find_written(stage, true),
                          result_of(linker, stage));
    }
}

typedef IR_ARRAY(spvlto_output) output_array;

/* Adds the builtins and locations that `selector` names. */
static void add_without_names(struct linker *linker, const struct io_interface *outputs,
                              const spvlto_output *selector, output_array *keep)
{
    const struct io_slot *previous = NULL;
    for (uint32_t i = 0; i < outputs->slots.count; i++) {
        const struct io_slot *slot = outputs->slots.at[i];
        bool is_builtin = slot->builtin != IR_NONE;
        bool is_repeat = previous && previous->builtin == slot->builtin &&
                         (is_builtin || previous->location == slot->location);
        if (is_repeat || !io_slot_is_selected(&linker->context.scratch, slot, selector))
            continue;
        spvlto_output output = {.name = ir_builtin_name(slot->builtin),
                                .location = is_builtin ? 0 : slot->location};
        IR_PUSH(&linker->output.arena, *keep, output);
        previous = slot;
    }
}

static void describe_keep_of(struct linker *linker, const struct stage *stage)
{
    struct ir_arena *arena = &linker->output.arena;
    output_array keep = {0};
    for (size_t i = 0; i < stage->given.keep_count; i++) {
        spvlto_output selector = stage->given.keep[i];
        uint32_t earlier_count = keep.count;
        if (linker->options.strip_debug && selector.name)
            add_without_names(linker, &stage->shader.outputs, &selector, &keep);
        if (keep.count > earlier_count)
            continue;
        if (selector.name)
            selector.name = ir_format(arena, "%s", selector.name);
        IR_PUSH(arena, keep, selector);
    }
    result_of(linker, stage)->result.keep = keep.at;
    result_of(linker, stage)->result.keep_count = keep.count;
}

void describe_keep(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        describe_keep_of(linker, &linker->stages[i]);
}

void describe_modules(struct linker *linker)
{
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        struct ir_context *context = blame(linker, stage);
        spvlto_result *result = &result_of(linker, stage)->result;
        struct ir_binary binary = {result->words, result->word_count};
        const struct ir_entry_point *entry = stage->shader.module
                                                 ? ir_list_entry_points(context, &binary).at
                                                 : &stage->original.entry;
        result->after = measure_module(context, &binary, entry);
    }
}

void describe_unused(struct linker *linker)
{
    if (linker->options.details)
        list_unused(linker);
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
        const struct boundary *boundary = boundary_after(stage);
        for (uint32_t j = 0; j < boundary->lost_members.count; j++)
            IR_PUSH(&linker->output.arena, output->eliminations,
                    ((spvlto_elimination){.name = boundary->lost_members.at[j], .payload = true}));
        result->elimination_count = output->eliminations.count;
        result->placement_count = output->placements.count;
        result->live_output_count = output->live_outputs.count;
        result->fate_count = output->fates.count;
        result->left_alone_count = output->left_alone.count;
        result->position_may_vary = position_may_vary(linker, stage);
    }
    linker->output.stage_count = linker->stage_count;
}
