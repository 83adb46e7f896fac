#include "link/stages.h"

#include "ir/stages.h"

static bool is_mesh_stage(spvlto_stage_kind kind)
{
    return ir_stage_traits(kind)->is_mesh_stage;
}

static uint32_t rank_of(const struct stage *stage)
{
    return ir_stage_traits(stage->kind)->rank;
}

static void check_compatible(struct ir_context *context, spvlto_stage_kind kind,
                             const struct stage *other)
{
    spvlto_stage_kind other_kind = other->kind;
    if (kind == other_kind)
        ir_fail(context, SPVLTO_ERROR_MISMATCH, SPVLTO_NO_WORD,
                "a second %s stage, after %s; a pipeline has one of each, so list them as separate "
                "pipelines in a manifest",
                spvlto_stage_name(kind), other->given.name);
    if (!ir_is_graphics_stage(kind) || !ir_is_graphics_stage(other_kind) ||
        (kind != SPVLTO_STAGE_FRAGMENT && other_kind != SPVLTO_STAGE_FRAGMENT &&
         is_mesh_stage(kind) != is_mesh_stage(other_kind)))
        ir_fail(context, SPVLTO_ERROR_MISMATCH, SPVLTO_NO_WORD,
                "a %s stage cannot share a pipeline with the %s stage %s", spvlto_stage_name(kind),
                spvlto_stage_name(other_kind), other->given.name);
}

void add_stage(struct linker *linker, const struct stage *stage)
{
    struct ir_context *context = blame(linker, stage);
    for (size_t i = 0; i < linker->stage_count; i++)
        check_compatible(context, stage->kind, &linker->stages[i]);

    size_t at = linker->stage_count++;
    for (; at > 0 && rank_of(&linker->stages[at - 1]) > rank_of(stage); at--)
        linker->stages[at] = linker->stages[at - 1];
    linker->stages[at] = *stage;
}

static bool has_stage(const struct linker *linker, spvlto_stage_kind kind)
{
    for (size_t i = 0; i < linker->stage_count; i++)
        if (linker->stages[i].kind == kind)
            return true;
    return false;
}

static spvlto_stage_kind missing_partner(const struct linker *linker, spvlto_stage_kind kind)
{
    bool has_mesh = has_stage(linker, SPVLTO_STAGE_MESH);
    if (kind == SPVLTO_STAGE_COMPUTE)
        return SPVLTO_STAGE_ANY;
    if (kind == SPVLTO_STAGE_TASK)
        return has_mesh ? SPVLTO_STAGE_ANY : SPVLTO_STAGE_MESH;
    if (!has_mesh && !has_stage(linker, SPVLTO_STAGE_VERTEX))
        return SPVLTO_STAGE_VERTEX;
    if (kind == SPVLTO_STAGE_TESS_CONTROL && !has_stage(linker, SPVLTO_STAGE_TESS_EVALUATION))
        return SPVLTO_STAGE_TESS_EVALUATION;
    if (kind == SPVLTO_STAGE_TESS_EVALUATION && !has_stage(linker, SPVLTO_STAGE_TESS_CONTROL))
        return SPVLTO_STAGE_TESS_CONTROL;
    return SPVLTO_STAGE_ANY;
}

void check_stage_sequence(struct linker *linker)
{
    if (!linker->stage_count)
        ir_fail(&linker->context, SPVLTO_ERROR_INVALID_ARGUMENT, SPVLTO_NO_WORD,
                "the pipeline has no stages");
    for (size_t i = 0; i < linker->stage_count; i++) {
        const struct stage *stage = &linker->stages[i];
        if (ir_stage_traits(stage->kind)->is_ray_stage)
            ir_fail(blame(linker, stage), SPVLTO_ERROR_MISMATCH, SPVLTO_NO_WORD,
                    "the %s stage cannot be linked; optimize it by itself, with spvlto-opt",
                    spvlto_stage_name(stage->kind));
        spvlto_stage_kind missing = missing_partner(linker, stage->kind);
        if (missing != SPVLTO_STAGE_ANY)
            ir_fail(blame(linker, stage), SPVLTO_ERROR_MISMATCH, SPVLTO_NO_WORD,
                    "a %s stage needs a %s stage; list every stage of the pipeline, or optimize it "
                    "by itself, with spvlto-opt",
                    spvlto_stage_name(stage->kind), spvlto_stage_name(missing));
    }
}

void connect_stages(struct linker *linker)
{
    struct ir_arena *arena = &linker->context.lasting;
    for (size_t i = 0; i < linker->stage_count; i++) {
        add_consumer(arena, &linker->boundaries[i], &linker->stages[i]);
        add_producer(arena, &linker->boundaries[i + 1], &linker->stages[i]);
    }
}
