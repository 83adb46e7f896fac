// The light that comes from all around: the sky, a lightmap and reflection probes.

// Each mip level of these two is blurred for a greater roughness.
layout(set = 0, binding = 6) uniform samplerCube sky_map;
layout(set = 0, binding = 7) uniform samplerCubeArray probe_maps;
// By view angle and roughness: the GGX lobe's scale and bias, and the sheen lobe's total.
layout(set = 0, binding = 8) uniform sampler2D lobe_integrals;
// Layer 0 is the irradiance, and layer 1 its main direction.
layout(set = 2, binding = 4) uniform sampler2DArray lightmap;

const float ROUGHEST_LEVEL = 6.0;

// The coefficients include the constant factors of the spherical harmonics.
vec3 sky_irradiance(vec3 n)
{
    vec3 linear = frame.sky_harmonics[1] * n.y + frame.sky_harmonics[2] * n.z +
                  frame.sky_harmonics[3] * n.x;
    vec3 quadratic = frame.sky_harmonics[4] * (n.x * n.y) + frame.sky_harmonics[5] * (n.y * n.z) +
                     frame.sky_harmonics[6] * (3.0 * n.z * n.z - 1.0) +
                     frame.sky_harmonics[7] * (n.x * n.z) +
                     frame.sky_harmonics[8] * (n.x * n.x - n.y * n.y);
    return max(frame.sky_harmonics[0] + linear + quadratic, 0.0) * frame.sky_intensity;
}

vec3 baked_irradiance(Surface surface)
{
    vec3 baked = textureLod(lightmap, vec3(lightmap_uv, 0.0), 0.0).rgb;
    if (!has_normal_map())
        return baked;
    vec3 direction = textureLod(lightmap, vec3(lightmap_uv, 1.0), 0.0).xyz * 2.0 - 1.0;
    return baked * max(1.0 + dot(surface.normal - surface.smooth_normal, direction), 0.0);
}

vec3 irradiance(Surface surface)
{
    if (has_lightmap())
        return baked_irradiance(surface);
    return has_sky() ? sky_irradiance(surface.normal) : frame.ambient_color;
}

// What the probe captured where the ray leaves its box, premultiplied by the probe's weight.
vec4 probe_radiance(Probe probe, vec3 direction, float level)
{
    vec3 origin = (probe.to_box * vec4(world_position, 1.0)).xyz;
    vec3 margins = 1.0 - abs(origin);
    float weight = ramp(0.0, probe.blend_width, min(margins.x, min(margins.y, margins.z)));
    if (weight == 0.0)
        return vec4(0.0);

    vec3 ray = mat3(probe.to_box) * direction;
    vec3 to_walls = (1.0 - sign(ray) * origin) / max(abs(ray), EPSILON);
    vec3 hit = origin + ray * min(to_walls.x, min(to_walls.y, to_walls.z));
    vec4 coordinates = vec4(hit - probe.capture_position, probe.layer);
    return weight * vec4(textureLod(probe_maps, coordinates, level).rgb * probe.intensity, 1.0);
}

// Earlier probes cover later ones, and the sky fills in the rest.
vec3 radiance(vec3 direction, float roughness)
{
    float level = roughness * ROUGHEST_LEVEL;
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < probe_count(); i++) {
        uint index = listed_index(draw.probes, i, MAX_PROBES);
        sum += (1.0 - sum.a) * probe_radiance(scene.probes[index], direction, level);
    }
    vec3 background = frame.ambient_color;
    if (has_sky())
        background = textureLod(sky_map, direction, level).rgb * frame.sky_intensity;
    return sum.rgb + (1.0 - sum.a) * background;
}

// The middle of the specular lobe, which leans across the grain, and to the normal when rough.
vec3 reflection_direction(Surface surface)
{
    vec3 normal = surface.normal;
    if (has_anisotropy()) {
        vec3 axis = surface.anisotropy >= 0.0 ? surface.bitangent : surface.tangent;
        vec3 across = surface.to_eye - axis * dot(axis, surface.to_eye);
        normal = unit(mix(normal, across, abs(surface.anisotropy) * surface.roughness));
    }
    return mix(reflect(-surface.to_eye, normal), normal, square(square(surface.roughness)));
}

// Dims reflections in creases, and those that a normal map has bent into the surface.
float specular_occlusion(Surface surface, vec3 direction, float nv)
{
    float visibility = 1.0;
    if (has_occlusion_map())
        visibility = mix(saturate(surface.occlusion + nv), surface.occlusion, surface.roughness);
    if (has_normal_map())
        visibility *= square(saturate(1.0 + dot(direction, surface.smooth_normal)));
    return visibility;
}

vec3 ambient_light(Surface surface)
{
    float nv = saturate(dot(surface.normal, surface.to_eye));
    vec3 integrals = textureLod(lobe_integrals, vec2(nv, surface.roughness), 0.0).rgb;
    vec3 specular = head_on_reflectance(surface) * integrals.x + integrals.y;
    vec3 diffuse = diffuse_color(surface) * (1.0 - specular);
    if (has_sheen())
        diffuse += surface.sheen * integrals.z;

    vec3 direction = reflection_direction(surface);
    specular *= specular_occlusion(surface, direction, nv);
    vec3 sum = diffuse * surface.occlusion * irradiance(surface) +
               specular * radiance(direction, surface.roughness);

    if (has_clearcoat()) {
        float coat_nv = saturate(dot(surface.smooth_normal, surface.to_eye));
        vec3 mirrored = surface.clearcoat * fresnel(CLEARCOAT_REFLECTANCE, coat_nv);
        vec3 coat_direction = reflect(-surface.to_eye, surface.smooth_normal);
        sum = mix(sum, radiance(coat_direction, surface.clearcoat_roughness), mirrored);
    }
    return sum;
}
