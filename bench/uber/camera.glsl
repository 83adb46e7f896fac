// What happens to light between the surface and the screen: fog, exposure and encoding.

layout(set = 0, binding = 9) uniform sampler3D tone_table;

// The mean density along the view ray of fog that thins exponentially with height.
float mean_height_density()
{
    float at_eye = clamp(frame.fog_falloff * frame.eye.y, -8.0, 8.0);
    float at_surface = clamp(frame.fog_falloff * world_position.y, -8.0, 8.0);
    if (abs(at_surface - at_eye) < 0.01)
        return exp(-at_eye);
    return (exp(-at_eye) - exp(-at_surface)) / (at_surface - at_eye);
}

float fog_opacity()
{
    float range = distance(world_position, frame.eye);
    if (fog_mode() == FOG_LINEAR)
        return ramp(frame.fog_start, frame.fog_depth, range);
    float thickness = abs(frame.fog_density) * max(range - frame.fog_start, 0.0);
    if (fog_mode() == FOG_HEIGHT)
        thickness *= mean_height_density();
    return 1.0 - exp(-thickness);
}

vec3 apply_fog(vec3 color, vec3 to_eye)
{
    vec3 fog = frame.fog_color;
    if (has_sun_scattering()) {
        for (uint i = 0u; i < directional_light_count(); i++) {
            float alignment = saturate(-dot(to_eye, scene.directional_lights[i].direction));
            fog += scene.directional_lights[i].color * frame.sun_scattering * pow(alignment, 8.0);
        }
    }
    return mix(color, fog, fog_opacity());
}

// An S-curve, with a toe for the shadows and a shoulder for the highlights.
vec3 filmic(vec3 color)
{
    vec3 contrasted = pow(color, vec3(1.5));
    return contrasted / (contrasted + 0.35);
}

vec3 tone_map(vec3 color)
{
    float white = 1.0 + abs(frame.white_point);
    switch (tone_curve()) {
    case TONE_REINHARD:
        return color * (1.0 + color / square(white)) / (1.0 + color);
    case TONE_FILMIC:
        return filmic(color) / filmic(vec3(white));
    case TONE_LOOKUP:
        return max(textureLod(tone_table, log2(color + 1.0) / log2(white + 1.0), 0.0).rgb, 0.0);
    default:
        return color;
    }
}

vec3 encode_srgb(vec3 color)
{
    vec3 curved = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

vec3 develop(vec3 light)
{
    vec3 color = tone_map(max(light * EXPOSURE, 0.0));
    if (encodes_srgb())
        color = encode_srgb(color);
    if (removes_banding())
        color += (pixel_noise(gl_FragCoord.yx) - 0.5) / 255.0;
    return color;
}
