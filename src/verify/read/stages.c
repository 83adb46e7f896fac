#include "verify/read/stages.h"

#include "manifest/pipeline.h"
#include "verify/read/module.h"

#define STAGE(model, flag) SpvExecutionModel##model, VK_SHADER_STAGE_##flag

/* The last row stands for every other model. */
static const struct model {
    uint32_t model;
    VkShaderStageFlagBits flag;
    spvlto_stage_kind kind;
    const char *word; /* if the manifest has none */
} models[] = {
    {STAGE(Vertex, VERTEX_BIT), .kind = SPVLTO_STAGE_VERTEX},
    {STAGE(TessellationControl, TESSELLATION_CONTROL_BIT), .kind = SPVLTO_STAGE_TESS_CONTROL},
    {STAGE(TessellationEvaluation, TESSELLATION_EVALUATION_BIT),
     .kind = SPVLTO_STAGE_TESS_EVALUATION},
    {STAGE(Geometry, GEOMETRY_BIT), .kind = SPVLTO_STAGE_GEOMETRY},
    {STAGE(TaskEXT, TASK_BIT_EXT), .kind = SPVLTO_STAGE_TASK},
    {STAGE(MeshEXT, MESH_BIT_EXT), .kind = SPVLTO_STAGE_MESH},
    {STAGE(Fragment, FRAGMENT_BIT), .kind = SPVLTO_STAGE_FRAGMENT},
    {STAGE(GLCompute, COMPUTE_BIT), .kind = SPVLTO_STAGE_COMPUTE},
    {STAGE(RayGenerationKHR, RAYGEN_BIT_KHR), .word = "ray_generation"},
    {STAGE(IntersectionKHR, INTERSECTION_BIT_KHR), .word = "intersection"},
    {STAGE(AnyHitKHR, ANY_HIT_BIT_KHR), .word = "any_hit"},
    {STAGE(ClosestHitKHR, CLOSEST_HIT_BIT_KHR), .word = "closest_hit"},
    {STAGE(MissKHR, MISS_BIT_KHR), .word = "miss"},
    {STAGE(CallableKHR, CALLABLE_BIT_KHR), .word = "callable"},
    {NONE, .word = "unknown"},
};

static const struct model *find_model(uint32_t model)
{
    const struct model *row = models;
    while (row->model != model && row->model != NONE)
        row++;
    return row;
}

spvlto_stage_kind kind_of_model(uint32_t model)
{
    return find_model(model)->kind;
}

uint32_t model_of_kind(spvlto_stage_kind kind)
{
    const struct model *row = models;
    while (row->model != NONE && (row->word || row->kind != kind))
        row++;
    return row->model;
}

const char *model_word(uint32_t model)
{
    const struct model *row = find_model(model);
    return row->word ? row->word : stage_word(row->kind);
}

VkShaderStageFlagBits model_flag(uint32_t model)
{
    return find_model(model)->flag;
}
