// What every shader knows about the frame that is being drawn.

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    mat4 previous_view_projection;
    mat4 sun_projection;
    vec3 eye;
    float time;
    vec3 sun_direction;
    float fog_density;
    vec3 sun_color;
    vec3 fog_color;
} frame;

float fog_amount(vec3 position)
{
    return 1.0 - exp(-frame.fog_density * distance(position, frame.eye));
}

vec3 sunlight(vec3 normal)
{
    return frame.sun_color * max(dot(normal, frame.sun_direction), 0.0);
}
