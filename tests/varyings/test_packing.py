"""Survivors share locations, as real vectors, where the rules allow and it saves one."""

import re

from link.support import MESH_EXTENSION
from varyings.support import VaryingTest, mesh, pair, vertex

SPARSE = pair(
    "IO(1) vec2 uv; IO(4) float fog; IO(7) vec4 tint;",
    "uv = b.xy; fog = b.z; tint = a * 2;",
    "vec4(uv, fog, tint.z)",
)
TESS_LEVELS = "gl_TessLevelOuter[ID] = 2; gl_TessLevelInner[0] = 2;"
TESS_POSITION = "gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0.5, 1);"
FRAGMENT = "IN(0) vec4 o; void main() { color = o; }"


class Packing(VaryingTest):
    def test_both_sides_get_one_name_and_type_and_no_component(self):
        self.check_outputs(SPARSE, "0 v4float")
        self.assertEqual(self.interface("vert"), self.interface("frag", "Input"))

    def test_vector_is_split_where_that_saves_a_location(self):
        stages = pair(
            "IO(0) vec3 u; IO(1) vec3 v; IO(2) vec2 w;",
            "u = a.xyz; v = b.xyz; w = vec2(a.w, b.w);",
            "vec4(u + 2 * v, w.x - 3 * w.y)",
        )
        self.check_outputs(stages, "0 v4float", "1 v4float")

    def test_interface_is_left_alone_where_nothing_is_saved(self):
        stages = pair("IO(2) vec3 u; IO(6) vec3 v;", "u = a.xyz; v = b.xyz;", "(u + 2 * v).xyzz")
        self.build(**stages)
        self.assertEqual(self.interface("vert"), [("2", "v3float", "u"), ("6", "v3float", "v")])
        self.assertEqual(self.reported("placed"), [])
        self.assert_same()

    def test_flat_floats_travel_in_integers_and_interpolated_ones_stay_apart(self):
        stages = pair(
            "IO(0) float s; IO(1) float t; IO(2) flat float f; IO(3) flat int i;"
            "IO(4) flat uint u; IO(5) flat int j;",
            "s = a.x; t = a.y; f = a.z; i = int(b.x * 9); u = ~uint(b.y * b.y); j = int(b.z * 9);",
            "vec4(s, t, f, i + 3 * j + 7 * int(~u))",
        )
        self.check_outputs(stages, "0 v2float", "1 v4int")
        for stage in stages:
            self.assert_code(stage, counts={"Flat": 1})

    def test_nothing_is_converted_where_that_saves_no_location(self):
        stages = pair(
            "IO(0) flat vec2 u; IO(1) flat float f; IO(2) flat ivec2 i;",
            "u = a.xy; f = a.z; i = ivec2(b.xy * 9);",
            "vec4(u, f, i.x + 3 * i.y)",
        )
        self.check_outputs(stages, "0 v3float", "1 v2int")
        self.assert_lacks("frag", "OpBitcast")

    def test_integer_that_carries_a_float_has_full_precision(self):
        stages = pair(
            "IO(0) flat mediump vec3 u; IO(1) flat mediump int i;",
            "u = a.xyz; i = int(b.x * 9);",
            "vec4(u, i)",
        )
        self.check_outputs(stages, "0 v4int")
        for stage in stages:
            self.assert_lacks(stage, "%vertex_0 RelaxedPrecision")

    def test_relaxed_component_fills_a_full_precision_location(self):
        stages = pair(
            "IO(0) vec3 u; IO(1) mediump float s; IO(2) mediump vec4 v;",
            "u = a.xyz; s = a.w; v = b;",
            "vec4(u, s) + 2 * v",
        )
        self.check_outputs(stages, "0 v4float", "1 v4float")
        for stage in stages:
            self.assert_code(
                stage, has=["%v RelaxedPrecision"], lacks=["%vertex_0 RelaxedPrecision"]
            )

    def test_plain_components_fill_an_invariant_location(self):
        stages = pair(
            "IO(0) float s; IO(1) float t; IO(2) float u;",
            "s = b.x; t = b.y; u = b.z;",
            "vec4(s, t, u, 1)",
        )
        stages["vert"] = stages["vert"].replace("float t;", "invariant float t;")
        self.check_outputs(stages, "0 v3float")
        self.assert_has("vert", "%vertex_0 Invariant")
        self.assert_lacks("frag", "Invariant")

    def test_invariant_output_keeps_its_type_and_precision(self):
        stages = pair(
            "IO(0) flat mediump float s; IO(1) flat float t; IO(2) flat int i;",
            "s = b.x; t = b.y; i = int(b.z * 9);",
            "vec4(s, t, i, 1)",
        )
        stages["vert"] = stages["vert"].replace("flat mediump", "invariant flat mediump")
        self.check_outputs(stages, "0 float", "1 v2int")
        self.assert_has("vert", "%s Invariant", "%s RelaxedPrecision")

    def test_whole_matrix_is_split_only_where_that_saves_a_location(self):
        body = "m = mat3(a.xyz, b.xyz, a.wzy * b.w); u = sin(a.xy); v = sin(b.xy);"
        varyings = "IO(0) vec2 u; IO(1) mat3 m; IO(4) vec2 v;"
        stages = pair(varyings, body, "vec4(m * vec3(u, v.x), v.y)")
        self.check_outputs(stages, "0 v4float", "1 mat3v3float")
        stages = pair(varyings, body, "vec4(m * vec3(u, v.x), 1)")
        self.check_outputs(stages, "0 v4float", "1 v4float", "2 v4float")

    def test_input_of_interpolate_at_stays_whole(self):
        stages = pair(
            "IO(0) vec2 v; IO(1) float s; IO(2) float t;",
            "v = b.xy; s = b.x; t = b.w;",
            "vec4(interpolateAtOffset(v, vec2(0.25)), s, t)",
        )
        self.check_outputs(stages, "0 v2float", "1 v2float")

    def test_doubles_stay_and_nothing_lands_on_them(self):
        stages = pair(
            "IO(0) flat dvec3 d; IO(2) float s; IO(3) float t;",
            "d = dvec3(b.xyz); s = a.x; t = a.y;",
            "vec4(d.x + d.y, d.z, s, t)",
        )
        self.check_outputs(stages, "0 v3double", "2 v2float")

    def test_16_bit_storage_needs_no_arithmetic(self):
        stages = pair(
            "IO(0) f16vec2 u; IO(1) f16vec2 v;",
            "u = f16vec2(a.xy); v = f16vec2(b.xy);",
            "vec4(vec2(u), vec2(v))",
        )
        self.build(**{stage: self.storage_only(stage, source) for stage, source in stages.items()})
        self.assert_outputs("vert", "0 v4half")
        for stage in stages:
            self.assert_lacks(stage, "OpCapability Float16")
        self.assert_same()

    def test_conversion_with_a_rounding_mode_is_stored_whole(self):
        stages = pair("IO(0) f16vec4 v;", "v = f16vec4(b);", "vec4(v).xyxy")
        text = self.storage_only("vert", stages["vert"])
        rounded = re.search(r"(%\w+) = OpFConvert", text)[1]
        text = text.replace("OpDecorate", f"OpDecorate {rounded} FPRoundingMode RTZ OpDecorate", 1)
        self.build(vert=text, frag=self.storage_only("frag", stages["frag"]))
        self.assert_has("vert", "FPRoundingMode RTZ")
        self.assert_same()

    def test_kept_output_stays_as_it_is(self):
        extra = {"vert": {"keep": ["tint"]}}
        self.check_outputs(SPARSE, "0 v3float", "7 v4float", extra=extra)

    def test_captured_output_stays_as_it_is(self):
        captured = "layout(location = 7, xfb_buffer = 0, xfb_offset = 0) out"
        stages = SPARSE | {"vert": SPARSE["vert"].replace("OUT(7)", captured)}
        self.check_outputs(stages, "0 v3float", "7 v4float")

    def test_array_of_open_length_freezes_the_layout_from_its_location_on(self):
        stages = pair(
            "layout(constant_id = 0) const int n = 2; IO(0) vec2 u; IO(1) float s;"
            "IO(2) float v[n]; IO(8) float p; IO(9) float q; IO(10) float unread;",
            "u = b.xy; s = a.x; v[0] = b.z; p = a.y; q = a.z; unread = DEAD(a).w;",
            "vec4(u, s + p - q, v[0])",
        )
        self.check_outputs(stages, "0 v3float", "2 _arr_float_n", "8 float", "9 float")
        frozen = [(each["name"], each["reason"]) for each in self.reported("left_alone")]
        self.assertEqual(frozen, [(name, "open_length") for name in "vpq"])

    def test_array_of_open_length_may_match_one_of_known_length(self):
        length = "layout(constant_id = 0) const int n = 2;"
        stages = pair(
            f"{length} IO(0) vec2 u; IO(1) float s; IO(2) float v[n];",
            "u = b.xy; s = a.x; v[0] = b.z; v[1] = b.w;",
            "vec4(u, s, v[0] - v[1])",
        )
        for stage, source in stages.items():
            with self.subTest(stage):
                self.build(**stages | {stage: source.replace("v[n]", "v[2]")})
                self.assert_same()

    def check_compiled_with(self, *flags):
        stages = {stage: self.compile(stage, source, *flags) for stage, source in SPARSE.items()}
        self.check_outputs(stages, "0 v4float")

    def test_spirv_1_0(self):
        self.check_compiled_with("--target-env", "vulkan1.0")

    def test_spirv_1_6_with_debug_info(self):
        self.check_compiled_with("--target-env", "vulkan1.3", "-gVS")
        self.assert_has("frag", "DebugGlobalVariable")


