#version 460
layout(vertices = 1) out;
layout(location = 0) patch out dvec2 wide;
void main() { wide = dvec2(gl_PrimitiveID); gl_TessLevelOuter = float[](2, 2, 2, 2); }
