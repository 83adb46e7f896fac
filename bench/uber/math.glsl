// Arithmetic that stays defined for any input, since the verifier draws with random data.

const float PI = 3.14159265;
const float EPSILON = 1e-4;

float saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

float square(float x)
{
    return x * x;
}

float positive(float x)
{
    return max(abs(x), EPSILON);
}

// 0 at `start` and 1 at `start + width`.
float ramp(float start, float width, float x)
{
    return saturate((x - start) / positive(width));
}

vec3 unit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), EPSILON * EPSILON));
}

vec3 project(vec4 position)
{
    return position.xyz / positive(position.w);
}

// Maps the unit square to a rectangle, given as its corner and size.
vec2 in_rectangle(vec4 rectangle, vec2 uv)
{
    return rectangle.xy + rectangle.zw * uv;
}

// A value in [0, 1) that differs much between neighbouring pixels.
float pixel_noise(vec2 pixel)
{
    uvec2 cell = uvec2(abs(pixel));
    uint bits = cell.x * 0x9e3779b1u + cell.y * 0x6a09e667u;
    bits = (bits ^ (bits >> 15u)) * 0xbb67ae85u;
    return float(bits >> 16u) / 65536.0;
}
