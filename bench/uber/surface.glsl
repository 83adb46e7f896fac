// Finds what a fragment is made of, from its material and the decals on it. Everything that takes
// derivatives is here, and must run before any fragment is discarded.

layout(set = 0, binding = 2) uniform sampler2D decal_atlas;
layout(set = 1, binding = 1) uniform sampler2D albedo_map;
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(set = 1, binding = 3) uniform sampler2D metal_roughness_map;
layout(set = 1, binding = 4) uniform sampler2D occlusion_map;
layout(set = 1, binding = 5) uniform sampler2D emission_map;
layout(set = 1, binding = 6) uniform sampler2D detail_map; // slopes in xy, and brightness in z
layout(set = 1, binding = 7) uniform sampler2D depth_map;
layout(set = 1, binding = 8) uniform sampler2D layer_map; // clearcoat, sheen, anisotropy, thinness

const float MIN_ROUGHNESS = 0.08;

struct Surface {
    vec3 to_eye;
    vec3 smooth_normal; // without normal maps
    vec3 normal;
    vec3 tangent;
    vec3 bitangent;
    vec3 albedo;
    float alpha;
    vec3 emission;
    float metallic;
    float roughness;
    float occlusion;
    float clearcoat;
    float clearcoat_roughness;
    vec3 sheen;
    float anisotropy;
    vec3 translucency;
};

mat3 tangent_to_world()
{
    vec3 normal = unit(world_normal);
    if (is_double_sided() && !gl_FrontFacing)
        normal = -normal;
    vec3 tangent = needs_tangents() ? world_tangent.xyz : normal.yzx * vec3(1.0, -1.0, 1.0);
    tangent = unit(tangent - normal * dot(normal, tangent));
    float handedness = needs_tangents() ? world_tangent.w : 1.0;
    return mat3(tangent, cross(normal, tangent) * handedness, normal);
}

// Marches the view ray, given in tangent space, until it passes below the depth map.
vec2 parallax_uv(vec3 to_eye)
{
    vec2 uv_dx = dFdx(base_uv), uv_dy = dFdy(base_uv);
    float stride = 1.0 / float(parallax_steps());
    vec2 shift = -to_eye.xy * material.parallax_depth / max(to_eye.z, 0.2);

    float depth = 0.0;
    float clearance = textureGrad(depth_map, base_uv, uv_dx, uv_dy).r;
    float previous_clearance = clearance;
    for (uint i = 0u; i < parallax_steps() && clearance > 0.0; i++) {
        depth += stride;
        previous_clearance = clearance;
        clearance = textureGrad(depth_map, base_uv + shift * depth, uv_dx, uv_dy).r - depth;
    }
    float overshoot = saturate(-clearance / positive(previous_clearance - clearance));
    return base_uv + shift * max(depth - overshoot * stride, 0.0);
}

vec4 sample_map(sampler2D map, vec2 uv)
{
    if (!is_triplanar())
        return texture(map, uv);
    vec3 weights = world_normal * world_normal + EPSILON;
    vec3 position = world_position * material.uv_rectangle.z;
    vec4 sum = weights.x * texture(map, position.zy) + weights.y * texture(map, position.xz) +
               weights.z * texture(map, position.xy);
    return sum / (weights.x + weights.y + weights.z);
}

vec3 normal_from_slopes(mat3 basis, vec2 slopes)
{
    return unit(basis * vec3(slopes, sqrt(max(1.0 - dot(slopes, slopes), EPSILON))));
}

void read_base_layer(inout Surface surface, mat3 basis, vec2 uv)
{
    vec4 albedo = material.albedo * tint;
    if (has_albedo_map())
        albedo *= sample_map(albedo_map, uv);

    vec2 slopes = vec2(0.0);
    if (has_normal_map())
        slopes = (sample_map(normal_map, uv).xy * 2.0 - 1.0) * material.normal_strength;
    if (has_detail_map()) {
        vec3 detail = texture(detail_map, second_uv * material.detail_scale).xyz;
        slopes += detail.xy * 2.0 - 1.0;
        albedo.rgb *= 2.0 * detail.z;
    }
    if (has_normal_map() || has_detail_map())
        surface.normal = normal_from_slopes(basis, slopes);
    surface.albedo = clamp(albedo.rgb, 0.0, 1.0);
    surface.alpha = saturate(albedo.a);

    vec2 metal_roughness = vec2(material.metallic, material.roughness);
    if (has_metal_roughness_map())
        metal_roughness *= sample_map(metal_roughness_map, uv).bg;
    surface.metallic = saturate(metal_roughness.x);
    surface.roughness = metal_roughness.y;

    if (has_occlusion_map()) {
        float occlusion = texture(occlusion_map, second_uv).r;
        surface.occlusion = saturate(mix(1.0, occlusion, material.occlusion_strength));
    }
    if (has_emission())
        surface.emission = material.emission * sample_map(emission_map, uv).rgb;
}

