#include "ir/stages.h"

static const struct ir_stage_traits stages[] = {
    [SPVLTO_STAGE_VERTEX] = {"vertex", SpvExecutionModelVertex, .rank = 1},
    [SPVLTO_STAGE_TESS_CONTROL] = {"tess_control", SpvExecutionModelTessellationControl, .rank = 2,
                                   .reads_vertices = true, .shares_outputs = true},
    [SPVLTO_STAGE_TESS_EVALUATION] = {"tess_evaluation", SpvExecutionModelTessellationEvaluation,
                                      .rank = 3, .reads_vertices = true},
    [SPVLTO_STAGE_GEOMETRY] = {"geometry", SpvExecutionModelGeometry, .rank = 4,
                               .reads_vertices = true},
    [SPVLTO_STAGE_TASK] = {"task", SpvExecutionModelTaskEXT, .rank = 1, .is_mesh_stage = true},
    [SPVLTO_STAGE_MESH] = {"mesh", SpvExecutionModelMeshEXT, .rank = 2, .shares_outputs = true,
                           .is_mesh_stage = true},
    [SPVLTO_STAGE_FRAGMENT] = {"fragment", SpvExecutionModelFragment, .rank = 5},
    [SPVLTO_STAGE_COMPUTE] = {"compute", .execution_model = SpvExecutionModelGLCompute},
    [SPVLTO_STAGE_RAY_GENERATION] = {"ray_generation", SpvExecutionModelRayGenerationKHR,
                                     .is_ray_stage = true},
    [SPVLTO_STAGE_INTERSECTION] = {"intersection", SpvExecutionModelIntersectionKHR,
                                   .is_ray_stage = true},
    [SPVLTO_STAGE_ANY_HIT] = {"any_hit", SpvExecutionModelAnyHitKHR, .is_ray_stage = true},
    [SPVLTO_STAGE_CLOSEST_HIT] = {"closest_hit", SpvExecutionModelClosestHitKHR,
                                  .is_ray_stage = true},
    [SPVLTO_STAGE_MISS] = {"miss", SpvExecutionModelMissKHR, .is_ray_stage = true},
    [SPVLTO_STAGE_CALLABLE] = {"callable", SpvExecutionModelCallableKHR, .is_ray_stage = true},
};

enum {
    STAGE_COUNT = sizeof stages / sizeof *stages
};

const struct ir_stage_traits *ir_stage_traits(spvlto_stage_kind kind)
{
    return &stages[(size_t)kind < STAGE_COUNT ? kind : SPVLTO_STAGE_ANY];
}

spvlto_stage_kind ir_stage_of_model(uint32_t execution_model)
{
    if (execution_model == SpvExecutionModelTaskNV)
        return SPVLTO_STAGE_TASK;
    if (execution_model == SpvExecutionModelMeshNV)
        return SPVLTO_STAGE_MESH;
    for (size_t kind = 0; kind < STAGE_COUNT; kind++)
        if (stages[kind].name && stages[kind].execution_model == execution_model)
            return (spvlto_stage_kind)kind;
    return SPVLTO_STAGE_ANY;
}
