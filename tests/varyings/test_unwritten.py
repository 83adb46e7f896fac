"""A varying that is read but never written is called a bug, and nothing else is."""

import harness
from varyings.support import VaryingTest, pair

BUG = "is never written, but .*frag.spv reads it. That is a bug in the shader"
HLSL = """
    struct Out { float4 position : SV_Position; float2 uv : UV; float fog : FOG; };
    Out main(float4 a : A) { Out o; o.position = a; o.uv = a.xy; return o; }"""


class Unwritten(VaryingTest):
    def unwritten(self, *options, **stages):
        """The first stage's scalars that are reported so, after checking that warnings agree."""
        self.result = self.link(*options, **stages)
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        outputs = self.reported("outputs")
        found = [(each["location"], each["component"]) for each in outputs if "unwritten" in each]
        self.assertEqual("never written" in self.result.stderr, bool(found), self.result.stderr)
        return found

    def test_every_view_calls_it_a_bug(self):
        stages = pair("IO(3) float fog;", "", "vec4(fog)")
        self.assertEqual(self.unwritten("--why", "vertex:fog", **stages), [(3, 0)])
        self.assertRegex(self.result.stderr, rf'vert.spv: .*warning: location 3 \("fog"\) {BUG}')
        self.assertRegex(self.result.stdout, "3  fog +read but never written: a bug in the shader")
        self.assertIn("    it is read but never written: a bug in the shader\n", self.result.stdout)
        self.assertNotIn("constant", self.result.stdout)

    def test_only_the_components_that_are_read(self):
        stages = pair("IO(0) vec4 v;", "v.x = b.x; v.y = b.y;", "v.xyww")
        self.assertEqual(self.unwritten(**stages), [(0, 3)])
        self.assertRegex(self.result.stderr, rf'warning: w of location 0 \("v"\) {BUG}')
        self.assertIn("trimmed to xy; z unread; w read but never written", self.result.stdout)

    def test_a_member_that_hlsl_returns_without_assigning_it(self):
        vert = self.folder / "hlsl.spv"
        harness.tool("glslangValidator", "--stdin", "-S", "vert", "-V", "-D", "-e", "main", "-Od",
                     "-o", vert, input=HLSL)  # fmt: skip
        frag = "IN(0) vec2 uv; IN(1) float fog; void main() { color = vec4(uv, fog, 1); }"
        self.assertEqual(self.unwritten(vert=vert, frag=frag), [(1, 0)])

    def test_one_that_cannot_be_folded(self):
        stages = pair("IO(0) float v[2];", "", "vec4(v[int(gl_FragCoord.x) & 1])")
        self.assertEqual(self.unwritten(**stages), [(0, 0), (1, 0)])
        self.assertRegex(self.result.stdout, "0  v +kept; read but never written")

    def test_no_false_alarms(self):
        switched = "IO(0) flat int on; IO(1) vec4 v;"
        cases = {
            "a written zero": ("IO(0) float v;", "v = 0;", "vec4(v)"),
            "a written path": ("IO(0) float v;", "if (b.x > 0) v = b.y;", "vec4(v)"),
            "a whole load": ("IO(0) vec4 v;", "v.xy = b.xy;", "(v * 2).xyxy"),
            "a constant that switches it off": (switched, "on = 0;", "on == 1 ? v : vec4(1)"),
            "an index": ("IO(0) float v[2];", "v[0] = b.x;", "vec4(v[int(gl_FragCoord.z)])"),
            "a lane index": ("IO(0) vec4 v;", "v.xy = b.xy;", "vec4(v[int(gl_FragCoord.z)])"),
        }
        for name, case in cases.items():
            with self.subTest(name):
                self.assertEqual(self.unwritten(**pair(*case)), [])
        self.assertEqual(
            self.unwritten(**pair(switched, "on = 1;", "vec4(on == 1 ? v.x : 1)")), [(1, 0)]
        )

    def test_a_fragment_stage_that_never_runs(self):
        stages = pair("IO(0) float v;", "", "vec4(v)")
        self.assertEqual(self.unwritten(**stages, state={"rasterizer_discard": True}), [])


class Letters(VaryingTest):
    def test_they_are_the_variables_own(self):
        varyings = "layout(location = 0, component = 2) IO vec2 uv; IO(1) flat dvec4 dd;"
        stages = pair(varyings, "uv = b.xy; dd = dvec4(b);", "vec4(uv.y, dd.xz, 1)")
        stages["vert"] = stages["vert"].replace(" IO ", " out ")
        stages["frag"] = stages["frag"].replace(" IO ", " in ")
        summary = self.link(**stages).stdout
        self.assertRegex(summary, "0  uv +trimmed to y.*; x unread")
        self.assertRegex(summary, "1  dd +kept for x; y unread\n +2  dd +kept for z; w unread")
        self.assertEqual([each["lane"] for each in self.reported("outputs")], [0, 1, 0, 1, 2, 3])
