"""A depth prepass and its colour pass compute the position alike, and say so with Invariant."""

import json

import harness
from cases.sources import CASES
from translation.support import SetTestCase
from varyings.support import VaryingTest, mesh, pair, vertex

POSITION = r"OpMemberDecorate %gl_(Mesh)?PerVertex\w* 0 Invariant"
FRAGMENT = "IN(0) vec4 v; void main() { color = v; }"
TINT = "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; }"
# Each would be simpler without the work for `v`.
ENTANGLED = {
    "loop": """float h = 0; v = a;
        for (int i = 3; i < 5; i++) {
            h += a.x * (i * 0.7 + 0.1); v = normalize(sin(v) * cos(v) + v);
        }
        gl_Position = vec4(a.xy, h, 1);""",
    "branch": """float h = a.x; v = a;
        if (a.y > 0) { h *= a.z; v = normalize(sin(a)); }
        gl_Position = vec4(a.xy, h, 1);""",
    "array": """float t[2]; t[0] = 0.7; t[1] = a.y; v = vec4(t[gl_VertexIndex & 1]);
        gl_Position = vec4(a.xy, t[0] * 3 + 0.1, 1);""",
    "lanes": """vec2 p = vec2(0.7, sin(a.x)) * 3 + 0.1; v = p.yyyy;
        gl_Position = vec4(a.xy, p.x, 1);""",
}


class Expressions(SetTestCase):
    def compare(self, status=0):
        return self.run_script("positions.py", "--spvlto", harness.SPVLTO, status=status)

    def check(self):
        self.optimize()
        count = len(list(self.original.iterdir()))
        self.assertGreater(int(self.compare().split()[0]), 0.9 * count)

    def add_vertex(self, side, body):
        declarations = "layout(location = 0) in vec4 a; layout(location = 0) out vec4 v;"
        self.add_sky(side, vert=f"{declarations} void main() {{ {body} }}", frag=TINT)

    def test_cases_and_examples(self):
        self.add_cases(CASES)
        self.add_examples()
        self.check()

    def test_generated(self):
        self.add_generated(range(100))
        self.check()

    def test_a_position_that_is_entangled_with_a_varying(self):
        for name, body in ENTANGLED.items():
            with self.subTest(name):
                self.add_vertex(self.original, body)
                self.check()

    def test_another_order_of_operands_is_caught(self):
        self.add_vertex(self.original, "gl_Position = a * a.x + a.yzwx; v = a;")
        self.optimize()
        self.compare()
        self.add_vertex(self.original, "gl_Position = a.yzwx + a * a.x; v = a;")
        self.assertIn("sky computes another position", self.compare(status=1))


