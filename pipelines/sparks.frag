#version 460

// Sparks glow by themselves, so they take neither light nor fog.

layout(location = 0) in vec2 offset;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 color;

void main()
{
    color = tint * max(1.0 - dot(offset, offset), 0.0);
}
