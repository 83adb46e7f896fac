#version 460
layout(isolines) in;
layout(location = 0) patch in dvec2 wide;
void main() { gl_Position = vec4(gl_TessCoord, wide.x); }
