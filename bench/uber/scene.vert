// The vertex stage of a forward renderer's uber-shader. features.glsl lists its features.

#version 460
#extension GL_GOOGLE_include_directive : require
#define VARYING out
#include "features.glsl"
#include "math.glsl"
#include "uniforms.glsl"
#include "varyings.glsl"

const uint MAX_BONES = 64u, MAX_INSTANCES = 64u, MAX_MORPH_DELTAS = 1024u;

struct Instance {
    mat4 transform;
    vec4 color;
    float time_offset;
};

struct MorphDelta {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

layout(set = 2, binding = 1) uniform Skeleton {
    mat4 bones[MAX_BONES];
    mat4 previous_bones[MAX_BONES];
};
layout(set = 2, binding = 2) readonly buffer Instances { Instance instances[MAX_INSTANCES]; };
layout(set = 2, binding = 3) readonly buffer Morphs { MorphDelta morph_deltas[MAX_MORPH_DELTAS]; };

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec4 mesh_normal; // if packed: the normal in xy, and the tangent in zw
layout(location = 2) in vec4 mesh_tangent;
layout(location = 3) in vec4 mesh_color;
layout(location = 4) in vec2 mesh_uvs[3];
layout(location = 7) in uvec4 mesh_bones[2];
layout(location = 9) in vec4 mesh_weights[2];

invariant gl_Position;

uint instance_index()
{
    return uint(gl_InstanceIndex) % MAX_INSTANCES;
}

vec3 unfold_octahedron(vec2 point)
{
    float z = 1.0 - abs(point.x) - abs(point.y);
    return unit(vec3(point - sign(point) * max(-z, 0.0), z));
}

Vertex read_vertex()
{
    if (has_packed_normals()) {
        return Vertex(mesh_position, unfold_octahedron(mesh_normal.xy),
                      unfold_octahedron(mesh_normal.zw));
    }
    return Vertex(mesh_position, mesh_normal.xyz, mesh_tangent.xyz);
}

void apply_morphs(inout Vertex vertex)
{
    for (uint target = 0u; target < morph_target_count(); target++) {
        uint index = target * draw.vertex_count + uint(gl_VertexIndex);
        MorphDelta delta = morph_deltas[index % MAX_MORPH_DELTAS];
        float weight = draw.morph_weights[target / 4u][target % 4u];
        vertex.position += weight * delta.position;
        vertex.normal += weight * delta.normal;
        vertex.tangent += weight * delta.tangent;
    }
}

mat4 skin_matrix(bool previous_frame)
{
    mat4 blended = mat4(0.0);
    float total = 0.0;
    for (uint i = 0u; i < bones_per_vertex(); i++) {
        uint bone = mesh_bones[i / 4u][i % 4u] % MAX_BONES;
        float weight = positive(mesh_weights[i / 4u][i % 4u]);
        blended += weight * (previous_frame ? previous_bones[bone] : bones[bone]);
        total += weight;
    }
    return blended / total;
}

// Keeps a transform's origin and scale, and turns its z axis to the eye.
mat4 turn_to_eye(mat4 transform)
{
    vec3 forward = frame.eye - transform[3].xyz;
    vec3 up = vec3(frame.view[0].y, frame.view[1].y, frame.view[2].y);
    if (billboard_mode() == BILLBOARD_UPRIGHT) {
        forward.y = 0.0;
        up = vec3(0.0, 1.0, 0.0);
    }
    forward = unit(forward);
    vec3 right = unit(cross(up, forward));
    return mat4(vec4(right * length(transform[0].xyz), 0.0),
                vec4(cross(forward, right) * length(transform[1].xyz), 0.0),
                vec4(forward * length(transform[2].xyz), 0.0), transform[3]);
}

mat4 mesh_to_world(bool previous_frame)
{
    mat4 transform = previous_frame ? draw.previous_model : draw.model;
    if (is_instanced())
        transform *= instances[instance_index()].transform;
    if (billboard_mode() != BILLBOARD_NONE)
        transform = turn_to_eye(transform);
    if (bones_per_vertex() > 0u)
        transform *= skin_matrix(previous_frame);
    return transform;
}

// Transforms normals as the inverse transpose does, but for their length.
mat3 cofactors(mat3 m)
{
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// Gusts bend the whole plant from its root, and its leaves flutter on top of that.
vec3 wind_offset(vec3 root, Vertex vertex, float time)
{
    float phase = time + dot(root, frame.wind);
    float gust = 0.6 + 0.3 * sin(phase) + 0.1 * sin(2.7 * phase + 1.3);
    float flutter = 0.05 * sin(9.0 * time + dot(vertex.position, vec3(5.0, 3.0, 7.0)));
    float bend = material.flexibility * square(max(vertex.position.y, 0.0));
    return bend * (gust * frame.wind + flutter * length(frame.wind) * vertex.normal);
}

vec3 place(Vertex vertex, mat4 transform, float time)
{
    vec3 position = (transform * vec4(vertex.position, 1.0)).xyz;
    if (sways_in_wind())
        position += wind_offset(transform[3].xyz, vertex, time);
    return position;
}

vec2 flipbook_uv(vec2 uv)
{
    float time = frame.time;
    if (is_instanced())
        time += instances[instance_index()].time_offset;
    uvec2 grid = max(material.flipbook_grid, 1u);
    uint page = uint(clamp(time * material.flipbook_rate, 0.0, 65535.0));
    return (uv + vec2(page % grid.x, page / grid.x % grid.y)) / vec2(grid);
}

void write_material_inputs()
{
    vec2 uv = has_flipbook() ? flipbook_uv(mesh_uvs[0]) : mesh_uvs[0];
    base_uv = in_rectangle(material.uv_rectangle, uv);
    second_uv = has_second_uv() ? mesh_uvs[1] : mesh_uvs[0];
    lightmap_uv = in_rectangle(draw.lightmap_rectangle, mesh_uvs[2]);

    vec4 color = has_vertex_colors() ? mesh_color : vec4(1.0);
    if (is_instanced())
        color *= instances[instance_index()].color;
    tint = color;
}

void main()
{
    Vertex vertex = read_vertex();
    apply_morphs(vertex);

    mat4 transform = mesh_to_world(false);
    vec4 position = vec4(place(vertex, transform, frame.time), 1.0);
    vec4 projected = frame.view_projection * position;
    gl_Position = projected;

    world_position = position.xyz;
    view_depth = -(frame.view * position).z;
    world_normal = unit(cofactors(mat3(transform)) * vertex.normal);
    world_tangent = vec4(unit(mat3(transform) * vertex.tangent), mesh_tangent.w < 0.0 ? -1.0 : 1.0);
    write_material_inputs();

    clip_position = projected;
    previous_clip_position = projected;
    if (writes_motion()) {
        vec3 previous = place(vertex, mesh_to_world(true), frame.previous_time);
        previous_clip_position = frame.previous_view_projection * vec4(previous, 1.0);
    }
}
