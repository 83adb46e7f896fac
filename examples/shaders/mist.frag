#version 460

layout(constant_id = 0) const bool IS_FOGGY = true;
layout(constant_id = 1) const float EXPOSURE = 1.0;

layout(location = 3) in float fog;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(0.2, 0.6, 0.3, 1.0) * EXPOSURE;
    if (IS_FOGGY)
        color = mix(color, vec4(0.8), fog);
}
