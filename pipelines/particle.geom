#version 460

// Expands each particle into a quad that faces the camera.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

layout(location = 0) in vec4 in_tint[];
layout(location = 1) in float in_radius[];
layout(location = 2) in vec3 in_light[];
layout(location = 3) in float in_fog[];

layout(location = 0) out vec2 offset;
layout(location = 1) out vec4 tint;
layout(location = 2) out vec3 light;
layout(location = 3) out float fog;

void main()
{
    for (int i = 0; i < 4; i++) {
        offset = vec2(i & 1, i >> 1) * 2.0 - 1.0;
        tint = in_tint[0];
        light = in_light[0];
        fog = in_fog[0];
        gl_Position = gl_in[0].gl_Position + vec4(offset * in_radius[0], 0.0, 0.0);
        EmitVertex();
    }
}
