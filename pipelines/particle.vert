#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 in_origin;
layout(location = 1) in vec3 in_velocity;
layout(location = 2) in float in_birth;
layout(location = 3) in vec4 in_color;

layout(location = 0) out vec4 tint;
layout(location = 1) out float radius;
layout(location = 2) out vec3 light;
layout(location = 3) out float fog;

void main()
{
    float age = frame.time - in_birth;
    vec3 position = in_origin + (in_velocity + vec3(0.0, -4.9, 0.0) * age) * age;

    tint = in_color * exp(-age);
    radius = 0.05 + 0.1 * age;
    light = sunlight(normalize(frame.eye - position));
    fog = fog_amount(position);
    gl_Position = frame.view_projection * vec4(position, 1.0);
    gl_PointSize = 1080.0 * radius / gl_Position.w; // for devices that draw these as points
}
