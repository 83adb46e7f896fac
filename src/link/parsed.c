#include "link/parsed.h"

#include "ir/copy.h"
#include "link/fixed_function.h"
#include "link/pipeline.h"

spvlto_module *parse_stage(struct linker *linker, const spvlto_stage *given)
{
    struct stage *stage = &linker->stages[linker->stage_count++];
    stage->given.name = given->name;
    struct ir_context *context = blame(linker, stage);
    spvlto_module *parsed = IR_NEW(&context->lasting, spvlto_module, 1);
    parsed->reading = read_module(context, given);
    stage->kind = parsed->reading.entry.stage;
    if (stage->kind == SPVLTO_STAGE_FRAGMENT && parsed->reading.module) {
        stage->shader.module = ir_copy_module(context, parsed->reading.module);
        linker->options.drop_unused = true; /* each pipeline pins what its own options keep */
        preoptimize_stage(linker);
        parsed->preoptimized = stage->shader;
    }
    parsed->allocator = context->allocator;
    parsed->arena = context->lasting;
    context->lasting = (struct ir_arena){0};
    return parsed;
}

static bool asks_the_same(const struct linker *linker, const struct stage *stage,
                          const struct shader *preoptimized)
{
    if (!preoptimized->module || stage->given.keep_count || stage->given.shared ||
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

/* A repetition that is spelled or ordered otherwise is left for the reader to recognize. */
bool can_copy_parsed(const spvlto_stage *given)
{
    if (!given->parsed || given->specialize_count > given->parsed->reading.baked.count)
        return false;
    for (size_t i = 0; i < given->specialize_count; i++)
        if (!is_same_constant(&given->specialize[i], &given->parsed->reading.baked.at[i]))
            return false;
    return true;
}

void copy_parsed(struct linker *linker, struct stage *stage)
{
    const spvlto_module *parsed = stage->given.parsed;
    stage->original = parsed->reading;
    stage->kind = parsed->reading.entry.stage;
    stage->is_preoptimized = asks_the_same(linker, stage, &parsed->preoptimized);
    const struct ir_module *module =
        stage->is_preoptimized ? parsed->preoptimized.module : parsed->reading.module;
    stage->shader.module = module ? ir_copy_module(&linker->context, module) : NULL;
}

static void copy_needs(const struct io_interface *to, const struct io_interface *from)
{
    assert(to->slots.count == from->slots.count && to->variable_count == from->variable_count);
    for (uint32_t i = 0; i < to->variable_count; i++)
        to->variables[i].used = from->variables[i].used;
    for (uint32_t i = 0; i < to->slots.count; i++)
        memcpy(to->slots.at[i]->needed, from->slots.at[i]->needed, sizeof to->slots.at[i]->needed);
}

void copy_liveness(struct stage *stage)
{
    copy_needs(&stage->shader.inputs, &stage->given.parsed->preoptimized.inputs);
    copy_needs(&stage->shader.outputs, &stage->given.parsed->preoptimized.outputs);
}
