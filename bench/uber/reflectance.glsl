// How a surface reflects one light: a diffuse and a GGX lobe, under optional sheen and clearcoat.

const vec3 CLEARCOAT_REFLECTANCE = vec3(0.04);

// Cosines between the normal (n), the eye (v), the light (l) and their halfway vector (h).
struct Cosines {
    float nv, nl, nh, vh;
};

Cosines cosines(vec3 normal, vec3 to_eye, vec3 to_light, vec3 halfway)
{
    return Cosines(clamp(dot(normal, to_eye), EPSILON, 1.0), saturate(dot(normal, to_light)),
                   saturate(dot(normal, halfway)), saturate(dot(to_eye, halfway)));
}

vec3 diffuse_color(Surface surface)
{
    return surface.albedo * (1.0 - surface.metallic);
}

vec3 head_on_reflectance(Surface surface)
{
    return mix(vec3(0.16 * square(material.reflectance)), surface.albedo, surface.metallic);
}

float schlick_weight(float cosine)
{
    float rest = 1.0 - cosine;
    return square(square(rest)) * rest;
}

vec3 fresnel(vec3 head_on, float cosine)
{
    return mix(head_on, vec3(1.0), schlick_weight(cosine));
}

// Lambert's, or Burley's, which brightens rough surfaces at grazing angles.
float diffuse_lobe(float roughness, Cosines c)
{
    if (!has_rough_diffuse())
        return 1.0 / PI;
    float grazing = 2.0 * roughness * square(c.vh) - 0.5;
    return (1.0 + grazing * schlick_weight(c.nl)) * (1.0 + grazing * schlick_weight(c.nv)) / PI;
}

// The GGX distribution, times Smith's height-correlated visibility.
float isotropic_lobe(float roughness, Cosines c)
{
    float width_squared = square(square(roughness));
    float distribution = width_squared / (PI * square(mix(1.0, width_squared, square(c.nh))));
    float masking = c.nl * sqrt(mix(width_squared, 1.0, square(c.nv)));
    float shadowing = c.nv * sqrt(mix(width_squared, 1.0, square(c.nl)));
    return distribution * 0.5 / positive(masking + shadowing);
}

// The same, stretched along the surface's tangent.
float anisotropic_lobe(Surface surface, vec3 to_light, vec3 halfway, Cosines c)
{
    vec2 widths = square(surface.roughness) * (1.0 + vec2(1.0, -1.0) * surface.anisotropy);
    mat2x3 plane = mat2x3(surface.tangent, surface.bitangent);
    vec3 stretched = vec3(halfway * plane / widths, c.nh);
    float area = PI * widths.x * widths.y;
    float distribution = 1.0 / positive(area * square(dot(stretched, stretched)));
    float masking = c.nl * length(vec3(surface.to_eye * plane * widths, c.nv));
    float shadowing = c.nv * length(vec3(to_light * plane * widths, c.nl));
    return distribution * 0.5 / positive(masking + shadowing);
}

// Fibres that stand up from cloth catch the light at its rim.
float sheen_lobe(Cosines c)
{
    float sharpness = 1.0 / square(clamp(material.sheen_roughness, 0.2, 1.0));
    float sine_squared = max(1.0 - square(c.nh), EPSILON);
    float distribution = (2.0 + sharpness) * pow(sine_squared, 0.5 * sharpness) / (2.0 * PI);
    return distribution / (4.0 * positive(c.nl + c.nv - c.nl * c.nv));
}

// The share of a light that reaches the eye.
vec3 reflected_share(Surface surface, vec3 to_light)
{
    vec3 halfway = unit(surface.to_eye + to_light);
    Cosines base = cosines(surface.normal, surface.to_eye, to_light, halfway);
    float highlight = has_anisotropy() ? anisotropic_lobe(surface, to_light, halfway, base)
                                       : isotropic_lobe(surface.roughness, base);
    vec3 share = diffuse_color(surface) * diffuse_lobe(surface.roughness, base) +
                 fresnel(head_on_reflectance(surface), base.vh) * highlight;
    if (has_sheen())
        share += surface.sheen * sheen_lobe(base);
    share *= base.nl;

    if (is_translucent()) {
        float from_behind = saturate(-dot(surface.normal, to_light));
        float towards_eye = square(saturate(-dot(surface.to_eye, to_light)));
        share += surface.translucency * surface.albedo * (from_behind + towards_eye) / PI;
    }
    if (has_clearcoat()) {
        Cosines coat = cosines(surface.smooth_normal, surface.to_eye, to_light, halfway);
        vec3 mirrored = surface.clearcoat * fresnel(CLEARCOAT_REFLECTANCE, coat.vh);
        float gloss = isotropic_lobe(surface.clearcoat_roughness, coat) * coat.nl;
        share = mix(share, vec3(gloss), mirrored);
    }
    return share;
}
