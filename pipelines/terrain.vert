#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(set = 1, binding = 1) uniform sampler2D moisture_map;

layout(location = 0) in vec2 in_corner;

layout(location = 0) out vec2 corner;
layout(location = 1) out float detail;
layout(location = 2) out float moisture;

void main()
{
    corner = in_corner;
    detail = clamp(512.0 / distance(in_corner, frame.eye.xz), 1.0, 64.0);
    moisture = textureLod(moisture_map, in_corner / 1024.0, 0.0).r;
}
