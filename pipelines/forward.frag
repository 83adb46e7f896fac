#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;
layout(set = 2, binding = 0) uniform sampler2D albedo_map;
layout(set = 2, binding = 1) uniform sampler2D normal_map;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 world_position;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 tangent;
layout(location = 4) in vec4 shadow_position;
layout(location = 5) in vec4 previous_position;
layout(location = 6) in float fog;

layout(location = 0) out vec4 color;

void main()
{
    mat3 basis = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
    vec3 bumped = normalize(basis * (texture(normal_map, uv).xyz * 2.0 - 1.0));
    vec3 halfway = normalize(normalize(frame.eye - world_position) + frame.sun_direction);
    float highlight = pow(max(dot(bumped, halfway), 0.0), 32.0);
    float visibility = textureProj(shadow_map, shadow_position);

    vec4 albedo = texture(albedo_map, uv);
    vec3 lit = albedo.rgb * 0.1 + (albedo.rgb + highlight) * sunlight(bumped) * visibility;
    color = vec4(mix(lit, frame.fog_color, fog), albedo.a);
}
