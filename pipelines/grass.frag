#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_mesh_shader : require
#include "frame.glsl"

layout(location = 0) in float along_blade;
layout(location = 2) perprimitiveEXT in vec3 normal;

layout(location = 0) out vec4 color;

void main()
{
    vec3 albedo = mix(vec3(0.05, 0.15, 0.02), vec3(0.4, 0.6, 0.1), along_blade);
    color = vec4(albedo * (0.2 + sunlight(gl_FrontFacing ? normal : -normal)), 1.0);
}
