"""A common mistake is named, whether the file is in a manifest or on the command line."""

from array import array

import harness
from cli import fixtures
from cli.fixtures import STAGES, compiled, contents

GLSL = "#version 450\r\nvoid main() {}\r\n"
HLSL = "float4 main(float2 uv : TEXCOORD) : SV_Target { return uv.xyxy; }"


class Mistakes(fixtures.TestCase):
    def assert_named(self, content, message):
        self.write(STAGES[1], content)
        self.write("sky.json", {"stages": STAGES})
        for inputs in (["sky.json"], STAGES):
            with self.subTest(message=message, inputs=inputs):
                errors = self.spvlto(*inputs, "-o", "out", status=1).stderr
                self.assertRegex(errors, f"{STAGES[1]}.* error: .*{message}")
                self.assertEqual(contents(self.out), {})

    def test_other_kinds_of_file(self):
        for content, message in (
            (GLSL, "this is GLSL source"),
            (f"\ufeff// Copyright\n/* {{ */\n{GLSL}", "this is GLSL source"),
            (HLSL, "this is HLSL"),
            (f"[[vk::binding(0)]] Texture2D t;\n{HLSL}", "this is HLSL"),
            (harness.disassemble(self.fragment), "this is SPIR-V assembly text"),
            ("{0x07230203,0x00010000}", "this is SPIR-V as hexadecimal text"),
            (b"DXBC" + bytes(range(60)), "this is DXIL or DXBC"),
            ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "this is a Git LFS pointer"),
            (b"", "the file is empty"),
        ):
            self.assert_named(content, message)

    def test_module_cut_short(self):
        module = self.fragment.read_bytes()
        for size in (2, 8, 20, 28, 32, len(module) // 8 * 4, len(module) - 4):
            self.assert_named(module[:size], "truncated")
        self.assert_named(module[:-1], "cut short")

    def test_wrong_stages(self):
        self.assert_named(compiled("comp", "void main() {}"), "a compute stage cannot share a")
        self.assert_named(self.vertex.read_bytes(), f"a second vertex stage, after {STAGES[0]}")

    def test_missing_entry_point(self):
        manifest = {"stages": [STAGES[0], {"module": STAGES[1], "entry": "shade"}]}
        self.assert_refused(manifest, 'named "shade"; the module has: "main" (fragment)')

    def test_manifest_is_not_taken_for_a_shader(self):
        self.assert_refused('// float4\n/* #version */ {"stages": []}', "JSON has no comments")
        self.optimize({"name": "SV_float4 #version", "stages": STAGES})

    def test_big_endian_module_gives_the_same(self):
        self.spvlto(*STAGES, "-o", "out")
        words = array("I", self.fragment.read_bytes())
        words.byteswap()
        self.write(STAGES[1], words.tobytes())
        self.spvlto(*STAGES, "-o", "swapped")
        self.assertEqual(contents(self.folder / "swapped"), contents(self.out))

    def test_module_of_a_faulty_manifest_is_not_overwritten(self):
        module = self.write("out/sky/frag.spv", self.fragment.read_bytes())
        self.write("sky.json", {"stages": STAGES})
        for faulty in (
            '{"stages": ["out/sky/frag.spv"], "nmae": "a"}',
            '// a 3" pipe\n{"stages": ["out\\\\sky\\/frag.spv",]}',
        ):
            with self.subTest(faulty):
                self.write("faulty.json", faulty)
                result = self.spvlto("faulty.json", "sky.json", "-o", "out", status=1)
                self.assertIn("would overwrite an input", result.stderr)
                self.assertEqual(module.read_bytes(), self.fragment.read_bytes())
