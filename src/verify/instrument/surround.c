#include "verify/instrument/surround.h"

#include "verify/instrument/partner.h"
#include "verify/instrument/surround_rays.h"

enum {
    CORNERS = 3,
    MAX_PATCH_SIZE = 32
};

/* A variable through which a partner meets its neighbour. */
struct port {
    struct varying varying;
    struct shape shape;
    uint32_t elements; /* of a builtin that is an array, else 0 */
};

typedef LIST(struct port) port_list;

static const struct shape float1 = {NUMBER_FLOAT, 32, 1};
static const struct shape float4 = {NUMBER_FLOAT, 32, 4};

static uint32_t distance_count(const struct module *module, const struct varying *builtin)
{
    const uint32_t *type = pointee_of(module, builtin->variable);
    if (builtin->member != NONE)
        type = member_type(module, strip_arrays(module, type), builtin->member);
    while (is_array(type) && is_array(member_type(module, type, 0)))
        type = member_type(module, type, 0);
    return member_count(module, type);
}

/*
 * Returns false for a builtin that does not pass between two stages. A block declares builtins that
 * it never uses, and only the capabilities tell.
 */
static bool describe_builtin(const struct module *module, struct port *port)
{
    port->shape = float1;
    port->varying.flat = false;
    switch (port->varying.builtin) {
    case SpvBuiltInPosition:
        port->shape = float4;
        return true;
    case SpvBuiltInPointSize:
        return has_capability(module, SpvCapabilityTessellationPointSize) ||
               has_capability(module, SpvCapabilityGeometryPointSize);
    case SpvBuiltInClipDistance:
        port->elements = distance_count(module, &port->varying);
        return has_capability(module, SpvCapabilityClipDistance);
    case SpvBuiltInCullDistance:
        port->elements = distance_count(module, &port->varying);
        return has_capability(module, SpvCapabilityCullDistance);
    case SpvBuiltInTessLevelOuter:
    case SpvBuiltInTessLevelInner:
        port->elements = port->varying.builtin == SpvBuiltInTessLevelOuter ? 4 : 2;
        port->varying.patch = true;
        return module->kind == SPVLTO_STAGE_TESS_CONTROL;
    default:
        return false;
    }
}

static port_list list_ports(const struct module *module, uint32_t storage)
{
    varying_list varyings = list_varyings(module, storage);
    port_list ports = {0};
    for (size_t i = 0; i < varyings.count; i++) {
        const struct varying *varying = &varyings.at[i];
        struct port port = {*varying, {varying->kind, varying->width, varying->count}, 0};
        if (varying->builtin == NONE || describe_builtin(module, &port))
            APPEND(module->verification, ports, port);
    }
    return ports;
}

static struct port builtin_port(uint32_t builtin, struct shape shape, uint32_t elements)
{
    return (struct port){{.builtin = builtin}, shape, elements};
}

static uint32_t type_of_port(struct partner *partner, const struct port *port)
{
    uint32_t type = type_of_shape(partner, port->shape);
    return port->elements ? array_type(&partner->editor, type, port->elements) : type;
}

/* `vertices` is the length of the array around the variable, or 0 for none. */
static uint32_t declare(struct partner *partner, const struct port *port, uint32_t storage,
                        uint32_t type, uint32_t vertices)
{
    struct editor *editor = &partner->editor;
    const struct varying *varying = &port->varying;
    uint32_t variable =
        add_variable(editor, storage, vertices ? array_type(editor, type, vertices) : type, 0);
    if (varying->builtin != NONE)
        DECORATE(variable, SpvDecorationBuiltIn, varying->builtin);
    else
        DECORATE(variable, SpvDecorationLocation, varying->location);
    if (varying->component)
        DECORATE(variable, SpvDecorationComponent, varying->component);
    if (varying->patch)
        DECORATE(variable, SpvDecorationPatch);
    if (varying->per_primitive)
        DECORATE(variable, SpvDecorationPerPrimitiveEXT);
    if (varying->flat && storage == SpvStorageClassInput &&
        partner->model == SpvExecutionModelFragment)
        DECORATE(variable, SpvDecorationFlat);
    return variable;
}

