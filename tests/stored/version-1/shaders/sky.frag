#version 460
layout(location = 0) in vec2 uv;
layout(location = 1) in float gloss;
layout(location = 2) in float again;
layout(location = 3) in float fog;
layout(location = 5) in float level;
layout(location = 0) out vec4 color;
void main() { color = vec4(uv * 3 + 1, gloss + again, fog + level); }
