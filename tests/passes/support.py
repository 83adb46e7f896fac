"""Small fragment shaders, in GLSL or assembly, and checks of what the optimizer makes of them."""

import re

import harness
from link.support import VERTEX, LinkTest, count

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


PASS_THROUGH = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %a %position %used
    OpDecorate %a Location 0
    OpDecorate %position BuiltIn Position
    OpDecorate %used Location 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %a = OpVariable %input Input
    %position = OpVariable %output Output
    %used = OpVariable %output Output
    %main = OpFunction %void None %action
    %entry = OpLabel
    %value = OpLoad %vec4 %a
    OpStore %position %value
    OpStore %used %value
    OpReturn
    OpFunctionEnd"""
LOCAL = r"OpVariable \S+ Function"
MESH = """
    OUT(0) vec4 used[]; shared vec4 s[3]; shared uint n;
    void main() {
        uint k = gl_LocalInvocationIndex;
        vec4 x = vec4(k, 0.25, 0.5, 1);
        %s
        SetMeshOutputsEXT(3, 1);
        gl_MeshVerticesEXT[k].gl_Position = vec4(k & 1, k >> 1, 0, 1);
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        used[k] = x;
    }"""
TABLE = "const float T[4] = {0.1, 0.7, 0.4, 0.9};"
UNIFORM = "layout(binding = 0) uniform U { vec4 table[4]; int k; } u;"


def module(body, *, capabilities="", modes="", notes="", types="", variables="", functions=""):
    """A fragment shader in which `body` goes on from START, and leaves the colour in %result."""
    header = HEADER.replace("OpCapability Shader", f"OpCapability Shader {capabilities}")
    header = header.replace("OriginUpperLeft", f"OriginUpperLeft {modes} {notes}")
    start = START.replace("OpLabel", f"OpLabel {variables}")
    return f"""{header}
        %int = OpTypeInt 32 1
        %i0 = OpConstant %int 0
        %i1 = OpConstant %int 1
        %i2 = OpConstant %int 2
        %f0 = OpConstant %float 0
        %f1 = OpConstant %float 1
        %f2 = OpConstant %float 2
        %local_float = OpTypePointer Function %float
        %local_vec4 = OpTypePointer Function %vec4
        {types} {start} {body}
        OpStore %color %result
        OpReturn
        OpFunctionEnd
        {functions}"""


def main(body, declarations=""):
    """A fragment shader in GLSL with the input `v`."""
    return f"{declarations}\nIN(0) vec4 v;\nvoid main() {{\n{body}\n}}"


def with_hint(text, hint):
    """Gives the hint to every function that is called."""
    for callee in set(re.findall(r"OpFunctionCall \S+ (\S+)", text)):
        text = re.sub(rf"({re.escape(callee)} = OpFunction \S+) None", rf"\1 {hint}", text)
    return text


class PassTest(LinkTest):
    def transform(self, frag, *options, **stages):
        """Optimizes a pipeline into valid modules, and returns the fragment shader's text."""
        self.assert_valid(self.attempt(*options, **{"vert": PASS_THROUGH, **stages, "frag": frag}))
        return self.text("frag")

    def assert_code(self, stage="frag", *, loses=(), has=(), lacks=(), counts=None):
        """What a stage `loses` was in the original. All of its LIVE work stays, and no DEAD."""
        before, after = harness.disassemble(self.inputs[stage]), self.text(stage)
        for pattern in loses:
            self.assertRegex(before, pattern, "the original")
        for pattern in (*loses, *lacks, r"\bSinh\b"):
            self.assertIsNone(re.search(pattern, after), f"{pattern} is in:\n{after}")
        for pattern in has:
            self.assertIsNotNone(re.search(pattern, after), f"{pattern} is not in:\n{after}")
        for word, expected in (counts or {}).items():
            self.assertEqual(count(word, after), expected, f"{word} in:\n{after}")
        self.assertGreaterEqual(count("Cosh", after), count("Cosh", before), after)

    def check(self, frag, *options, **expected):
        self.transform(frag, *options)
        self.assert_code(**expected)
        self.assert_same()
