#include "verify/instrument/surround_rays.h"

#include "verify/instrument/partner.h"
#include "verify/read/rays.h"

/* No other descriptor of a partner has this binding. */
enum {
    SCENE_BINDING = 1
};

static const struct shape float1 = {NUMBER_FLOAT, 32, 1};
static const struct shape float3 = {NUMBER_FLOAT, 32, 3};
static const struct shape uint1 = {NUMBER_UNSIGNED, 32, 1};

static uint32_t launch_index(struct partner *partner)
{
    struct editor *editor = &partner->editor;
    uint32_t integer = uint_type(editor);
    uint32_t id = load_builtin(partner, SpvBuiltInLaunchIdKHR, vector_type(editor, integer, 3));
    uint32_t x = VALUE(CompositeExtract, integer, id, 0);
    uint32_t y = VALUE(CompositeExtract, integer, id, 1);
    uint32_t row = VALUE(IMul, integer, y, uint_constant(editor, LAUNCH_WIDTH));
    return VALUE(IAdd, integer, row, x);
}

static void fold_builtin(struct partner *partner, uint32_t builtin, struct shape shape)
{
    fold_value(partner, shape, load_builtin(partner, builtin, type_of_shape(partner, shape)));
}

static void fold_variable(struct partner *partner, const uint32_t *type, uint32_t variable)
{
    struct editor *editor = &partner->editor;
    fold_composite(partner, type, VALUE(Load, copy_type(partner, type), variable));
}

/* From near the origin, in any direction. */
static void trace(struct partner *partner, uint32_t index, uint32_t payload)
{
    struct editor *editor = &partner->editor;
    uint32_t scene_type = type_id(editor, SpvOpTypeAccelerationStructureKHR, NULL, 0);
    uint32_t variable =
        add_descriptor(partner, SpvStorageClassUniformConstant, scene_type, SCENE_BINDING);
    uint32_t scene = VALUE(Load, scene_type, variable);
    uint32_t origin = take_value(partner, float3, index);
    uint32_t target = take_value(partner, float3, index);
    uint32_t direction = VALUE(FSub, type_of_shape(partner, float3), target, origin);
    uint32_t zero = uint_constant(editor, 0);
    uint32_t mask = uint_constant(editor, 0xFF);
    uint32_t record = uint_constant(editor, LONE_RECORD);
    uint32_t nearest = float_constant(editor, 0x1p-10);
    uint32_t furthest = float_constant(editor, 0x1p10);
    STATEMENT(TraceRayKHR, scene, zero, mask, record, zero, record, origin, nearest, direction,
              furthest, payload);
}

static struct module make_generator(const struct module *lone)
{
    struct partner *partner = begin_partner(lone, SpvExecutionModelRayGenerationKHR);
    struct editor *editor = &partner->editor;
    bool calls = lone->model == SpvExecutionModelCallableKHR;
    const uint32_t *type = find_shared_type(lone, calls ? SpvStorageClassIncomingCallableDataKHR
                                                        : SpvStorageClassIncomingRayPayloadKHR);
    uint32_t payload =
        add_variable(editor, calls ? SpvStorageClassCallableDataKHR : SpvStorageClassRayPayloadKHR,
                     type ? copy_type(partner, type) : uint_type(editor), 0);
    uint32_t index = launch_index(partner);
    if (type)
        STATEMENT(Store, payload, take_composite(partner, type, index));
    if (calls)
        STATEMENT(ExecuteCallableKHR, uint_constant(editor, LONE_RECORD), payload);
    else
        trace(partner, index, payload);
    if (type)
        fold_variable(partner, type, payload);
    store_sums(partner, index);
    return finish_partner(partner);
}

static void fold_ray(struct partner *partner)
{
    fold_builtin(partner, SpvBuiltInWorldRayOriginKHR, float3);
    fold_builtin(partner, SpvBuiltInWorldRayDirectionKHR, float3);
    fold_builtin(partner, SpvBuiltInRayTminKHR, float1);
    fold_builtin(partner, SpvBuiltInRayTmaxKHR, float1);
    fold_builtin(partner, SpvBuiltInIncomingRayFlagsKHR, uint1);
    if (partner->model != SpvExecutionModelClosestHitKHR)
        return;
    fold_builtin(partner, SpvBuiltInHitKindKHR, uint1);
    const struct module *lone = partner->editor.module;
    const uint32_t *attribute = find_shared_type(lone, SpvStorageClassHitAttributeKHR);
    if (attribute && lone->model == SpvExecutionModelIntersectionKHR)
        fold_variable(partner, attribute,
                      add_variable(&partner->editor, SpvStorageClassHitAttributeKHR,
                                   copy_type(partner, attribute), 0));
}

/* `type` is that of the payload that the lone stage sends, or NULL. */
static struct module make_responder(const struct module *lone, uint32_t model, const uint32_t *type)
{
    struct partner *partner = begin_partner(lone, model);
    struct editor *editor = &partner->editor;
    bool is_callable = model == SpvExecutionModelCallableKHR;
    uint32_t index = launch_index(partner);
    if (!is_callable)
        fold_ray(partner);
    if (type) {
        uint32_t payload = add_variable(editor,
                                        is_callable ? SpvStorageClassIncomingCallableDataKHR
                                                    : SpvStorageClassIncomingRayPayloadKHR,
                                        copy_type(partner, type), 0);
        fold_variable(partner, type, payload);
        partner->taken = model; /* so that a hit and a miss answer differently */
        STATEMENT(Store, payload, take_composite(partner, type, index));
    }
    store_sums(partner, index);
    return finish_partner(partner);
}

void add_ray_partners(struct side *side)
{
    const struct module *lone = &side->stages[0];
    const uint32_t *payload = find_shared_type(lone, SpvStorageClassRayPayloadKHR);
    const uint32_t *argument = find_shared_type(lone, SpvStorageClassCallableDataKHR);
    if (lone->model != SpvExecutionModelRayGenerationKHR)
        add_stage(side, make_generator(lone));
    if (payload)
        add_stage(side, make_responder(lone, SpvExecutionModelMissKHR, payload));
    if (payload || lone->model == SpvExecutionModelAnyHitKHR ||
        lone->model == SpvExecutionModelIntersectionKHR)
        add_stage(side, make_responder(lone, SpvExecutionModelClosestHitKHR, payload));
    if (argument)
        add_stage(side, make_responder(lone, SpvExecutionModelCallableKHR, argument));
}
