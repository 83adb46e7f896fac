#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

// Dry terrain, outside the editor: it reads neither the moisture nor the tint of each level.

layout(set = 2, binding = 0) uniform sampler2D sand_map;
layout(set = 2, binding = 1) uniform sampler2D rock_map;

layout(location = 0) in vec2 ground;
layout(location = 1) in vec3 normal;
layout(location = 2) in float fog;

layout(location = 0) out vec4 color;

void main()
{
    float flatness = smoothstep(0.6, 0.8, normal.y);
    vec3 albedo = mix(texture(rock_map, ground).rgb, texture(sand_map, ground).rgb, flatness);
    color = vec4(mix(albedo * (0.1 + sunlight(normalize(normal))), frame.fog_color, fog), 1.0);
}
