"""Components that are always one constant, or always equal to another."""

from varyings.support import HALF, VaryingTest, mesh, pair, vertex

INFINITY = "uintBitsToFloat(0x7f800000u)"


class Constants(VaryingTest):
    def test_constant_component_moves_to_the_consumer(self):
        stages = pair("IO(0) vec4 v;", "v = vec4(b.x, 0.375, b.y, 1);", "v")
        self.check_outputs(stages, "0 v2float")
        self.assert_has("frag", r"OpConstant %float 0\.375")

    def test_folding_the_consumer_kills_another_varying(self):
        stages = pair(
            "IO(0) flat int mode; IO(1) vec4 u; IO(2) vec4 v;",
            "mode = 3; u = DEAD(a); v = b;",
            "mode == 3 ? v : u",
        )
        self.check_outputs(stages, "2 v4float")

    def test_different_constants_on_two_paths_stay(self):
        stages = pair(
            "IO(0) float u; IO(1) float v;",
            "if (b.x > b.y) { u = 1; v = 2; } else { u = 3; v = 2; }",
            "vec4(u, v, 0, 1)",
        )
        self.check_outputs(stages, "0 float")

    def test_constant_in_both_arms_of_a_choice_moves(self):
        body = "vec4 t = vec4(b.xyz, 1); if (b.x > b.y) t = vec4(LIVE(a.xyz), 1); v = t;"
        self.check_outputs(pair("IO(0) vec4 v;", body, "v"), "0 v3float")

    def test_component_that_a_loop_changes_stays(self):
        body = "vec2 t = vec2(1); for (int i = 0; i < gl_VertexIndex % 4; i++) t = vec2(t.y, b.x);"
        self.check_outputs(pair("IO(0) vec2 v;", body + "v = t;", "v.xyxy"), "0 v2float")

    def test_infinity_moves_only_when_flat(self):
        stages = pair(
            "IO(0) float u; IO(1) flat float v;",
            f"u = {INFINITY}; v = {INFINITY};",
            "vec4(u, min(v, gl_FragCoord.x), 0, 1)",
        )
        self.check_outputs(stages, "0 float")

    def test_open_specialization_constant_stays(self):
        stages = pair(
            "layout(constant_id = 0) const float k = 2; IO(0) float v;", "v = k;", "vec4(v)"
        )
        self.check_outputs(stages, "0 float")

    def test_sample_input_stays(self):
        stages = pair("IO(0) sample vec4 v;", "v = vec4(0.5);", "v * gl_FragCoord")
        self.check_outputs(stages, "0 v4float")
        self.assert_has("frag", "OpDecorate %v Sample")

    def test_double_moves(self):
        stages = pair("IO(0) flat dvec2 v;", "v = dvec2(0.25, -3);", "vec4(v.xyxy)")
        self.check_outputs(stages)

    def test_consumer_without_16_bit_arithmetic_gets_no_16_bit_constant(self):
        self.build(
            vert=HALF + vertex("OUT(0) f16vec2 v;", "v = f16vec2(0.5hf, float16_t(b.x) * 3.0hf);"),
            frag=self.storage_only(
                "frag", "IN(0) f16vec2 v; void main() { color = vec2(v).xyxy; }"
            ),
        )
        self.assert_lacks("frag", "OpCapability Float16", "OpConstant %half")
        self.assert_same()

    def test_constant_crosses_a_geometry_stage_unless_it_feeds_the_position(self):
        self.build(
            vert=vertex("OUT(0) float k; OUT(1) float scale;", "k = 0.375; scale = 0.75;"),
            geom="""IN(0) float k[]; IN(1) float scale[]; OUT(0) float o;
                void main() {
                    gl_Position = gl_in[0].gl_Position * scale[0]; gl_PointSize = 4;
                    o = k[0] * 2; EmitVertex();
                }""",
            frag="IN(0) float o; void main() { color = vec4(o); }",
        )
        self.assertEqual(self.interface("vert"), [("1", "vertex_invariant_1", "scale")])
        self.assert_outputs("geom")
        self.assert_same()


class Duplicates(VaryingTest):
    def test_equal_components_become_one(self):
        stages = pair("IO(0) vec4 u; IO(1) vec4 v;", "u = b; v = b.wzyx;", "u + 2 * v")
        self.build(**stages)
        self.assert_locations(vert=1)
        self.assert_same()

    def test_other_interpolation_stays_apart(self):
        stages = pair(
            "IO(0) float s; IO(1) flat float f; IO(2) noperspective float n;"
            "IO(3) centroid float c;",
            "s = b.x; f = b.x; n = b.x; c = b.x;",
            "vec4(s, f, n, c)",
        )
        self.check_outputs(stages, "0 float", "1 float", "2 float", "3 float")

    def test_equal_on_one_path_only(self):
        stages = pair(
            "IO(0) float u; IO(1) float v;",
            "u = b.x; v = b.x; if (b.y > b.z) v = b.w;",
            "vec4(u, v, 0, 1)",
        )
        self.check_outputs(stages, "0 v2float")

    def test_equal_at_one_emit_only(self):
        self.build(
            vert=vertex("OUT(0) vec4 v;", "v = b;"),
            geom="""IN(0) vec4 v[]; OUT(0) float p; OUT(1) float q; OUT(2) float r;
                void main() {
                    gl_Position = gl_in[0].gl_Position; gl_PointSize = 4;
                    p = v[0].x; q = v[0].x; r = v[0].x; EmitVertex();
                    gl_Position = gl_in[0].gl_Position.yxzw; gl_PointSize = 2;
                    p = v[0].y; q = v[0].z; r = v[0].y; EmitVertex();
                }""",
            frag="""IN(0) float p; IN(1) float q; IN(2) float r;
                void main() { color = vec4(p, q, r, 1); }""",
        )
        self.assert_outputs("geom", "0 v2float")
        self.assert_same()

    def test_one_value_for_different_vertices(self):
        self.build(
            mesh=mesh(
                "OUT(0) float u[]; OUT(1) float v[]; OUT(2) float w[];",
                "u[i] = x.x; v[(i + 1) % 3] = x.x; w[i] = x.x;",
            ),
            frag="""IN(0) float u; IN(1) float v; IN(2) float w;
                void main() { color = vec4(u, v, w, 1); }""",
        )
        self.assert_outputs("mesh", "0 _arr_v2float_uint_3")
        self.assert_same()

    def test_per_primitive_output_is_no_twin_even_if_its_input_lacks_the_decoration(self):
        result = self.link(
            mesh=mesh(
                "OUT(0) flat float u[]; OUT(1) perprimitiveEXT flat float v[];",
                "if (i == 0) { u[0] = x.x; v[0] = x.x; }",
            ),
            frag="""IN(0) flat float u; IN(1) flat float v;
                void main() { color = vec4(u, v, 0, 1); }""",
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assert_locations(mesh=2)

    def test_outputs_of_different_streams_stay_apart(self):
        self.build(
            vert=vertex("OUT(0) float v;", "v = b.x;"),
            geom="""IN(0) float v[]; OUT(0) float p; layout(location = 1, stream = 1) out float q;
                void main() { p = v[0]; q = v[0]; EmitStreamVertex(1); }""",
            frag="IN(0) float p; IN(1) float q; void main() { color = vec4(p, q, 0, 1); }",
        )
        self.assert_outputs("geom", "0 float", "1 float")
