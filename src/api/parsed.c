#include "api/parsed.h"

#include "facts/measure.h"
#include "ir/copy.h"
#include "link/fixed_function.h"
#include "link/pipeline.h"

spvlto_module *parse_stage(struct linker *linker, const spvlto_stage *given)
{
    linker->stages = linker->own_stages;
    struct stage *stage = &linker->stages[linker->stage_count++];
    stage->given.name = given->name;
    struct ir_context *context = blame(linker, stage);
    spvlto_module *parsed = IR_NEW(&context->lasting, spvlto_module, 1);
    parsed->original = read_original(context, given, NULL);
    measure_original(context, &parsed->original);
    stage->kind = parsed->original.entry.stage;
    if (stage->kind == SPVLTO_STAGE_FRAGMENT && parsed->original.module) {
        stage->shader.module = ir_copy_module(context, parsed->original.module);
        linker->options.drop_unused = true; /* each pipeline pins what its own options keep */
        preoptimize_stage(linker);
        parsed->preoptimized = stage->shader;
    }
    parsed->allocator = context->allocator;
    parsed->arena = context->lasting;
    context->lasting = (struct ir_arena){0};
    return parsed;
}

static bool can_use_preoptimized(const struct linker *linker, const struct stage *stage,
                                 const struct shader *preoptimized)
{
    if (!preoptimized->module || linker->is_set || stage->given.keep_count || stage->given.shared ||
        has_special_requests(&linker->passes))
        return false;
    for (uint32_t i = 0; i < preoptimized->outputs.slots.count; i++)
        if (!fixed_function_reads(linker, stage, preoptimized->outputs.slots.at[i]))
            return false;
    return true;
}

static bool is_same_constant(const spvlto_constant *a, const spvlto_constant *b)
{
    if (a->type != b->type ||
        (a->name && b->name ? strcmp(a->name, b->name) != 0 : a->name != b->name || a->id != b->id))
        return false;
    /* A real is compared by its bits. */
    return a->type == SPVLTO_CONSTANT_BOOLEAN ? a->value.boolean == b->value.boolean
                                              : a->value.integer == b->value.integer;
}

/* Whether the stage bakes only what its parsed module has baked, in the same order and spelling. */
static bool can_copy_parsed(const spvlto_stage *given)
{
    if (!given->parsed || given->specialize_count > given->parsed->original.baked.count)
        return false;
    for (size_t i = 0; i < given->specialize_count; i++)
        if (!is_same_constant(&given->specialize[i], &given->parsed->original.baked.at[i]))
            return false;
    return true;
}

static void copy_parsed(struct linker *linker, struct stage *stage)
{
    const spvlto_module *parsed = stage->given.parsed;
    stage->original = parsed->original;
    stage->kind = parsed->original.entry.stage;
    if (can_use_preoptimized(linker, stage, &parsed->preoptimized))
        stage->preoptimized = &parsed->preoptimized;
    const struct ir_module *module =
        stage->preoptimized ? parsed->preoptimized.module : parsed->original.module;
    stage->shader.module = module ? ir_copy_module(&linker->context, module) : NULL;
}

struct stage load_stage(struct linker *linker, const spvlto_stage *given, size_t source)
{
    struct stage stage = {.given = *given, .source = source};
    struct ir_context *context = blame(linker, &stage);
    stage.parsed = given->parsed ? &given->parsed->original : NULL;
    if (can_copy_parsed(given)) {
        copy_parsed(linker, &stage);
        return stage;
    }
    stage.original = read_original(context, given, stage.parsed);
    measure_original(context, &stage.original);
    stage.kind = stage.original.entry.stage;
    stage.shader.module = stage.original.module;
    return stage;
}
