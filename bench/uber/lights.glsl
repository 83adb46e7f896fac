// The light that comes straight from directional, point and spot lights.

layout(set = 0, binding = 5) uniform sampler2D cookie_atlas;

vec3 shade_directional_light(Surface surface, uint light)
{
    vec3 color = scene.directional_lights[light].color;
    if (has_directional_shadows())
        color *= directional_visibility(light, surface.smooth_normal);
    return color * reflected_share(surface, unit(scene.directional_lights[light].direction));
}

// The inverse square law, eased to zero at the light's range.
float distance_falloff(LocalLight light)
{
    vec3 offset = light.position - world_position;
    float distance_squared = dot(offset, offset);
    float window = saturate(1.0 - square(distance_squared * square(light.inverse_range)));
    return square(window) / positive(distance_squared + square(light.radius));
}

// The light's color after its cookie and its shadow, at coordinates within their tiles.
vec3 masked_color(LocalLight light, vec3 coordinates)
{
    vec3 color = light.color;
    if (has_light_cookies() && light.cookie_rectangle.z > 0.0) {
        vec2 uv = in_rectangle(light.cookie_rectangle, coordinates.xy);
        color *= textureLod(cookie_atlas, uv, 0.0).rgb;
    }
    if (has_local_shadows() && light.shadow_opacity > 0.0)
        color *= local_visibility(light, coordinates);
    return color;
}

vec3 shade_point_light(Surface surface, LocalLight light)
{
    float falloff = distance_falloff(light);
    if (falloff == 0.0)
        return vec3(0.0);

    vec3 to_light = unit(light.position - world_position);
    vec4 position = lifted_position(surface.smooth_normal, to_light, light.normal_bias);
    vec3 color = masked_color(light, point_light_coordinates(light, position));
    return falloff * color * reflected_share(surface, to_light);
}

vec3 shade_spot_light(Surface surface, LocalLight light)
{
    vec3 to_light = unit(light.position - world_position);
    float cone = ramp(light.cos_outer_angle, light.cone_softness, -dot(to_light, light.direction));
    float falloff = square(cone) * distance_falloff(light);
    if (falloff == 0.0)
        return vec3(0.0);

    vec4 position = lifted_position(surface.smooth_normal, to_light, light.normal_bias);
    vec3 color = masked_color(light, spot_light_coordinates(light, position));
    return falloff * color * reflected_share(surface, to_light);
}

vec3 direct_light(Surface surface)
{
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < directional_light_count(); i++)
        sum += shade_directional_light(surface, i);
    for (uint i = 0u; i < point_light_count(); i++) {
        uint index = listed_index(draw.point_lights, i, MAX_LOCAL_LIGHTS);
        sum += shade_point_light(surface, scene.point_lights[index]);
    }
    for (uint i = 0u; i < spot_light_count(); i++) {
        uint index = listed_index(draw.spot_lights, i, MAX_LOCAL_LIGHTS);
        sum += shade_spot_light(surface, scene.spot_lights[index]);
    }
    return sum;
}