/* Writes an output, or with `vertices` its element `index`. A `value` of 0 means a random one. */
static void send(struct partner *partner, struct port port, uint32_t vertices, uint32_t index,
                 uint32_t value)
{
    struct editor *editor = &partner->editor;
    uint32_t type = type_of_port(partner, &port);
    uint32_t pointer = declare(partner, &port, SpvStorageClassOutput, type, vertices);
    if (vertices)
        pointer = element_pointer(editor, SpvStorageClassOutput, type, pointer, index);
    for (uint32_t i = 0; i < port.elements || i == 0; i++) {
        uint32_t part =
            member_pointer(editor, SpvStorageClassOutput, type_of_shape(partner, port.shape),
                           pointer, port.elements ? i : NONE);
        STATEMENT(Store, part, value ? value : take_value(partner, port.shape, index));
    }
}

/* Folds an input into the sums: of `vertices` elements, the first `used`. */
static void receive(struct partner *partner, struct port port, uint32_t vertices, uint32_t used)
{
    struct editor *editor = &partner->editor;
    uint32_t type = type_of_port(partner, &port);
    uint32_t variable = declare(partner, &port, SpvStorageClassInput, type, vertices);
    for (uint32_t vertex = 0; vertex < (vertices ? used : 1); vertex++) {
        uint32_t pointer =
            member_pointer(editor, SpvStorageClassInput, type, variable, vertices ? vertex : NONE);
        uint32_t value = VALUE(Load, type, pointer);
        if (!port.elements)
            fold_value(partner, port.shape, value);
        for (uint32_t i = 0; i < port.elements; i++)
            fold_value(partner, port.shape,
                       VALUE(CompositeExtract, type_of_shape(partner, port.shape), value, i));
    }
}

static void send_sums(struct partner *partner, uint32_t vertices, uint32_t index)
{
    for (uint32_t i = 0; i < SUMS; i++)
        if (partner->sums[i])
            send(partner, (struct port){{.builtin = NONE, .location = i}, shape_of_sum(i), 0},
                 vertices, index, partner->sums[i]);
}

/* Every partner that feeds has a position, whether or not the next stage reads it. */
static void feed(struct partner *partner, const struct module *next, uint32_t vertices,
                 uint32_t index)
{
    struct editor *editor = &partner->editor;
    port_list ports = list_ports(next, SpvStorageClassInput);
    send(partner, builtin_port(SpvBuiltInPosition, float4, 0), vertices, index, 0);
    for (size_t i = 0; i < ports.count; i++) {
        const struct port *port = &ports.at[i];
        if (port->varying.patch || port->varying.per_primitive)
            send(partner, *port, port->varying.per_primitive, uint_constant(editor, 0), 0);
        else if (port->varying.builtin != SpvBuiltInPosition)
            send(partner, *port, vertices, index, 0);
    }
}

static struct module make_vertex(const struct module *next)
{
    struct partner *partner = begin_partner(next, SpvExecutionModelVertex);
    struct editor *editor = &partner->editor;
    uint32_t index = load_builtin(partner, SpvBuiltInVertexIndex, uint_type(editor));
    feed(partner, next, 0, index);
    varying_list inputs = list_varyings(next, SpvStorageClassInput);
    if (find_builtin(&inputs, SpvBuiltInPointCoord))
        send(partner, builtin_port(SpvBuiltInPointSize, float1, 0), 0, index,
             float_constant(editor, 7));
    return finish_partner(partner);
}

static bool has_domain(const struct module *module)
{
    return mode_of(module, SpvExecutionModeTriangles) || mode_of(module, SpvExecutionModeQuads) ||
           mode_of(module, SpvExecutionModeIsolines);
}

/* Either tessellation stage may state the size of a patch. */
static uint32_t output_vertices(const struct module *module, uint32_t otherwise)
{
    const uint32_t *mode = mode_of(module, SpvExecutionModeOutputVertices);
    uint32_t count = mode ? word_of(mode, 3) : otherwise;
    if (count == 0 || count > MAX_PATCH_SIZE)
        conclude(module->verification, VERDICT_UNSUPPORTED, "the tool lacks patches of %u vertices",
                 count);
    return count;
}

