"""--strip-debug ships no source, and every manifest that is written reads back."""

import array
import re

import harness
from cli.fixtures import FRAGMENT, STAGES, TestCase, compiled

UNKNOWN_OPCODE = 9000
OP_STRING = 7
SECRET = """#extension GL_EXT_debug_printf : require
    layout(location = 0) out vec2 secret;
    void main() {
        gl_Position = vec4(1); secret = vec2(gl_VertexIndex); debugPrintfEXT("hello");
    }"""
OUTPUTS = """
    layout(location = 0) out vec2 uv;
    layout(location = 1) out mat2 basis;
    layout(location = 4) out Extra { float fog; vec2 wind[2]; } extra;
    layout(constant_id = 3) const float scale = 1;
    void main() {
        uv = vec2(gl_VertexIndex); basis = mat2(uv, uv); extra.fog = scale;
        extra.wind = vec2[](uv, uv); gl_Position = uv.xyxy; gl_PointSize = 2;
    }"""


class UnknownModule(TestCase):
    def compile(self, flag):
        """Gives the vertex module an extension that spvlto does not know."""
        text = harness.disassemble(harness.glsl("vert", SECRET, self.vertex, flag))
        text = text.replace("OpExtension", 'OpExtension "SPV_NEW_thing"\nOpExtension', 1)
        return harness.assemble(text, self.vertex).read_bytes()

    def test_loses_its_debug_information_and_nothing_else(self):
        for flag in ("-g", "-gVS"):
            with self.subTest(flag):
                self.assertIn(b"secret", self.compile(flag))
                result = self.spvlto(*STAGES, "-o", "out", "--strip-debug")
                self.assertIn("SPV_NEW_thing", result.stderr)
                stripped = self.out / "sky/vert.spv"
                harness.validate(stripped)
                self.assertNotIn(b"secret", stripped.read_bytes())
                before, after = (
                    harness.disassemble(path, "--raw-id", "--no-header", "--no-indent")
                    for path in (self.vertex, stripped)
                )
                self.assertEqual(re.findall('OpString "(.*)"', after), ["hello"])
                self.assertNotRegex(after, "OpLine|OpSource|OpName|DebugInfo|OpModuleProcessed")
                code = r"^.*Op(?:Store|Load|Convert|Decorate|Constant).*$"
                self.assertEqual(re.findall(code, after, re.M), re.findall(code, before, re.M))
                self.assertEqual(after.count("OpExtInst "), 1)

    def test_is_refused_if_an_unknown_instruction_may_use_debug_information(self):
        words = array.array("I", self.compile("-g"))
        at = 5
        while words[at] & 0xFFFF != OP_STRING:
            at += words[at] >> 16
        file_name = words[at + 1]
        words[at:at] = array.array("I", [2 << 16 | UNKNOWN_OPCODE, file_name])
        self.write(STAGES[0], words.tobytes())
        result = self.spvlto(*STAGES, "-o", "out", "--strip-debug", status=1)
        self.assertIn(f"word {at}: error: cannot strip the debug information", result.stderr)
        self.assertFalse((self.out / "sky").exists())


class WrittenManifest(TestCase):
    def read_back(self):
        self.spvlto("out/sky/pipeline.json", "-o", "again")
        return harness.disassemble(self.folder / "again/sky/vert.spv")

    def test_keep_gives_locations_and_builtins_once_the_names_are_gone(self):
        self.write(STAGES[0], compiled("vert", OUTPUTS))
        for keep, restated in (
            (["basis"], [1, 2]),
            (["wind", 1], [5, 6, 1]),
            (["extra"], [4, 5, 6]),
            (["extra.fog", "gl_PointSize"], [4, "PointSize"]),
            (["ClipDistance"], ["ClipDistance"]),
        ):
            vertex = {"module": STAGES[0], "keep": keep, "specialize": {"scale": 2}}
            fragment = {"module": STAGES[1], "may_read": ["push_constants"]}
            for options in ((), ("--strip-debug",), ("--strip-debug", "--dedupe", "--move-code")):
                with self.subTest(keep=keep, options=options):
                    self.optimize({"stages": [vertex, fragment]}, *options)
                    written = self.written_manifest()
                    self.assertEqual(written["version"], 1)
                    self.assertEqual(written["stages"][0]["keep"], restated if options else keep)
                    self.assertEqual("Location 1" in self.read_back(), 1 in restated)

    def test_an_entry_point_whose_name_is_no_text_is_not_named(self):
        for name in (b"ma\xffn", b"ma\xc3n"):
            self.write(STAGES[1], compiled("frag", FRAGMENT).replace(b"main", name))
            self.optimize({"stages": STAGES})
            self.assertNotIn("entry", self.written_manifest()["stages"][1])
            self.read_back()
