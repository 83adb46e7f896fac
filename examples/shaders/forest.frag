#version 460

layout(location = 3) in float fog;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(0.0, fog, 0.0, 1.0);
}
