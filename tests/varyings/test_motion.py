"""--move-code: expressions that go to the earlier stage, and uniforms that go to the later one."""

from varyings.support import VaryingTest, mesh, pair, vertex

MOVE = ("--move-code",)
DROP = ("--drop-unused",)
TWO = "IO(0) vec4 u; IO(1) vec4 v;"
BOTH = ("0 v4float", "1 v4float")
BUFFER = "layout(binding = 1) uniform Material { mat4 m; vec4 tint; float levels[3]; };"
PUSH = "layout(push_constant) uniform Push { vec4 p, q; };"
THE_BUFFER = {"set": 0, "binding": 1}


def may_read(stage, *resources):
    return {stage: {"may_read": list(resources)}}


class MotionTest(VaryingTest):
    def check_moved(self, stages, *expected, options=(), **pipeline):
        self.check_outputs(stages, *expected, options=(*MOVE, *options), **pipeline)

    def check_stays(self, varyings, body, color, declarations="", **pipeline):
        """The flag must make no difference."""
        stages = pair(varyings, body, color, declarations)
        self.build(**stages, **pipeline)
        without = [self.text(stage) for stage in stages]
        self.build(*MOVE, **stages, **pipeline)
        self.assertEqual([self.text(stage) for stage in stages], without)


class Interpolated(MotionTest):
    def test_nothing_moves_without_the_flag(self):
        self.check_outputs(pair(TWO, "u = a; v = b;", "2 * u + v"), *BOTH)

    def test_sum_takes_one_location(self):
        self.check_moved(pair(TWO, "u = a; v = b;", "2 * u + v - 0.25"), "0 v4float")
        self.assert_lacks("frag", "OpFAdd", "OpFSub", "OpVectorTimesScalar")
        self.assertEqual(self.eliminated(), [("v", 1, [0, 1, 2, 3], "moved")])

    def test_each_affine_operation_moves(self):
        for color in (
            "-u + v / 4",
            "mix(u, v, 0.25)",
            "mix(vec4(1, 0, 2, 0), vec4(3), u - v)",
            "fma(u, vec4(0.5), v)",
            "mat4(1, 2, 0, 0, 0, 1, 0, 3, 1, 0, 1, 0, 0, 0, 2, 1) * (u + v.wzyx)",
            "vec4(cross(u.xyz, vec3(1, 2, 0)) + v.xyz, dot(v, vec4(1, 2, 3, 4)) + u.w)",
        ):
            with self.subTest(color):
                self.check_moved(pair(TWO, "u = a; v = b;", color), "0 v4float")

    def test_only_the_affine_part_moves(self):
        self.check_moved(pair(TWO, "u = a; v = b;", "LIVE(u + v)"), "0 v4float")
        self.assert_has("frag", "Cosh")

    def test_other_components_are_still_read_directly(self):
        stages = pair("IO(0) vec4 v;", "v = b;", "vec4(v.x + v.y, v.z * v.w, 0, 1)")
        self.check_moved(stages, "0 v3float")

    def test_what_interpolation_does_not_commute_with_stays(self):
        for color in ("u * v", "u / v", "max(u, v)", "mix(u, vec4(1), v)", "dFdx(u) + v"):
            with self.subTest(color):
                self.check_stays(TWO, "u = a; v = b;", color)

    def test_inputs_that_are_interpolated_differently_stay(self):
        for qualifier in ("flat", "noperspective", "centroid", "sample"):
            with self.subTest(qualifier):
                varyings = f"IO(0) vec4 u; IO(1) {qualifier} vec4 v;"
                self.check_stays(varyings, "u = a; v = b;", "u + v")

    def test_low_precision_sum_stays(self):
        self.check_stays("IO(0) mediump vec4 u; IO(1) mediump vec4 v;", "u = a; v = b;", "u + v")

    def test_flat_coefficient_stays(self):
        self.check_stays("IO(0) vec4 u; IO(1) flat float k;", "u = a; k = b.x;", "u * k")

    def test_precise_sum_stays(self):
        declaration = "vec4 add() { precise vec4 sum = u + v; return sum; }"
        self.check_stays(TWO, "u = a; v = b;", "add()", declaration)

    def test_open_specialization_constant_stays(self):
        declaration = "layout(constant_id = 0) const float k = 2;"
        self.check_stays("IO(0) vec4 v;", "v = b;", "v * k", declaration)

    def test_infinite_offset_stays(self):
        self.check_stays("IO(0) vec4 v;", "v = b;", "min(v + uintBitsToFloat(0x7f800000u), 1)")

    def test_result_that_would_need_more_room_stays(self):
        self.check_stays("IO(0) vec4 v;", "v = b;", "(v + 1) * v")
        self.check_stays("IO(0) float v;", "v = b.x;", "v * vec4(1, 2, 3, 4)")

    def test_input_that_is_also_interpolated_elsewhere_stays(self):
        self.check_stays("IO(0) vec4 v;", "v = b;", "(v + 1) * interpolateAtCentroid(v)")

    def test_outputs_that_are_stored_apart_stay(self):
        stages = {
            "geom": """IN(0) vec4 i[]; OUT(0) vec4 u; OUT(1) vec4 v;
                void main() {
                    u = i[0];
                    if (i[0].x > 0) { v = i[0].wzyx; EmitVertex(); }
                    v = i[0] * i[0]; EmitVertex();
                }""",
            "vert": vertex("OUT(0) vec4 o;", "o = b;"),
            "frag": "IN(0) vec4 u; IN(1) vec4 v; void main() { color = u + v; }",
        }
        self.build(*MOVE, **stages)
        self.assert_outputs("geom", *BOTH)

    def test_kept_output_holds_its_own_value(self):
        extra = {"vert": {"keep": ["u", "v"]}}
        self.check_stays(TWO, "u = a; v = b;", "u + v", extra=extra)

    def test_stage_with_a_floating_point_mode_stays(self):
        stages = pair(TWO, "u = a; v = b;", "u + v")
        plain = self.assembly("frag", stages["frag"])
        for mode in (
            "SignedZeroInfNanPreserve",
            "DenormPreserve",
            "DenormFlushToZero",
            "RoundingModeRTE",
            "RoundingModeRTZ",
        ):
            with self.subTest(mode):
                stages["frag"] = plain.replace(
                    "OpCapability Shader", f"OpCapability Shader\nOpCapability {mode}"
                ).replace("OriginUpperLeft", f"OriginUpperLeft\nOpExecutionMode %main {mode} 32")
                self.build(*MOVE, **stages)
                self.assert_outputs("vert", *BOTH)

    def test_unneeded_operand_may_be_made_of_what_has_moved(self):
        declaration = """vec4 shade() {
            float sum = u.x + u.y;
            vec4 column = sum * vec4(1, 2, 3, 4) + w.x * vec4(4, 3, 2, 1);
            return LIVE(column) * sum + LIVE((vec4(1, 2, 3, 4) * mat2x4(v, column)).x);
        }"""
        stages = pair(TWO + "IO(2) vec4 w;", "u = a; v = b; w = a * b;", "shade()", declaration)
        self.check_moved(stages, "0 v3float")

    def test_survivor_keeps_its_location_without_packing(self):
        stages = pair("IO(2) vec4 u; IO(5) vec4 v;", "u = a; v = b;", "u - v")
        self.check_outputs(stages, "2 v4float", options=(*MOVE, "--no-pack"))


