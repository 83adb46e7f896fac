#include "api/parsed.h"

#include "facts/measure.h"
#include "ir/copy.h"
#include "link/fixed_function.h"
#include "link/pipeline.h"
#include "link/variant.h"

static bool can_have_variants(const struct specialization *specialization)
{
    for (uint32_t i = 0; i < specialization->count; i++)
        if (!specialization->constants[i].sizes_a_type &&
            specialization->constants[i].id != IR_NONE)
            return true;
    return false;
}

static void prepare_copies(struct linker *linker, spvlto_module *parsed)
{
    struct ir_context *context = &linker->context;
    struct stage *stage = linker->stages;
    struct specialization *specialization = &parsed->original.specialization;
    if (!specialization->values)
        *specialization = list_spec_constants(parsed->original.module);
    parsed->sized = bake_sizes(context, &parsed->original);
    if (can_have_variants(specialization))
        parsed->generic =
            make_generic_form(ir_copy_module(context, parsed->sized), &linker->passes);
    if (stage->kind == SPVLTO_STAGE_FRAGMENT && !is_variant(specialization)) {
        stage->shader.module = ir_copy_module(context, parsed->sized);
        linker->options.drop_unused = true; /* each pipeline pins what its own options keep */
        preoptimize_stage(linker);
        parsed->preoptimized = stage->shader;
    }
}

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
    if (parsed->original.module)
        prepare_copies(linker, parsed);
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

/* The stage's parsed module, unless it lacks one or bakes further sizes. */
static const spvlto_module *usable_parse(const struct stage *stage)
{
    const spvlto_module *parsed = stage->given.parsed;
    return parsed && have_same_sizes(&parsed->original.specialization,
                                     &stage->original.specialization)
               ? parsed
               : NULL;
}

/* The stage's own module, not yet optimized, with its sizes baked. */
static struct ir_module *load_sized(struct ir_context *context, const struct stage *stage)
{
    const spvlto_module *parsed = usable_parse(stage);
    return parsed ? ir_copy_module(context, parsed->sized) : bake_sizes(context, &stage->original);
}

static struct ir_module *load_variant(struct linker *linker, const struct stage *stage)
{
    struct ir_context *context = &linker->context;
    const struct specialization *specialization = &stage->original.specialization;
    if (!can_use_generic_form(&linker->passes))
        return read_baked(context, &stage->original, specialization->values);
    const spvlto_module *parsed = usable_parse(stage);
    const struct ir_module *generic =
        parsed && !linker->passes.print_after
            ? parsed->generic
            : make_generic_form(load_sized(context, stage), &linker->passes);
    return make_variant(context, generic, specialization);
}

static struct ir_module *load_module(struct linker *linker, struct stage *stage)
{
    if (is_variant(&stage->original.specialization))
        return load_variant(linker, stage);
    const spvlto_module *parsed = usable_parse(stage);
    if (!parsed || !can_use_preoptimized(linker, stage, &parsed->preoptimized))
        return load_sized(&linker->context, stage);
    stage->preoptimized = &parsed->preoptimized;
    return ir_copy_module(&linker->context, parsed->preoptimized.module);
}

struct stage load_stage(struct linker *linker, const spvlto_stage *given, size_t source)
{
    struct stage stage = {.given = *given, .source = source};
    struct ir_context *context = blame(linker, &stage);
    if (given->parsed) {
        stage.original = given->parsed->original;
        add_constants(context, &stage.original, given);
    } else {
        stage.original = read_original(context, given, NULL);
        measure_original(context, &stage.original);
    }
    stage.kind = stage.original.entry.stage;
    if (stage.original.module)
        stage.shader.module = load_module(linker, &stage);
    return stage;
}
