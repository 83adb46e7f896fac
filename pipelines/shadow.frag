#version 460

// Alpha-tested shadows: hair and cloth need their texture coordinates, and nothing else.

layout(set = 2, binding = 0) uniform sampler2D albedo_map;

layout(location = 0) in vec2 uv;

void main()
{
    if (texture(albedo_map, uv).a < 0.5)
        discard;
}