class Flat(MotionTest):
    def test_any_expression_moves(self):
        varyings = "IO(0) flat vec4 u; IO(1) flat vec4 v;"
        self.check_moved(pair(varyings, "u = a; v = b;", "LIVE(u * v)"), "0 v4float")
        self.assert_has("vert", "Cosh")
        self.assert_lacks("frag", "Cosh")

    def test_integer_carries_a_float(self):
        color = "vec4(LIVE(float(n % 3) / 4)) * gl_FragCoord"
        self.check_moved(pair("IO(0) flat int n;", "n = gl_VertexIndex;", color), "0 int")
        self.assert_has("vert", "Cosh")

    def test_float_carries_no_integer(self):
        color = "vec4(int(v * 8) << int(gl_FragCoord.x) % 4)"
        self.check_moved(pair("IO(0) flat float v;", "v = b.x;", color), "0 float")
        self.assert_has("frag", "OpConvertFToS")

    def test_float_carries_no_bits_of_an_integer(self):
        varyings = "IO(0) flat uint n; IO(1) flat float v;"
        chosen = "(v > 0 ? uintBitsToFloat(n) : v)"
        color = f"vec4(floatBitsToUint(gl_FragCoord.x > 8 ? {chosen} : 0) % 7)"
        self.check_stays(varyings, "n = ~0u - gl_VertexIndex; v = b.x;", color)

    def test_division_by_an_input_stays_under_its_guard(self):
        color = "n != 0 ? vec4(12 / n) : gl_FragCoord"
        self.check_stays("IO(0) flat int n;", "n = gl_VertexIndex % 3;", color)


