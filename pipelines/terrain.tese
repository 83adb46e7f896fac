#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(quads, fractional_even_spacing) in;

// The height, and its slope along x and z.
layout(set = 1, binding = 0) uniform sampler2D height_map;

layout(location = 0) in vec2 in_corner[];
layout(location = 1) in float in_moisture[];
layout(location = 2) patch in vec3 in_level_tint;

layout(location = 0) out vec2 ground;
layout(location = 1) out vec3 normal;
layout(location = 2) out float fog;
layout(location = 3) out float moisture;
layout(location = 4) out vec3 level_tint;

#define BILINEAR(v) \
    mix(mix(v[0], v[1], gl_TessCoord.x), mix(v[3], v[2], gl_TessCoord.x), gl_TessCoord.y)

void main()
{
    ground = BILINEAR(in_corner);
    vec3 height = textureLod(height_map, ground / 1024.0, 0.0).xyz;
    vec3 position = vec3(ground.x, height.x, ground.y);

    normal = normalize(vec3(-height.y, 1.0, -height.z));
    fog = fog_amount(position);
    moisture = BILINEAR(in_moisture);
    level_tint = in_level_tint;
    gl_Position = frame.view_projection * vec4(position, 1.0);
}
