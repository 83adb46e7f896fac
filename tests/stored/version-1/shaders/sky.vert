#version 460
layout(constant_id = 3) const bool FOG = true;
layout(constant_id = 4) const float exposure = 1;
layout(constant_id = 5) const int layer = 0;
layout(binding = 2, set = 1) uniform Weather { float density; } weather;
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec2 uv;
layout(location = 1) out float gloss;
layout(location = 2) out float again;
layout(location = 3) out float fog;
layout(location = 4) out float wind;
layout(location = 5) out float level;
void main() {
    gl_Position = position;
    gl_PointSize = 2;
    uv = position.xy;
    gloss = exposure;
    again = position.y;
    fog = FOG ? position.z : 0.25;
    wind = colour.x * weather.density;
    level = layer;
}