class OtherStages(MotionTest):
    FRAGMENT = "IN(0) vec4 u; IN(1) vec4 v; void main() { color = u + v; }"

    def test_each_emitted_vertex_gets_its_own_result(self):
        self.build(
            *MOVE,
            vert=vertex("OUT(0) vec4 o;", "o = b;"),
            geom="""IN(0) vec4 i[]; OUT(0) vec4 u; OUT(1) vec4 v;
                void main() {
                    gl_Position = gl_in[0].gl_Position; gl_PointSize = 1;
                    u = i[0]; v = i[0] * i[0]; EmitVertex();
                    gl_Position = gl_in[0].gl_Position.yxzw; gl_PointSize = 1;
                    v = i[0].wzyx; u = sin(i[0]); EmitVertex();
                }""",
            frag=self.FRAGMENT,
        )
        self.assert_outputs("geom", "0 v4float")
        self.assert_same()

    def test_mesh_stage_computes_for_its_own_vertex(self):
        source = mesh("OUT(0) vec4 u[]; OUT(1) vec4 v[];", "u[i] = x; v[i] = y;")
        self.build(*MOVE, mesh=source, frag=self.FRAGMENT)
        self.assert_locations(mesh=1)
        self.assert_same()

    def tessellated(self, control, evaluation):
        self.build(
            *MOVE,
            vert=vertex("OUT(0) vec4 u; OUT(1) vec4 v;", "u = a; v = b;"),
            tesc=f"""IN(0) vec4 u[]; IN(1) vec4 v[]; OUT(0) vec4 w[];
                void main() {{
                    gl_out[ID].gl_Position = gl_in[ID].gl_Position; w[ID] = {control};
                    gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner = float[](2, 2);
                }}""",
            tese=f"""IN(0) vec4 w[]; OUT(0) vec4 o;
                void main() {{
                    vec3 t = gl_TessCoord;
                    gl_Position = t.x * gl_in[0].gl_Position + t.y * gl_in[1].gl_Position
                        + t.z * gl_in[2].gl_Position;
                    o = t.x * w[0] + t.y * w[1] + t.z * w[2];
                    {evaluation}
                }}""",
            frag="IN(0) vec4 o; void main() { color = o; }",
        )
        self.assert_same()

    def test_expression_of_one_vertex_moves(self):
        self.tessellated("u[ID] * v[ID]", "")
        self.assert_outputs("vert", "0 v4float")

    def test_expression_of_two_vertices_stays(self):
        self.tessellated("u[ID] * v[2 - ID]", "")
        self.assert_outputs("vert", *BOTH)

    def test_what_feeds_the_position_stays(self):
        self.tessellated("u[ID] + v[ID]", "gl_Position.xy += o.xy / 16;")
        self.assert_locations(vert=2)