class OtherStages(VaryingTest):
    def test_patch_and_per_vertex_outputs_stay_apart(self):
        self.build(
            vert=vertex("OUT(0) vec2 u; OUT(1) vec2 v;", "u = b.xy; v = b.zw;"),
            tesc=f"""IN(0) vec2 u[]; IN(1) vec2 v[];
                OUT(0) float s[]; OUT(1) float t[]; OUT(2) patch float p; OUT(3) patch float q;
                void main() {{
                    s[ID] = u[ID].x; t[ID] = v[ID].y; {TESS_LEVELS}
                    if (ID == 0) p = u[1].y;
                    if (ID == 1) q = v[2].x;
                }}""",
            tese=f"""IN(0) float s[]; IN(1) float t[]; IN(2) patch float p; IN(3) patch float q;
                OUT(0) vec4 o;
                void main() {{ o = vec4(s[1], t[2], p, q); {TESS_POSITION} }}""",
            frag=FRAGMENT,
        )
        self.assert_outputs("vert", "0 v4float")
        self.assert_outputs("tesc", "0 _arr_v2float_uint_3", "1 v2float")
        self.assert_lacks("tesc", r"OpLoad %v2float %tess")
        self.assert_same()

    def build_patch_vectors(self, condition):
        """Four patch vec3, each stored where `condition` holds for its index."""
        outputs = "".join(f"OUT({i}) patch vec3 p{i};" for i in range(4))
        stores = "".join(
            f"{condition.format(i % 3)} p{i} = sin(u[1].xyz + {i + 1});" for i in range(4)
        )
        self.build(
            vert=vertex("OUT(0) vec4 u;", "u = b;"),
            tesc=f"IN(0) vec4 u[]; {outputs} void main() {{ {TESS_LEVELS} {stores} }}",
            tese=f"""{outputs.replace("OUT", "IN")} OUT(0) vec4 o;
                void main() {{ o = vec4(p0 + 2 * p1 - p2 * p3, 1); {TESS_POSITION} }}""",
            frag=FRAGMENT,
        )
        self.assert_same()

    def test_components_that_are_stored_together_are_stored_as_one_vector(self):
        self.build_patch_vectors("")
        self.assert_outputs("tesc", "0 v4float", "1 v4float", "2 v4float")
        self.assert_code("tesc", counts={r"OpStore %tess_control_patch_\d": 3})

    def test_location_is_not_worth_many_more_stores(self):
        self.build_patch_vectors("if (ID == {})")
        self.assert_locations(tesc=4)

    def test_stores_are_not_merged_across_a_barrier(self):
        self.build_patch_vectors("barrier();")
        self.assertNotRegex(self.text("tesc"), "OpStore %tess_control_patch")

    def test_float_that_feeds_a_position_keeps_its_type_and_precision(self):
        self.build(
            vert=vertex(
                "OUT(0) mediump float z; OUT(1) float s; OUT(2) int i;",
                "z = a.z * 0.125; s = b.x; i = int(b.y * 9);",
            ),
            tesc=f"""IN(0) mediump float z[]; IN(1) float s[]; IN(2) int i[]; OUT(0) vec2 u[];
                void main() {{
                    u[ID] = vec2(s[ID], i[ID]); {TESS_LEVELS} gl_TessLevelInner[1] = z[0];
                }}""",
            tese=f"""IN(0) vec2 u[]; OUT(0) vec4 o;
                void main() {{ o = vec4(u[0], u[1]); {TESS_POSITION} }}""",
            frag=FRAGMENT,
        )
        self.assertEqual(self.interface("vert")[1][:2], ("1", "v2int"))
        self.assert_code("tesc", counts={"OpBitcast": 1})
        self.assert_same()

    def test_neither_patch_nor_per_vertex_locations_rise(self):
        """A device limits the two kinds separately."""
        self.build(
            vert=vertex("OUT(0) vec4 u;", "u = b;"),
            tesc=f"""IN(0) vec4 u[]; OUT(0) patch float p; OUT(1) float s[]; OUT(2) float t[];
                void main() {{
                    s[ID] = u[ID].x; t[ID] = u[ID].y; {TESS_LEVELS}
                    if (ID == 0) p = u[1].z;
                }}""",
            tese=f"""IN(0) patch float p; IN(1) float s[]; IN(2) float t[]; OUT(0) vec4 o;
                void main() {{ o = vec4(s[1], t[2], p, 1); {TESS_POSITION} }}""",
            frag=FRAGMENT,
        )
        self.assert_outputs("tesc", "0 float", "1 _arr_v2float_uint_3")
        self.assert_same()

    def test_output_that_other_invocations_read_stays_whole(self):
        self.build(
            vert=vertex("OUT(0) vec4 u;", "u = b;"),
            tesc=f"""IN(0) vec4 u[]; OUT(0) vec2 r[]; OUT(1) float s[]; OUT(2) float t[];
                void main() {{
                    r[ID] = u[ID].xy; barrier();
                    s[ID] = r[(ID + 1) % 3].y; t[ID] = u[ID].z; {TESS_LEVELS}
                }}""",
            tese=f"""IN(0) vec2 r[]; IN(1) float s[]; IN(2) float t[]; OUT(0) vec4 o;
                void main() {{ o = vec4(r[0].x, s[1], t[2], 1); {TESS_POSITION} }}""",
            frag=FRAGMENT,
        )
        self.assertEqual(self.interface("tesc")[0], ("0", "_arr_v2float_uint_3", "r"))
        self.assert_locations(tesc=2)
        self.assert_same()

    def test_mesh_outputs_are_never_read_and_per_primitive_ones_stay_apart(self):
        self.build(
            mesh=mesh(
                """OUT(0) vec2 u[]; OUT(1) float v[];
                OUT(2) perprimitiveEXT float f[]; OUT(3) perprimitiveEXT float g[];""",
                "u[i] = x.xy; v[2 - i] = x.z; if (i == 0) f[0] = y.x; if (i == 1) g[0] = y.y;",
            ),
            frag=MESH_EXTENSION
            + """IN(0) vec2 u; IN(1) float v;
                IN(2) perprimitiveEXT float f; IN(3) perprimitiveEXT float g;
                void main() { color = vec4(u, v, f + 3 * g); }""",
        )
        self.assert_outputs("mesh", "0 _arr_v3float_uint_3", "1 _arr_v2float_uint_1")
        self.assert_lacks("mesh", r"OpLoad %v[23]float")
        self.assert_same()