static struct module make_control(const struct module *evaluation)
{
    struct partner *partner = begin_partner(evaluation, SpvExecutionModelTessellationControl);
    struct editor *editor = &partner->editor;
    uint32_t vertices = output_vertices(evaluation, MAX_PATCH_SIZE);
    add_mode(partner, WORDS(SpvExecutionModeOutputVertices, vertices));
    if (!has_domain(evaluation))
        add_mode(partner, WORDS(SpvExecutionModeTriangles));
    uint32_t index = load_builtin(partner, SpvBuiltInInvocationId, uint_type(editor));
    feed(partner, evaluation, vertices, index);
    struct port outer = builtin_port(SpvBuiltInTessLevelOuter, float1, 4);
    struct port inner = builtin_port(SpvBuiltInTessLevelInner, float1, 2);
    outer.varying.patch = inner.varying.patch = true;
    send(partner, outer, 0, index, float_constant(editor, 2));
    send(partner, inner, 0, index, float_constant(editor, 3));
    return finish_partner(partner);
}

/* Isolines need only the two levels that every control stage writes. */
static struct module make_evaluation(const struct module *control)
{
    struct partner *partner = begin_partner(control, SpvExecutionModelTessellationEvaluation);
    struct editor *editor = &partner->editor;
    if (!has_domain(control))
        add_mode(partner, WORDS(SpvExecutionModeIsolines));
    port_list ports = list_ports(control, SpvStorageClassOutput);
    for (size_t i = 0; i < ports.count; i++)
        receive(partner, ports.at[i], ports.at[i].varying.patch ? 0 : MAX_PATCH_SIZE,
                output_vertices(control, CORNERS));
    send_sums(partner, 0, 0);
    send(partner, builtin_port(SpvBuiltInPosition, float4, 0), 0, uint_constant(editor, 0), 0);
    return finish_partner(partner);
}

static const uint32_t *find_payload(const struct module *module)
{
    return find_shared_type(module, SpvStorageClassTaskPayloadWorkgroupEXT);
}

static uint32_t add_payload(struct partner *partner, const uint32_t *type)
{
    return add_variable(&partner->editor, SpvStorageClassTaskPayloadWorkgroupEXT,
                        copy_type(partner, type), 0);
}

static struct module make_task(const struct module *mesh)
{
    struct partner *partner = begin_partner(mesh, SpvExecutionModelTaskEXT);
    struct editor *editor = &partner->editor;
    add_mode(partner, WORDS(SpvExecutionModeLocalSize, 1, 1, 1));
    uint32_t one = uint_constant(editor, 1);
    uint32_t two = uint_constant(editor, 2);
    uint32_t payload = add_payload(partner, find_payload(mesh));
    STATEMENT(Store, payload, take_composite(partner, find_payload(mesh), one));
    STATEMENT(EmitMeshTasksEXT, two, one, one, payload);
    STATEMENT(Label, editor->bound++);
    return finish_partner(partner);
}

/* One triangle, with an invocation for each corner. It follows a task or precedes a fragment. */
static struct module make_mesh(const struct module *lone)
{
    struct partner *partner = begin_partner(lone, SpvExecutionModelMeshEXT);
    struct editor *editor = &partner->editor;
    add_mode(partner, WORDS(SpvExecutionModeLocalSize, CORNERS, 1, 1));
    add_mode(partner, WORDS(SpvExecutionModeOutputVertices, CORNERS));
    add_mode(partner, WORDS(SpvExecutionModeOutputPrimitivesEXT, 1));
    add_mode(partner, WORDS(SpvExecutionModeOutputTrianglesEXT));
    uint32_t numbers[CORNERS + 1];
    for (uint32_t i = 0; i <= CORNERS; i++)
        numbers[i] = uint_constant(editor, i);
    STATEMENT(SetMeshOutputsEXT, numbers[CORNERS], numbers[1]);
    struct shape uint3 = {NUMBER_UNSIGNED, 32, CORNERS};
    uint32_t triple = type_of_shape(partner, uint3);
    send(partner, builtin_port(SpvBuiltInPrimitiveTriangleIndicesEXT, uint3, 0), 1, numbers[0],
         emit_value(editor, &editor->code, SpvOpCompositeConstruct, triple, numbers, CORNERS));

