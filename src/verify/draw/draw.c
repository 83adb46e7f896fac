#include "verify/draw/draw.h"

#include <string.h>

#include "verify/draw/descriptors.h"
#include "verify/draw/ray_pipeline.h"

struct scene *create_scene(struct device *device, const struct side *original,
                           const spvlto_state *state)
{
    struct scene *scene = VERIFICATION_NEW(device->verification, struct scene, 1);
    scene->device = device;
    scene->plan = make_plan(device, original, state);
    scene->observer.verification = device->verification;
    scene->resources = (struct resources){device, .plan = &scene->plan};
    scene->target = (struct target){device, .plan = &scene->plan};
    scene->inputs = create_inputs(device, &scene->plan);

    begin_commands(device);
    create_resources(&scene->resources, &scene->observer);
    if (scene->plan.bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        create_target(&scene->target, &scene->resources, &scene->observer);
    must(device, run_commands(device), "prepare its images");
    return scene;
}

static void record_draw(const struct scene *scene, struct random *random)
{
    const struct device *device = scene->device;
    uint32_t copies = 1 + (random_below(random, 4) == 0);
    vkCmdSetFrontFace(device->commands, (VkFrontFace)random_below(random, 2));
    if (scene->plan.stages & VK_SHADER_STAGE_MESH_BIT_EXT) {
        device->draw_mesh_tasks(device->commands, copies, 1, 1);
        return;
    }
    uint32_t first_vertex = random_below(random, 4) == 0 ? MAX_FIRST_VERTEX : 0;
    uint32_t first_instance = (uint32_t)random_integer(random) % 2;
    vkCmdBindVertexBuffers(device->commands, 0, 1, &scene->inputs.buffer.handle,
                           &(VkDeviceSize){0});
    vkCmdDraw(device->commands, scene->plan.vertex_count, copies, first_vertex, first_instance);
}

static void record_dispatch(const struct scene *scene, VkPipeline pipeline)
{
    const struct device *device = scene->device;
    const uint32_t *groups = scene->plan.dispatch.groups;
    full_barrier(device);
    vkCmdBindPipeline(device->commands, scene->plan.bind_point, pipeline);
    if (scene->plan.bind_point == VK_PIPELINE_BIND_POINT_COMPUTE)
        vkCmdDispatch(device->commands, groups[0], groups[1], groups[2]);
    else
        record_rays(&scene->resources, pipeline);
    full_barrier(device);
}

VkResult draw(struct scene *scene, VkPipeline pipeline, struct round round,
              const struct snapshot *result)
{
    const struct device *device = scene->device;
    struct random random = random_start(round.seed, round.nudge);
    struct controls controls = {round.force_position, (float)(1 + round.nudge)};
    memcpy(scene->resources.controls.bytes, &controls, sizeof controls);
    fill_resources(&scene->resources, &random);
    set_past_the_end(&scene->resources, round.past_the_end);
    fill_inputs(&scene->inputs, &scene->plan, &random);

    begin_commands(device);
    upload_resources(&scene->resources);
    if (scene->plan.bind_point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        begin_target(&scene->target, pipeline);
        bind_resources(&scene->resources); /* a multiview render pass begins with nothing bound */
        if (!round.draws_nothing)
            record_draw(scene, &random);
        end_target(&scene->target);
    } else if (!round.draws_nothing) {
        bind_resources(&scene->resources);
        record_dispatch(scene, pipeline);
    } else {
        full_barrier(device);
    }
    download_resources(&scene->resources);
    full_barrier(device);
    VkResult status = run_commands(device);
    take_snapshot(&scene->observer, result);
    return status;
}