void read_further_layers(inout Surface surface, vec2 uv)
{
    vec4 masks = texture(layer_map, uv);
    if (has_clearcoat()) {
        surface.clearcoat = saturate(material.clearcoat * masks.r);
        surface.clearcoat_roughness = clamp(material.clearcoat_roughness, MIN_ROUGHNESS, 1.0);
    }
    if (has_sheen())
        surface.sheen = material.sheen_color * masks.g;
    if (has_anisotropy()) {
        vec3 grain = cos(material.anisotropy_angle) * surface.tangent +
                     sin(material.anisotropy_angle) * surface.bitangent;
        surface.bitangent = unit(cross(surface.normal, grain));
        surface.tangent = cross(surface.bitangent, surface.normal);
        surface.anisotropy = clamp(material.anisotropy * masks.b, -0.9, 0.9);
    }
    if (is_translucent())
        surface.translucency = material.translucency * masks.a;
}

vec4 sample_decal(vec4 rectangle, vec2 uv, mat2 gradients)
{
    return textureGrad(decal_atlas, in_rectangle(rectangle, uv), gradients[0] * rectangle.zw,
                       gradients[1] * rectangle.zw);
}

void apply_decal(inout Surface surface, Decal decal, mat2x3 position_gradients)
{
    vec3 in_box = (decal.to_box * vec4(world_position, 1.0)).xyz;
    if (any(greaterThan(abs(in_box), vec3(1.0))))
        return;

    vec2 uv = in_box.xy * 0.5 + 0.5;
    mat2 gradients = mat2(mat3(decal.to_box) * position_gradients) * 0.5;
    mat3 axes = transpose(mat3(decal.to_box));
    vec4 color = decal.tint * sample_decal(decal.albedo_rectangle, uv, gradients);
    float facing = ramp(0.0, 0.3, dot(surface.smooth_normal, unit(axes[2])));
    float coverage = saturate(color.a) * facing * (1.0 - square(in_box.z));

    surface.albedo = mix(surface.albedo, color.rgb, coverage);
    surface.roughness = mix(surface.roughness, decal.roughness, coverage);
    surface.metallic *= 1.0 - coverage;
    surface.emission += decal.emission * color.rgb * coverage;
    if (decal.normal_rectangle.z > 0.0) {
        vec2 slopes = sample_decal(decal.normal_rectangle, uv, gradients).xy * 2.0 - 1.0;
        mat3 basis = mat3(unit(axes[0]), unit(axes[1]), surface.smooth_normal);
        surface.normal = unit(mix(surface.normal, normal_from_slopes(basis, slopes), coverage));
    }
}

// Widens highlights where the normal turns quickly between pixels, so that they do not flicker.
float antialiased_roughness(float roughness, vec3 normal)
{
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    return sqrt(square(roughness) + min(0.5 * (dot(dx, dx) + dot(dy, dy)), 0.2));
}

Surface read_surface()
{
    mat3 basis = tangent_to_world();
    Surface surface;
    surface.to_eye = unit(frame.eye - world_position);
    surface.tangent = basis[0];
    surface.bitangent = basis[1];
    surface.smooth_normal = surface.normal = basis[2];
    surface.emission = surface.sheen = surface.translucency = vec3(0.0);
    surface.clearcoat = surface.anisotropy = 0.0;
    surface.occlusion = surface.clearcoat_roughness = 1.0;

    vec2 uv = parallax_steps() > 0u ? parallax_uv(surface.to_eye * basis) : base_uv;
    read_base_layer(surface, basis, uv);
    read_further_layers(surface, uv);

    mat2x3 position_gradients = mat2x3(dFdx(world_position), dFdy(world_position));
    for (uint i = 0u; i < decal_count(); i++) {
        uint index = listed_index(draw.decals, i, MAX_DECALS);
        apply_decal(surface, scene.decals[index], position_gradients);
    }

    if (has_specular_antialiasing())
        surface.roughness = antialiased_roughness(surface.roughness, surface.smooth_normal);
    surface.roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
    return surface;
}

bool is_cut_away(float alpha)
{
    if (alpha_mode() == ALPHA_CUTOUT)
        return alpha < material.alpha_cutoff;
    if (alpha_mode() == ALPHA_DITHERED)
        return alpha < pixel_noise(gl_FragCoord.xy);
    return false;
}
