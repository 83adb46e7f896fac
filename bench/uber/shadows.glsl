// How much of a light is visible, from 0 to 1. All shadow maps are tiles of one atlas.

layout(set = 0, binding = 3) uniform sampler2DShadow shadow_atlas;
layout(set = 0, binding = 4) uniform sampler2D shadow_depths; // the atlas, without comparison

const float GOLDEN_ANGLE = 2.39996323;
const float CASCADE_OVERLAP = 0.1;

// The taps form a spiral that covers the unit disc, and each pixel turns it differently.
vec2 tap_offset(uint tap)
{
    float angle = float(tap) * GOLDEN_ANGLE + 2.0 * PI * pixel_noise(gl_FragCoord.xy);
    return sqrt((float(tap) + 0.5) / float(shadow_taps())) * vec2(cos(angle), sin(angle));
}

// A penumbra widens with the distance to what casts it.
float penumbra_radius(vec3 point, float light_size)
{
    float gaps = 0.0, blockers = 0.0;
    for (uint tap = 0u; tap < shadow_taps(); tap++) {
        vec2 uv = point.xy + tap_offset(tap) * light_size * frame.shadow_texel;
        float depth = textureLod(shadow_depths, uv, 0.0).r;
        if (depth < point.z) {
            gaps += (point.z - depth) / positive(depth);
            blockers += 1.0;
        }
    }
    return 1.0 + light_size * saturate(gaps / max(blockers, 1.0));
}

float filtered_visibility(vec3 point, float light_size)
{
    if (shadow_taps() == 0u)
        return textureLod(shadow_atlas, point, 0.0);

    float radius = has_contact_hardening() ? penumbra_radius(point, light_size) : 1.5;
    float sum = 0.0;
    for (uint tap = 0u; tap < shadow_taps(); tap++) {
        vec2 uv = point.xy + tap_offset(tap) * radius * frame.shadow_texel;
        sum += textureLod(shadow_atlas, vec3(uv, point.z), 0.0);
    }
    return sum / float(shadow_taps());
}

// Lifts the fragment off a surface that is lit at a slant, so that it does not shadow itself.
vec4 lifted_position(vec3 normal, vec3 to_light, float bias)
{
    return vec4(world_position + normal * bias * (1.0 - abs(dot(normal, to_light))), 1.0);
}

float cascade_visibility(uint light, uint cascade, vec3 normal)
{
    vec4 position = lifted_position(normal, scene.directional_lights[light].direction,
                                    scene.directional_lights[light].normal_biases[cascade]);
    vec3 point = (scene.directional_lights[light].to_shadow_atlas[cascade] * position).xyz;
    point.z -= scene.directional_lights[light].depth_biases[cascade];
    return filtered_visibility(point, scene.directional_lights[light].angular_size);
}

float directional_visibility(uint light, vec3 normal)
{
    vec4 ends = scene.directional_lights[light].cascade_ends;
    uint cascade = 0u;
    while (cascade + 1u < cascade_count() && view_depth > ends[cascade])
        cascade++;
    float visibility = cascade_visibility(light, cascade, normal);

    if (blends_cascades()) {
        float overlap = CASCADE_OVERLAP * ends[cascade];
        float blend = ramp(ends[cascade] - overlap, overlap, view_depth);
        if (blend > 0.0 && cascade + 1u < cascade_count())
            visibility = mix(visibility, cascade_visibility(light, cascade + 1u, normal), blend);
    }
    float fade = ramp(0.8 * frame.shadow_distance, 0.2 * frame.shadow_distance, view_depth);
    return mix(1.0, visibility, scene.directional_lights[light].shadow_opacity * (1.0 - fade));
}

// A point light's tile holds two paraboloids side by side, one for each hemisphere.
vec3 point_light_coordinates(LocalLight light, vec4 position)
{
    vec3 offset = (light.from_world * position).xyz;
    vec3 direction = unit(offset);
    vec2 uv = 0.5 + 0.5 * direction.xy / (1.0 + abs(direction.z));
    uv.x = 0.5 * (uv.x + step(0.0, direction.z));
    return vec3(uv, length(offset) * light.inverse_range);
}

vec3 spot_light_coordinates(LocalLight light, vec4 position)
{
    vec3 projected = project(light.from_world * position);
    return vec3(clamp(projected.xy * 0.5 + 0.5, 0.0, 1.0), projected.z);
}

float local_visibility(LocalLight light, vec3 coordinates)
{
    vec3 point = vec3(in_rectangle(light.shadow_rectangle, coordinates.xy),
                      coordinates.z - light.depth_bias);
    return mix(1.0, filtered_visibility(point, light.radius), light.shadow_opacity);
}
