// What the vertex stage hands to the fragment stage. The includer defines VARYING as in or out.

layout(location = 0) VARYING vec3 world_position;
layout(location = 1) VARYING float view_depth;
layout(location = 2) VARYING vec3 world_normal;
layout(location = 3) VARYING vec4 world_tangent; // w is the handedness
layout(location = 4) VARYING vec2 base_uv;
layout(location = 5) VARYING vec2 second_uv;
layout(location = 6) VARYING vec2 lightmap_uv;
layout(location = 7) VARYING vec4 tint;
layout(location = 8) VARYING vec4 clip_position;
layout(location = 9) VARYING vec4 previous_clip_position;
