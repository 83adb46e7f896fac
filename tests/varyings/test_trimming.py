"""Components, columns, elements and members that nothing reads."""

from varyings.support import VaryingTest, pair

NO_PACK = ["--no-pack"]


class Trimming(VaryingTest):
    def test_vector_loses_unread_components_and_their_work(self):
        stages = pair("IO(0) vec4 v;", "v = vec4(b.x, DEAD(b.yz), b.w);", "v.xwxw")
        self.check_outputs(stages, "0 v2float")
        self.assertEqual(self.interface("frag", "Input"), [("0", "v2float", "v")])

    def test_matrix_loses_a_middle_column(self):
        stages = pair("IO(0) mat3x4 m;", "m = mat3x4(a, DEAD(b), b);", "m[0] + 2 * m[2]")
        self.check_outputs(stages, "0 v4float", "2 v4float")

    def test_array_loses_a_middle_element(self):
        stages = pair("IO(0) vec4 v[3];", "v = vec4[](a, DEAD(b), b);", "v[0] + 2 * v[2]")
        self.check_outputs(stages, "0 v4float", "2 v4float")

    def test_block_loses_a_middle_member(self):
        stages = pair(
            "IO(0) Block { vec4 p; vec4 q; flat ivec2 r; } v;",
            "v.p = a; v.q = DEAD(b); v.r = ivec2(b * 9);",
            "v.p + v.r.y",
        )
        self.check_outputs(stages, "0 v4float", "2 int")

    def test_array_with_a_dynamic_index_stays_whole(self):
        stages = pair(
            "IO(0) vec2 v[3]; IO(3) float f;",
            "v = vec2[](a.xy, a.zw, b.xy); f = b.z;",
            "vec4(v[int(gl_FragCoord.x) % 3].x, f, 0, 1)",
        )
        self.check_outputs(stages, "0 _arr_v2float_uint_3", "3 float")

    def test_vector_with_a_dynamic_index_keeps_its_components(self):
        stages = pair(
            "IO(0) float f; IO(1) vec3 v;",
            "v = b.xyz; f = b.w;",
            "vec4(v[int(gl_FragCoord.x) % 3], f, 0, 1)",
        )
        self.check_outputs(stages, "0 v4float")


class NoPack(VaryingTest):
    def test_only_trailing_components_go(self):
        stages = pair("IO(2) vec4 v; IO(5) vec4 w;", "v = a; w = b;", "vec4(v.y, w.xz, 1)")
        self.check_outputs(stages, "2 v2float", "5 v3float", options=NO_PACK)

    def test_component_stays(self):
        stages = {
            side: source.replace("SECOND", f"layout(location = 1, component = 1) {word}")
            for (side, source), word in zip(
                pair("IO(1) float f; SECOND vec3 v;", "f = a.y; v = b.xyz;", "v.xyxy * f").items(),
                ("out", "in"),
                strict=True,
            )
        }
        self.check_outputs(stages, "1 float", "1.1 v2float", options=NO_PACK)

    def test_constants_and_duplicates_still_go(self):
        stages = pair(
            "IO(1) vec2 u; IO(2) vec2 v; IO(3) float k;",
            "u = b.xy; v = b.yx; k = 0.5;",
            "vec4(u, v) * k",
        )
        self.build(*NO_PACK, **stages)
        self.assertIn(self.interface("vert"), ([("1", "v2float", "u")], [("2", "v2float", "v")]))
        self.assert_same()
