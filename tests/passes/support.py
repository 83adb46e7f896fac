"""Fragment shaders whose control flow no GLSL compiler would write."""

from link.support import VERTEX

HEADER = """
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %used %color
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %used Location 0
    OpDecorate %color Location 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %true = OpConstantTrue %bool
    %false = OpConstantFalse %bool
    %used = OpVariable %input Input
    %color = OpVariable %output Output
"""
START = """
    %main = OpFunction %void None %action
    %entry = OpLabel
    %value = OpLoad %vec4 %used
    %x = OpCompositeExtract %float %value 0
    %y = OpCompositeExtract %float %value 1
    %less = OpFOrdLessThan %bool %x %y
    %equal = OpFOrdEqual %bool %x %y
"""


def stages(body):
    """A pipeline in which `body` goes on from the fragment shader's first block."""
    return {"vert": VERTEX, "frag": f"{HEADER}{START}{body}\nOpFunctionEnd"}
