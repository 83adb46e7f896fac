// The data of the frame, the material and the draw. Indices into tables wrap around.

const uint MAX_DIRECTIONAL_LIGHTS = 3u, MAX_CASCADES = 4u, MAX_LOCAL_LIGHTS = 16u;
const uint MAX_PROBES = 4u, MAX_DECALS = 8u;

struct DirectionalLight {
    vec3 direction; // towards the light
    float angular_size;
    vec3 color;
    float shadow_opacity;
    vec4 cascade_ends;
    vec4 depth_biases;
    vec4 normal_biases;
    mat4 to_shadow_atlas[MAX_CASCADES];
};

struct LocalLight {
    vec3 position;
    float inverse_range;
    vec3 color;
    float radius;
    vec3 direction;
    float shadow_opacity;
    float cos_outer_angle;
    float cone_softness;
    float depth_bias;
    float normal_bias;
    vec4 shadow_rectangle;
    vec4 cookie_rectangle;
    mat4 from_world; // to clip space for a spot light, and to its own axes for a point light
};

struct Probe {
    mat4 to_box; // the box spans -1 to 1
    vec3 capture_position; // in the box
    float blend_width;
    float intensity;
    float layer;
};

struct Decal {
    mat4 to_box; // the box spans -1 to 1, and projects along z
    vec4 tint;
    vec4 albedo_rectangle;
    vec4 normal_rectangle;
    vec3 emission;
    float roughness;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 view;
    mat4 view_projection;
    mat4 previous_view_projection;
    vec3 eye;
    float time;
    vec3 wind;
    float previous_time;
    vec3 ambient_color;
    float sky_intensity;
    vec3 sky_harmonics[9];
    vec3 fog_color;
    float fog_density;
    float fog_start;
    float fog_depth;
    float fog_falloff;
    float sun_scattering;
    vec2 shadow_texel;
    float shadow_distance;
    float white_point;
} frame;

layout(set = 0, binding = 1) uniform Scene {
    DirectionalLight directional_lights[MAX_DIRECTIONAL_LIGHTS];
    LocalLight point_lights[MAX_LOCAL_LIGHTS];
    LocalLight spot_lights[MAX_LOCAL_LIGHTS];
    Probe probes[MAX_PROBES];
    Decal decals[MAX_DECALS];
} scene;

layout(set = 1, binding = 0) uniform Material {
    vec4 albedo;
    vec4 uv_rectangle;
    vec3 emission;
    float alpha_cutoff;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 translucency;
    float parallax_depth;
    float metallic;
    float roughness;
    float reflectance;
    float normal_strength;
    float occlusion_strength;
    float detail_scale;
    float clearcoat;
    float clearcoat_roughness;
    float anisotropy;
    float anisotropy_angle;
    float flexibility;
    float flipbook_rate;
    uvec2 flipbook_grid;
} material;

layout(set = 2, binding = 0) uniform Draw {
    mat4 model;
    mat4 previous_model;
    vec4 lightmap_rectangle;
    vec4 morph_weights[2];
    uint vertex_count;
    // What touches this mesh: lists of 4-bit indices into the scene's tables.
    uint point_lights;
    uint spot_lights;
    uint probes;
    uint decals;
} draw;

uint listed_index(uint list, uint position, uint table_size)
{
    return field(list, 4u * position, 4u) % table_size;
}
