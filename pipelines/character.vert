#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

// One skinning shader for every pass, so it writes all that any of them might read.

layout(set = 1, binding = 0) readonly buffer Pose { mat4 joints[]; } pose;
layout(set = 1, binding = 1) readonly buffer PreviousPose { mat4 joints[]; } previous_pose;

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;
layout(location = 4) in uvec2 in_joints;
layout(location = 5) in vec2 in_weights;

invariant gl_Position;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 world_position;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec4 tangent;
layout(location = 4) out vec4 shadow_position;
layout(location = 5) out vec4 previous_position;
layout(location = 6) out float fog;

void main()
{
    mat4 skin = pose.joints[in_joints.x] * in_weights.x + pose.joints[in_joints.y] * in_weights.y;
    mat4 previous_skin = previous_pose.joints[in_joints.x] * in_weights.x +
                         previous_pose.joints[in_joints.y] * in_weights.y;

    uv = in_uv;
    world_position = (skin * vec4(in_position, 1.0)).xyz;
    normal = normalize(mat3(skin) * in_normal);
    tangent = vec4(normalize(mat3(skin) * in_tangent.xyz), in_tangent.w);
    shadow_position = frame.sun_projection * vec4(world_position, 1.0);
    previous_position = frame.previous_view_projection * (previous_skin * vec4(in_position, 1.0));
    fog = fog_amount(world_position);
    gl_Position = frame.view_projection * vec4(world_position, 1.0);
}
