/* The functions of spvlto.h. */
#include <stdlib.h>

#include "ir/grammar.h"
#include "link/pipeline.h"
#include "link/stages.h"

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

/* A caller that was built against an older header passes a shorter struct. */
static void copy_known_fields(void *to, size_t known_size, const void *from, size_t size)
{
    memcpy(to, from, size < known_size ? size : known_size);
}

/* The linker lives in the caller's frame, which a longjmp to this one leaves intact. */
static spvlto_pipeline *try_to_link(struct linker *linker, const spvlto_stage *stages, size_t count,
                                    size_t stage_size)
{
    if (setjmp(linker->context.on_failure))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        spvlto_stage given = {0};
        copy_known_fields(&given, sizeof given, (const char *)stages + i * stage_size, stage_size);
        add_stage(linker, &given, i);
    }
    link_pipeline(linker);
    spvlto_pipeline *pipeline = ir_reserve(&linker->output.arena, sizeof *pipeline);
    *pipeline = linker->output;
    return pipeline;
}

spvlto_pipeline *spvlto_optimize_sized(const spvlto_stage *stages, size_t stage_count,
                                       size_t stage_size, const spvlto_options *options,
                                       size_t options_size, spvlto_error *error)
{
    struct linker linker = {0};
    struct ir_context *context = &linker.context;
    spvlto_error ignored;
    if (options)
        copy_known_fields(&linker.options, sizeof linker.options, options, options_size);
    context->allocator = linker.options.allocator
                             ? *linker.options.allocator
                             : (spvlto_allocator){allocate_with_malloc, release_with_free, NULL};
    context->error = error ? error : &ignored;
    context->lasting.context = context->scratch.context = linker.output.arena.context = context;
    linker.output.allocator = context->allocator;

    spvlto_pipeline *pipeline = try_to_link(&linker, stages, stage_count, stage_size);
    ir_arena_release(&context->lasting, &context->allocator);
    ir_arena_release(&context->scratch, &context->allocator);
    if (!pipeline)
        ir_arena_release(&linker.output.arena, &context->allocator);
    return pipeline;
}

void spvlto_pipeline_free(spvlto_pipeline *pipeline)
{
    if (!pipeline)
        return;
    spvlto_allocator allocator = pipeline->allocator;
    struct ir_arena arena = pipeline->arena;
    ir_arena_release(&arena, &allocator);
}

size_t spvlto_pipeline_stage_count(const spvlto_pipeline *pipeline)
{
    return pipeline->stage_count;
}

const spvlto_result *spvlto_pipeline_stage(const spvlto_pipeline *pipeline, size_t index)
{
    return index < pipeline->stage_count ? &pipeline->stages[index].result : NULL;
}

const spvlto_elimination *spvlto_result_elimination(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->eliminations.count ? &stage->eliminations.at[index] : NULL;
}

const spvlto_placement *spvlto_result_placement(const spvlto_result *result, size_t index)
{
    const struct stage_result *stage = (const struct stage_result *)result;
    return index < stage->placements.count ? &stage->placements.at[index] : NULL;
}

const spvlto_error *spvlto_pipeline_warning(const spvlto_pipeline *pipeline, size_t index)
{
    return index < pipeline->warnings.count ? &pipeline->warnings.at[index] : NULL;
}

const char *spvlto_grammar_version(void)
{
    return ir_grammar_version;
}

const char *spvlto_stage_name(spvlto_stage_kind kind)
{
    static const char *const names[] = {
        NULL, "vertex", "tess_control", "tess_evaluation", "geometry", "task", "mesh", "fragment",
    };
    return (size_t)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}