    uint32_t index = load_builtin(partner, SpvBuiltInLocalInvocationIndex, uint_type(editor));
    if (lone->kind == SPVLTO_STAGE_FRAGMENT) {
        feed(partner, lone, CORNERS, index);
        return finish_partner(partner);
    }
    const uint32_t *payload = find_payload(lone);
    if (payload) {
        uint32_t variable = add_payload(partner, payload);
        fold_composite(partner, payload, VALUE(Load, copy_type(partner, payload), variable));
    }
    fold_value(partner, uint3, load_builtin(partner, SpvBuiltInNumWorkgroups, triple));
    send_sums(partner, CORNERS, index);
    send(partner, builtin_port(SpvBuiltInPosition, float4, 0), CORNERS, index, 0);
    return finish_partner(partner);
}

/* The other builtins show in where and whether a primitive is drawn. */
static struct module make_fragment(const struct module *previous)
{
    struct partner *partner = begin_partner(previous, SpvExecutionModelFragment);
    add_mode(partner, WORDS(SpvExecutionModeOriginUpperLeft));
    varying_list outputs = list_varyings(previous, SpvStorageClassOutput);
    for (size_t i = 0; i < outputs.count; i++) {
        const struct varying *output = &outputs.at[i];
        struct port port = {*output, {output->kind, output->width, output->count}, 0};
        if (output->builtin == SpvBuiltInPrimitiveId)
            port = builtin_port(output->builtin, (struct shape){NUMBER_SIGNED, 32, 1}, 0);
        else if (output->builtin != NONE)
            continue;
        port.varying.flat = port.shape.kind != NUMBER_FLOAT || port.shape.width == 64;
        receive(partner, port, 0, 0);
    }
    send_sums(partner, 0, 0);
    return finish_partner(partner);
}

static bool reads_per_primitive(const struct module *fragment)
{
    varying_list inputs = list_varyings(fragment, SpvStorageClassInput);
    for (size_t i = 0; i < inputs.count; i++)
        if (inputs.at[i].per_primitive && inputs.at[i].builtin == NONE)
            return true;
    return false;
}

static void add_feeders(struct side *side, const struct module *lone)
{
    if (lone->kind == SPVLTO_STAGE_TESS_EVALUATION) {
        struct module control = make_control(lone);
        add_stage(side, make_vertex(&control));
        add_stage(side, control);
    } else if (lone->kind == SPVLTO_STAGE_FRAGMENT && reads_per_primitive(lone)) {
        add_stage(side, make_mesh(lone));
    } else if (lone->kind == SPVLTO_STAGE_MESH) {
        if (find_payload(lone))
            add_stage(side, make_task(lone));
    } else if (lone->kind != SPVLTO_STAGE_VERTEX && lone->kind != SPVLTO_STAGE_TASK) {
        add_stage(side, make_vertex(lone));
    }
}

/* Returns the lone stage's new place. */
static size_t add_graphics_partners(struct side *original)
{
    struct module lone = original->stages[0];
    original->stage_count = 0;
    add_feeders(original, &lone);
    size_t place = original->stage_count;
    add_stage(original, lone);
    if (lone.kind == SPVLTO_STAGE_TESS_CONTROL)
        add_stage(original, make_evaluation(&lone));
    if (lone.kind == SPVLTO_STAGE_TASK)
        add_stage(original, make_mesh(&lone));
    if (lone.kind != SPVLTO_STAGE_FRAGMENT)
        add_stage(original, make_fragment(&original->stages[original->stage_count - 1]));
    return place;
}

void surround(struct side *original, struct side *optimized)
{
    struct module replacement = optimized->stages[0];
    size_t place = 0;
    if (is_graphics(&replacement))
        place = add_graphics_partners(original);
    else if (traces_rays(&replacement))
        add_ray_partners(original);
    *optimized = *original;
    optimized->stages[place] = replacement;
}