class Uniforms(MotionTest):
    def repeating(self, body, consumer_declares=""):
        stages = pair(TWO, f"u = b; {body}", "u * v", consumer_declares)
        stages["vert"] = BUFFER + PUSH + stages["vert"]
        return stages

    def test_uniform_is_loaded_by_the_consumer(self):
        stages = self.repeating("v = vec4(tint.wx, m[2].y, levels[1]);")
        self.check_moved(stages, "0 v4float", options=DROP, extra=may_read("frag", THE_BUFFER))
        self.assert_has("frag", "Binding 1", "MatrixStride 16", "ArrayStride 16", "Offset 80")
        self.assert_lacks("vert", "Binding")
        self.assertEqual(self.eliminated(), [("v", 1, [0, 1, 2, 3], "moved")])

    def test_it_takes_the_flag_and_a_promise_for_that_stage_and_resource(self):
        stages = self.repeating("v = tint;")
        self.check_outputs(stages, *BOTH, extra=may_read("frag", THE_BUFFER))
        for extra in (
            None,
            may_read("vert", THE_BUFFER),
            may_read("frag", "push_constants", {"set": 1, "binding": 1}),
        ):
            with self.subTest(extra):
                self.build(*MOVE, **stages, extra=extra)
                self.assert_outputs("vert", *BOTH)

    def test_conditional_or_indexed_load_stays(self):
        for body in ("if (b.x > 0) v = tint;", "v = m[gl_VertexIndex % 4];"):
            with self.subTest(body):
                self.build(*MOVE, **self.repeating(body), extra=may_read("frag", THE_BUFFER))
                self.assert_outputs("vert", *BOTH)

    def test_load_after_a_call_that_may_discard_stays(self):
        # A call in a loop's increment is not inlined if it may discard.
        stages = pair(TWO.replace("vec4", "flat vec4"), "u = a; v = b;", "vec4(0)")
        stages["frag"] = f"""{BUFFER} IN(0) flat vec4 u; IN(1) flat vec4 v;
            void next(inout float t) {{ if (t > 2.5) discard; t += 1; }}
            void main() {{
                for (float t = 0; t < gl_FragCoord.x / 16; STEP) {{}}
                color = u * tint + v;
            }}"""
        for step, expected in (("t++", ["0 v4float"]), ("next(t)", BOTH)):
            with self.subTest(step):
                stepping = stages | {"frag": stages["frag"].replace("STEP", step)}
                self.check_moved(stepping, *expected, extra=may_read("vert", THE_BUFFER))

    def test_storage_buffer_stays(self):
        stages = self.repeating("v = tint;")
        stages["vert"] = stages["vert"].replace("uniform Material", "readonly buffer Material")
        self.build(*MOVE, **stages, extra=may_read("frag", THE_BUFFER))
        self.assert_outputs("vert", *BOTH)

    def with_own_push_block(self, members):
        stages = self.repeating("v = q;", f"layout(push_constant) uniform Own {{ {members} }};")
        stages["frag"] = stages["frag"].replace("u * v", "u * v + own")
        return stages

    def test_consumer_reads_through_its_own_push_constant_block(self):
        stages = self.with_own_push_block("float own; layout(offset = 16) vec4 second;")
        self.check_moved(stages, "0 v4float", extra=may_read("frag", "push_constants"))
        self.assertEqual(self.text("frag").count(" PushConstant\n"), 1)

    def test_own_block_without_the_member_keeps_the_varying(self):
        for members in ("vec4 own;", "vec4 own; ivec4 second;", "vec4 own; mediump vec4 second;"):
            with self.subTest(members):
                stages = self.with_own_push_block(members)
                self.check_moved(stages, *BOTH, extra=may_read("frag", "push_constants"))

    def test_uniform_coefficient_moves_where_the_producer_may_read_it(self):
        stages = pair(TWO, "u = a; v = b;", "m * u + v * tint", BUFFER)
        self.check_moved(stages, *BOTH)
        self.check_moved(stages, "0 v4float", options=DROP, extra=may_read("vert", THE_BUFFER))
        self.assert_lacks("frag", "Binding")

    def test_preserving_bindings_adds_none_that_the_stage_does_not_use(self):
        stages = pair(
            TWO + "IO(2) vec4 w;", "u = a; v = b; w = a * b;", "(u + v) * w * tint", BUFFER
        )
        options = (*MOVE, *DROP, "--preserve-bindings")
        extra = may_read("vert", THE_BUFFER)
        self.check_outputs(stages, "0 v4float", "2 v4float", options=options, extra=extra)
        self.assert_lacks("vert", "Binding")

    def test_a_uniform_that_may_give_an_infinity_stays(self):
        extra = may_read("vert", THE_BUFFER)
        for color in ("v / tint", "v * (1 / tint.x)", "v + log(tint)", "v / vec4(1, 2, 0, 4)"):
            with self.subTest(color):
                self.check_stays("IO(0) vec4 v;", "v = b;", f"min({color}, 1)", BUFFER, extra=extra)
