"""HLSL that is not yet legal comes out valid, or is refused."""

import harness
from opt import support

RESOURCES = "Texture2D a, b; SamplerState s; RWStructuredBuffer<float4> data;\n"
MAIN = "float4 main(float2 uv : UV) : SV_Target "

MISPLACED_CHAIN = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %cells
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%pair = OpTypeVector %uint 2
%shared_pair = OpTypePointer Workgroup %pair
%local_uint = OpTypePointer Function %uint
%cells = OpVariable %shared_pair Workgroup
%main = OpFunction %void None %signature
%entry = OpLabel
%cell = OpAccessChain %local_uint %cells %one
OpStore %cell %one
OpReturn
OpFunctionEnd
"""

SAMPLER_IN_STRUCT = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %material
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %material DescriptorSet 0
OpDecorate %material Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%sampler = OpTypeSampler
%Material = OpTypeStruct %sampler
%pointer = OpTypePointer UniformConstant %Material
%material = OpVariable %pointer UniformConstant
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


class Legalization(support.TestCase):
    def compile_illegal(self, source):
        self.compile_hlsl(RESOURCES + source)
        self.assertIsNotNone(harness.validator_error(self.input))

    def test_resources_in_locals_are_traced(self):
        self.compile_illegal(f"""struct Material {{ Texture2D t; SamplerState s; }};
            float4 shade(Material m, float2 uv) {{ return m.t.Sample(m.s, uv); }}
            {MAIN} {{ Material m; m.t = b; m.s = s; return shade(m, uv); }}""")
        for flag in ("--legalize-hlsl", "-O"):
            self.assertRegex(self.listing(flag), r"OpLoad %\w+ %b\n")

    def test_a_resource_that_is_chosen_at_run_time(self):
        self.compile_illegal(
            MAIN + "{ Texture2D t = a; if (uv.x > 0) t = b; return t.Sample(s, uv); }"
        )
        for flag in ("--legalize-hlsl", "-O"):
            self.assert_refused("not legal for Vulkan", flag)
        self.assertEqual(self.written("--before-hlsl-legalization"), self.input.read_bytes())

    def test_what_needs_a_pass_that_spvlto_lacks(self):
        for message, source in (
            ("wrong type", MAIN + "{ return EvaluateAttributeAtSample(uv, 1).xyxy; }"),
            (
                "a call does not fit",
                f"float4 f(RWStructuredBuffer<float4> d) {{ return d[0]; }}"
                f"{MAIN} {{ return f(data); }}",
            ),
        ):
            with self.subTest(message):
                self.compile_illegal(source)
                self.assert_refused(message, "--legalize-hlsl")

    def test_an_array_of_arrays_of_resources(self):
        self.compile("""layout(binding = 0) uniform sampler2D grid[2][2];
            layout(location = 0) out vec4 c; void main() { c = texture(grid[1][0], vec2(0)); }""")
        self.assert_refused("several dimensions", "--legalize-hlsl")

    def test_a_uniform_struct_of_resources(self):
        harness.assemble(SAMPLER_IN_STRUCT, self.input)
        self.listing("--legalize-hlsl")
        self.assert_refused("a struct holds", "--legalize-hlsl", "--preserve-bindings")

    def test_a_pointer_of_the_wrong_storage_class(self):
        harness.assemble(MISPLACED_CHAIN, self.input)
        self.assert_refused("OpAccessChain", "--legalize-hlsl")
        self.assertIn("spirv-opt --legalize-hlsl first", self.run_opt("--legalize-hlsl").stderr)
