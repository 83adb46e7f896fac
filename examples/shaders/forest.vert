#version 460

layout(location = 0) in vec4 position;
layout(location = 0) out vec2 wind;
layout(location = 3) out float fog;

void main()
{
    gl_Position = position;
    wind = sin(position.xz);
    fog = exp(-position.z);
}
