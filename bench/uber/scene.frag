// The fragment stage of a forward renderer's uber-shader. features.glsl lists its features.

#version 460
#extension GL_GOOGLE_include_directive : require
#define VARYING in
#include "features.glsl"
#include "math.glsl"
#include "uniforms.glsl"
#include "varyings.glsl"

#include "surface.glsl"
#include "reflectance.glsl"
#include "shadows.glsl"
#include "lights.glsl"
#include "ambient.glsl"
#include "camera.glsl"

layout(location = 0) out vec4 final_color;
layout(location = 1) out vec2 motion;

void main()
{
    Surface surface = read_surface();
    if (is_cut_away(surface.alpha))
        discard;

    vec3 light = is_unlit() ? surface.albedo : direct_light(surface) + ambient_light(surface);
    light += surface.emission;
    if (fog_mode() != FOG_NONE)
        light = apply_fog(light, surface.to_eye);
    final_color = vec4(develop(light), alpha_mode() == ALPHA_BLENDED ? surface.alpha : 1.0);

    motion = vec2(0.0);
    if (writes_motion())
        motion = 0.5 * (project(clip_position).xy - project(previous_clip_position).xy);
}
