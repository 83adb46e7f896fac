"""Random structured control flow, written as SPIR-V, in shapes that no GLSL compiles to."""
