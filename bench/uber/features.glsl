// The features of a variant, packed into specialization constants. Every value is valid.

layout(constant_id = 0) const uint MESH = 0u;
layout(constant_id = 1) const uint MATERIAL = 0u;
layout(constant_id = 2) const uint LIGHTING = 0u;
layout(constant_id = 3) const float EXPOSURE = 1.0;

uint field(const uint word, const uint first_bit, const uint width)
{
    return (word >> first_bit) & ((1u << width) - 1u);
}

bool flag(const uint word, const uint bit)
{
    return ((word >> bit) & 1u) != 0u;
}

const uint BILLBOARD_NONE = 0u, BILLBOARD_FACING = 1u, BILLBOARD_UPRIGHT = 2u;

uint bones_per_vertex()           { return field(MESH, 0u, 3u); }
uint morph_target_count()         { return field(MESH, 3u, 3u); }
bool is_instanced()               { return flag(MESH, 6u); }
bool has_vertex_colors()          { return flag(MESH, 7u); }
bool has_second_uv()              { return flag(MESH, 8u); }
bool has_packed_normals()         { return flag(MESH, 9u); }
bool sways_in_wind()              { return flag(MESH, 10u); }
bool has_flipbook()               { return flag(MESH, 11u); }
uint billboard_mode()             { return field(MESH, 12u, 2u); }
bool writes_motion()              { return flag(MESH, 14u); }

const uint ALPHA_OPAQUE = 0u, ALPHA_CUTOUT = 1u, ALPHA_DITHERED = 2u, ALPHA_BLENDED = 3u;

bool has_albedo_map()             { return flag(MATERIAL, 0u); }
bool has_normal_map()             { return flag(MATERIAL, 1u); }
bool has_metal_roughness_map()    { return flag(MATERIAL, 2u); }
bool has_occlusion_map()          { return flag(MATERIAL, 3u); }
bool has_emission()               { return flag(MATERIAL, 4u); }
bool has_detail_map()             { return flag(MATERIAL, 5u); }
bool is_triplanar()               { return flag(MATERIAL, 6u); }
bool is_double_sided()            { return flag(MATERIAL, 7u); }
bool has_clearcoat()              { return flag(MATERIAL, 8u); }
bool has_sheen()                  { return flag(MATERIAL, 9u); }
bool has_anisotropy()             { return flag(MATERIAL, 10u); }
bool is_translucent()             { return flag(MATERIAL, 11u); }
uint alpha_mode()                 { return field(MATERIAL, 12u, 2u); }
bool has_rough_diffuse()          { return flag(MATERIAL, 14u); }
bool is_unlit()                   { return flag(MATERIAL, 15u); }
uint parallax_steps()             { return field(MATERIAL, 16u, 5u); }
bool has_specular_antialiasing()  { return flag(MATERIAL, 21u); }

const uint FOG_NONE = 0u, FOG_LINEAR = 1u, FOG_EXPONENTIAL = 2u, FOG_HEIGHT = 3u;
const uint TONE_LINEAR = 0u, TONE_REINHARD = 1u, TONE_FILMIC = 2u, TONE_LOOKUP = 3u;

uint directional_light_count()    { return field(LIGHTING, 0u, 2u); }
uint point_light_count()          { return field(LIGHTING, 2u, 3u); }
uint spot_light_count()           { return field(LIGHTING, 5u, 3u); }
uint probe_count()                { return field(LIGHTING, 8u, 2u); }
uint decal_count()                { return field(LIGHTING, 10u, 2u); }
uint cascade_count()              { return field(LIGHTING, 12u, 2u) + 1u; }
bool has_directional_shadows()    { return flag(LIGHTING, 14u); }
bool has_local_shadows()          { return flag(LIGHTING, 15u); }
uint shadow_taps()                { return field(LIGHTING, 16u, 4u); }
bool has_contact_hardening()      { return flag(LIGHTING, 20u); }
bool blends_cascades()            { return flag(LIGHTING, 21u); }
bool has_light_cookies()          { return flag(LIGHTING, 22u); }
bool has_lightmap()               { return flag(LIGHTING, 23u); }
uint fog_mode()                   { return field(LIGHTING, 24u, 2u); }
bool has_sun_scattering()         { return flag(LIGHTING, 26u); }
bool has_sky()                    { return flag(LIGHTING, 27u); }
uint tone_curve()                 { return field(LIGHTING, 28u, 2u); }
bool encodes_srgb()               { return flag(LIGHTING, 30u); }
bool removes_banding()            { return flag(LIGHTING, 31u); }

bool needs_tangents()
{
    return has_normal_map() || has_anisotropy() || parallax_steps() > 0u;
}
