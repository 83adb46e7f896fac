"""Stripping, freezing, defaults and ids, held against spirv-opt wherever it can be."""

import re
import struct

import harness
from opt import support

SET, FREEZE = "--set-spec-const-default-value", "--freeze-spec-const"

CONSTANTS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const bool flag = false;
layout(constant_id = 1) const int count = 1;
layout(constant_id = 2) const float scale = 1;
layout(constant_id = 3) const double exact = 1;
layout(constant_id = 4) const int16_t narrow = 1s;
layout(constant_id = 5) const uint64_t wide = 1ul;
layout(constant_id = 6) const float16_t rough = 1.0hf;
layout(binding = 0) buffer B { double d; uint64_t w; int i; float f; float16_t h; };
void main() { if (flag) d = exact; w = wide; i = count * 3 + narrow; f = scale; h = rough; }
"""
VALUES = "0:true 1:-7 2:0.1 3:1e-300 4:-2 0x5:0x123456789 6:3 99:1"

WORKGROUP = """
layout(local_size_x_id = 0, local_size_y = 2) in;
shared uint cells[gl_WorkGroupSize.x * 2];
layout(binding = 0) buffer B { uint sum; };
void main() {
    cells[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_WorkGroupSize.x > 4) sum = cells[3] + gl_WorkGroupSize.x * 100;
}
"""

PRINTING = """
#extension GL_EXT_debug_printf : require
layout(location = 0) in float secret;
void main() { debugPrintfEXT("x is %f", sin(secret)); }
"""

REFLECTED = """
RWStructuredBuffer<float4> counted;
struct Input { float4 tint : TINT; };
float4 main(Input i) : SV_Target { counted[counted.IncrementCounter()] = i.tint; return i.tint; }
"""

FOREIGN = """
OpCapability Shader
OpCapability Int64
OpExtension "SPV_KHR_non_semantic_info"
%90 = OpExtInstImport "NonSemantic.Tool"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %80 "main"
OpExecutionMode %80 LocalSize 1 1 1
%70 = OpString "for the tool"
%71 = OpString "file.comp"
OpSource GLSL 460 %71
OpName %80 "main"
OpName %40 "note"
OpDecorate %10 SpecId 1
OpDecorate %11 SpecId 2
%11 = OpDecorationGroup
OpGroupDecorate %11 %12
%60 = OpTypeVoid
%61 = OpTypeFunction %60
%62 = OpTypeInt 64 0
%10 = OpSpecConstant %62 3
%12 = OpSpecConstant %62 4
%40 = OpExtInst %60 %90 1 %70
%80 = OpFunction %60 None %61
%30 = OpLabel
OpSelectionMerge %32 None
OpSwitch %10 %32 0x1F0000001E %31 80 %32
%31 = OpLabel
OpBranch %32
%32 = OpLabel
OpReturn
OpFunctionEnd
"""
UNKNOWN_INSTRUCTION = struct.pack("<2I", 2 << 16 | 60000, 12345)


class Constants(support.TestCase):
    def test_defaults_and_freezing(self):
        self.compile(CONSTANTS, "comp")
        self.assert_as_spirv_opt(SET, VALUES)
        self.assert_as_spirv_opt(FREEZE)
        self.assert_as_spirv_opt(f"{SET}={VALUES}", SET, "1:8 2:-0", FREEZE)

    def test_a_default_after_freezing_comes_too_late(self):
        self.compile(CONSTANTS, "comp")
        self.assertEqual(
            self.written(FREEZE), self.written(FREEZE, SET, "1:8", warning="no effect")
        )

    def test_the_optimizer_sees_frozen_values(self):
        self.compile(CONSTANTS, "comp")
        listing = self.listing(SET, VALUES, FREEZE, "-O")
        self.assertNotRegex(listing, "OpSpec|SpecId|OpBranch")
        self.assertRegex(listing, r"OpStore %\w+ %int_n23\n")
        self.assertIn("OpSpecConstant %int -7", self.listing(SET, VALUES, "-O"))

    def test_a_value_that_does_not_fit(self):
        self.compile(CONSTANTS, "comp")
        for pair, message in (
            ("0:1", "give true or false"),
            ("1:0.5", "constant 1: the value does not fit"),
            ("4:32768", "16-bit integer"),
            ("5:-1", "64-bit unsigned integer"),
            ("2:1e39", "32-bit float"),
            ("2:true", "32-bit float"),
            ("1:", 'not "1:"'),
            ("count:1", 'not "count:1"'),
            ("1:2 1:3", "constant 1 twice"),
        ):
            with self.subTest(pair):
                self.assert_refused(message, SET, pair)

    def test_the_workgroup_size(self):
        for target, size in (
            ("vulkan1.2", "gl_WorkGroupSize = OpConstantComposite %v3uint %uint_8 %uint_2 %uint_1"),
            ("vulkan1.3", "LocalSizeId %uint_8 %uint_2 %uint_1"),
        ):
            with self.subTest(target):
                self.compile(WORKGROUP, "comp", "--target-env", target)
                self.assert_as_spirv_opt(SET, "0:8", FREEZE)
                listing = self.listing(SET, "0:8", FREEZE, "-O")
                self.assertIn(size, listing)
                self.assertIn("OpTypeArray %uint %uint_16", listing)
                self.assertIn("%uint_800", listing)
                self.assertNotRegex(listing, "OpSpec|OpBranch")

    def test_several_entry_points(self):
        parts = [self.folder / name for name in ("a.spv", "b.spv")]
        for part in parts:
            harness.glsl(
                "comp",
                WORKGROUP,
                part,
                "--target-env",
                "vulkan1.3",
                "-e",
                part.stem,
                "--source-entrypoint",
                "main",
            )
        harness.tool("spirv-link", "--target-env", "vulkan1.3", *parts, "-o", self.input)
        listing = self.listing(SET, "0:8", FREEZE, "-O", "--strip-nonsemantic", "--compact-ids")
        self.assertEqual(listing.count("LocalSizeId %uint_8 %uint_2 %uint_1"), 2)
        self.assertNotRegex(listing, "OpSpec|OpBranch")

    def test_a_length_that_breaks_the_layout(self):
        source = """layout(constant_id = 0) const int n = 2;
            layout(binding = 0) buffer B { float list[n]; float next; };
            void main() { next = list[0]; }"""
        self.compile(source, "comp")
        self.listing(SET, "0:1", FREEZE)
        self.assert_refused('"list" overlaps member "next"', SET, "0:3", FREEZE)
        self.assert_refused("length is not positive", SET, "0:0", FREEZE, "-O")

    def test_a_length_that_breaks_the_locations_of_a_later_entry_point(self):
        first, second = self.folder / "first.spv", self.folder / "second.spv"
        source = """layout(constant_id = 0) const int n = 2;
            layout(location = 0) out float list[n]; layout(location = 2) out float next;
            void main() { list[0] = next = 1; }"""
        harness.glsl("vert", "void main() { gl_Position = vec4(1); }", first)
        harness.glsl("vert", source, second, "-e", "second", "--source-entrypoint", "main")
        harness.tool("spirv-link", first, second, "-o", self.input)
        for flags in (), ("-O",):
            self.assertEqual(self.listing(SET, "0:1", FREEZE, *flags).count("OpEntryPoint"), 2)
            self.assert_refused("overlap", SET, "0:3", FREEZE, *flags)


class Stripping(support.TestCase):
    def test_each_flag_strips_its_own_part(self):
        self.compile(PRINTING, "frag", "-g")
        self.assert_as_spirv_opt("--strip-debug")
        self.assert_as_spirv_opt("--strip-nonsemantic")
        self.assertIn("x is %f", self.listing("-O", "--strip-debug"))
        listing = self.listing("-O", "--strip-nonsemantic")
        self.assertIn('OpName %main "main"', listing)
        self.assertNotRegex(listing, "OpExtInst |non_semantic|NonSemantic")

    def test_reflection(self):
        self.compile_hlsl(REFLECTED, "-fhlsl_functionality1")
        # glslang declares the counter after its buffer, which the validator refuses.
        self.assert_as_spirv_opt("--skip-validation", "--strip-reflect")
        self.assert_as_spirv_opt("--skip-validation", "--strip-debug")
        self.assertIn(b"TINT", self.written("-O", "--strip-debug"))
        self.assertNotRegex(self.listing("-O", "--strip-reflect"), "Semantic|CounterBuffer|GOOGLE")

    def test_debug_info_takes_the_source_text_with_it(self):
        self.compile(PRINTING, "frag", "-gVS")
        self.assertIn(b"sin(secret)", self.input.read_bytes())
        for flags in ([], ["-O"]):
            listing = self.listing("--strip-debug", *flags)
            self.assertNotRegex(listing, "secret|DebugInfo")
            self.assertIn("x is %f", listing)
            self.assertNotIn("NonSemantic", self.listing("--strip-nonsemantic", *flags))


class Foreign(support.TestCase):
    """Sparse ids, a tool's own instructions, a decoration group and 64-bit case labels."""

    def setUp(self):
        super().setUp()
        harness.tool("spirv-as", "--preserve-numeric-ids", "-o", self.input, "-", input=FOREIGN)

    def test_each_edit(self):
        for flag in ("--strip-debug", "--strip-nonsemantic", "--compact-ids", f"{SET}=1:5 2:6"):
            with self.subTest(flag):
                self.assert_as_spirv_opt(flag)

    def test_compact_ids_have_no_gaps(self):
        self.written("--strip-debug", "--strip-nonsemantic", "--compact-ids")
        listing = harness.disassemble(self.output, "--raw-id")
        ids = sorted(map(int, re.findall(r"%(\d+) =", listing)))
        self.assertEqual(ids, list(range(1, len(ids) + 1)))
        self.assertIn(f"Bound: {len(ids) + 1}\n", listing)

    def test_an_unknown_instruction(self):
        flags = ("--strip-debug", "--strip-nonsemantic", SET, "1:5", FREEZE)
        expected = self.written(*flags) + UNKNOWN_INSTRUCTION
        self.input.write_bytes(self.input.read_bytes() + UNKNOWN_INSTRUCTION)
        self.assertEqual(self.written(*flags), expected)
        self.assertEqual(self.written(*flags, "--compact-ids", warning="ids stay"), expected)
        self.assertEqual(self.written(*flags, "-O", warning="opcode 60000"), expected)

    def test_a_library_without_an_entry_point(self):
        source = re.sub("OpEntryPoint.*|OpExecutionMode.*", "", FOREIGN)
        harness.assemble("OpCapability Linkage" + source, self.input)
        self.assert_as_spirv_opt("--strip-debug")
        self.assert_refused("entry point", "-O")