class Decorations(VaryingTest):
    def through_geometry(self, varyings, position, *options, **pipeline):
        self.build(
            *options,
            vert=vertex(varyings.replace("IO(", "OUT(").replace("[]", ""), "p = a; q = b;"),
            geom=f"""{varyings.replace("IO(", "IN(")} OUT(0) vec4 v;
                void main() {{
                    gl_Position = {position}; gl_PointSize = 4; v = q[0]; EmitVertex();
                }}""",
            frag=FRAGMENT,
            **pipeline,
        )

    def test_the_position_of_each_last_stage(self):
        self.build(**pair("IO(0) vec4 v;", "v = b;", "v"))
        self.assert_code("vert", has=[POSITION], counts={"Invariant": 1})
        self.build(mesh=mesh("OUT(0) vec4 v[];", "v[i] = x;"), frag=FRAGMENT)
        self.assert_code("mesh", has=[POSITION], counts={"Invariant": 1})
        self.assert_same()

    def test_the_flag_adds_none(self):
        self.through_geometry("IO(0) vec4 p[]; IO(1) vec4 q[];", "p[0]", "--no-invariant-position")
        self.assert_lacks("vert", "Invariant", "invariant")
        self.assert_lacks("geom", "Invariant", "invariant")

    def test_only_the_varying_that_feeds_it_and_on_both_sides(self):
        self.through_geometry("IO(0) vec4 p[]; IO(1) vec4 q[];", "p[0]")
        for stage in ("vert", "geom"):
            self.assert_code(stage, has=["OpDecorate %p Invariant"], lacks=["%q Invariant"])
        self.assert_has("geom", POSITION)
        self.assert_same()

    def test_an_earlier_position_that_feeds_it(self):
        self.through_geometry("IO(0) vec4 p[]; IO(1) vec4 q[];", "gl_in[0].gl_Position")
        self.assert_has("vert", POSITION)
        self.assert_has("geom", "OpDecorate %gl_in Invariant")
        self.assert_same()

    def test_a_kept_varying_stays_as_it_is(self):
        self.through_geometry(
            "IO(0) vec4 p[]; IO(1) vec4 q[];", "p[0]", extra={"vert": {"keep": ["p"]}}
        )
        self.assert_lacks("vert", "Invariant")
        self.assert_code("geom", counts={"Invariant": 1})

    def test_a_patch_of_exact_length_still_compiles_as_glsl(self):
        """HLSL compilers declare a patch with its own length, and GLSL with 32."""
        control = """IN(0) vec4 p[]; OUT(0) vec4 q[];
            void main() {
                q[ID] = p[ID];
                gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);
            }"""
        evaluation = """IN(0) vec4 q[]; OUT(0) vec4 v;
            void main() { v = gl_Position = mat3x4(q[0], q[1], q[2]) * gl_TessCoord; }"""
        stages = {
            stage: self.assembly(stage, source).replace("OpConstant %uint 32", "OpConstant %uint 3")
            for stage, source in (("tesc", control), ("tese", evaluation))
        }
        self.build(vert=vertex("OUT(0) vec4 p;", "p = a;"), **stages, frag=FRAGMENT)
        for stage in ("vert", "tesc", "tese"):
            self.assert_has(stage, "OpDecorate %[pq] Invariant")
            translation = harness.tool("spirv-cross", "-V", self.output(stage))
            harness.glsl(stage, translation, self.output(stage))
        self.assert_same()

    def test_a_varying_that_shares_its_location(self):
        varyings = "IO(0) vec2 p[]; layout(location = 0, component = 2) IO_ONLY vec2 q[];"
        self.build(
            "--no-pack",
            vert=vertex(
                varyings.replace("IO(", "OUT(").replace("IO_ONLY", "out").replace("[]", ""),
                "p = a.xy; q = b.xy;",
            ),
            geom=f"""{varyings.replace("IO(", "IN(").replace("IO_ONLY", "in")} OUT(0) vec4 v;
                void main() {{ gl_Position = vec4(p[0], 0, 1); v = q[0].xyxy; EmitVertex(); }}""",
            frag=FRAGMENT,
        )
        for stage in ("vert", "geom"):
            self.assert_code(stage, has=["OpDecorate %p Invariant"], lacks=["%q Invariant"])

    def test_a_matrix_still_translates_to_metal(self):
        self.build(
            vert=vertex("", ""),
            tesc="""OUT(0) mat4 m[]; OUT(4) patch mat4 c;
                void main() {
                    m[ID] = c = outerProduct(gl_in[0].gl_Position, gl_in[1].gl_Position);
                }""",
            tese="""IN(0) mat4 m[]; IN(4) patch mat4 c;
                void main() { gl_Position = m[1] * c * gl_TessCoord.xyzx; }""",
        )
        harness.tool("spirv-cross", "--msl", "--msl-version", "20300", self.output("tese"))

    def test_what_fed_only_a_dead_invariant_output_is_unused(self):
        self.build(vert=vertex("OUT(0) invariant vec4 v;", "v = b;"))
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual(
            [each["name"] for each in report["pipelines"][0]["unused_attributes"]], ["b"]
        )
