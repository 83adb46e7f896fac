#version 460

layout(vertices = 4) out;

layout(location = 0) in vec2 in_corner[];
layout(location = 1) in float in_detail[];
layout(location = 2) in float in_moisture[];

layout(location = 0) out vec2 corner[];
layout(location = 1) out float moisture[];
layout(location = 2) patch out vec3 level_tint;

void main()
{
    corner[gl_InvocationID] = in_corner[gl_InvocationID];
    moisture[gl_InvocationID] = in_moisture[gl_InvocationID];

    // An edge's level depends on its two ends alone, so that neighbouring patches agree.
    gl_TessLevelOuter[gl_InvocationID] =
        max(in_detail[gl_InvocationID], in_detail[(gl_InvocationID + 3) % 4]);
    if (gl_InvocationID == 0) {
        float level = (in_detail[0] + in_detail[1] + in_detail[2] + in_detail[3]) / 4.0;
        gl_TessLevelInner[0] = level;
        gl_TessLevelInner[1] = level;
        level_tint = mix(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), log2(level) / 6.0);
    }
}
