"""Choosing entry points, matching interfaces, and `keep`."""

import harness
from link.support import FRAGMENT, FRAGMENT_WITHOUT_INPUTS, VERTEX, LinkTest

# Two vertex entry points that share their variables, and a fragment entry point.
THREE_ENTRY_POINTS = """
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %near "near" %a %v
    OpEntryPoint Vertex %far "far" %a %v
    OpEntryPoint Fragment %shade "shade" %a %v
    OpExecutionMode %shade OriginUpperLeft
    OpDecorate %a Location 0
    OpDecorate %v Location 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %input = OpTypePointer Input %float
    %output = OpTypePointer Output %float
    %a = OpVariable %input Input
    %v = OpVariable %output Output""" + "".join(
    f"""
    %{name} = OpFunction %void None %function
    %{name}_entry = OpLabel
    %{name}_in = OpLoad %float %a
    %{name}_out = OpExtInst %float %glsl {operation} %{name}_in
    OpStore %v %{name}_out
    OpReturn
    OpFunctionEnd"""
    for name, operation in (("near", "Sinh"), ("far", "Cosh"), ("shade", "Tanh"))
)


class Interfaces(LinkTest):
    def test_names_play_no_part(self):
        self.optimize(vert=VERTEX, frag="IN(0) vec4 unused; void main() { color = unused; }")
        self.assert_has("vert", r"%used\b")

    def test_type_mismatch_names_both_files_the_location_and_both_types(self):
        result = self.attempt(
            vert="OUT(7) vec3 v; void main() { v = a.xyz; }",
            frag="IN(7) flat ivec2 v; void main() { color = v.xyxy; }",
        )
        self.assert_refused(
            result, r"vert\.spv", r"frag\.spv", r"(?i)location 7", r"\bvec3\b", r"\bivec2\b"
        )

    def test_output_shorter_than_its_input_is_an_error(self):
        result = self.attempt(vert="OUT(0) vec2 v; void main() { v = a.xy; }", frag=FRAGMENT)
        self.assert_refused(result, r"(?i)location 0")

    def test_output_longer_than_its_input_is_accepted(self):
        self.optimize(vert=VERTEX, frag="IN(0) vec2 v; void main() { color = v.xyxy; }")
        self.assert_locations(vert=1)

    def test_interpolation_need_not_agree(self):
        self.optimize(vert=VERTEX, frag="IN(0) flat vec4 v; void main() { color = v; }")
        self.assert_has("frag", "Flat")

    def test_patch_input_does_not_match_a_per_vertex_output(self):
        result = self.attempt(
            vert=VERTEX,
            tesc="IN(0) vec4 i[]; OUT(3) vec4 o[]; void main() { o[ID] = i[ID]; }",
            tese="IN(3) patch vec4 p; void main() { gl_Position = p; }",
        )
        self.assert_refused(result, r"tese\.spv", r"(?i)location 3")

    def test_read_input_without_an_output_is_an_error(self):
        result = self.attempt(vert=VERTEX, frag="IN(5) vec4 v; void main() { color = v; }")
        self.assert_refused(result, r"vert\.spv", r"frag\.spv", r"(?i)location 5")

    def test_unread_input_without_an_output_goes_with_a_warning(self):
        result = self.optimize(vert=VERTEX, frag="IN(5) vec4 stray;" + FRAGMENT)
        self.assertRegex(result.stderr, r"(?i)frag\.spv.*warning.*location 5")
        self.assert_lacks("frag", "Location 5")

    def test_matching_pipeline_draws_no_warning(self):
        self.assertEqual(self.optimize("-q", vert=VERTEX, frag=FRAGMENT).stderr, "")


class Stages(LinkTest):
    def test_two_modules_of_one_stage_are_an_error(self):
        modules = [self.compile("vert", VERTEX, name=name) for name in ("one", "two")]
        self.assert_refused(self.run_manifest(modules), r"one\.spv", r"two\.spv", "vertex")

    def test_vertex_and_mesh_stages_exclude_each_other(self):
        result = self.attempt(vert=VERTEX, mesh="void main() { SetMeshOutputsEXT(0, 0); }")
        self.assert_refused(result, "mesh")

    def test_tessellation_needs_both_stages(self):
        result = self.attempt(vert=VERTEX, tesc="void main() { gl_TessLevelOuter[ID] = 1; }")
        self.assert_refused(result, "tess")

    def test_compute_module_shares_no_pipeline(self):
        module = harness.glsl("comp", "void main() {}", self.folder / "blur.spv")
        self.assert_refused(self.run_manifest([module, module]), "a second compute stage")


class EntryPoints(LinkTest):
    def link(self, **vertex):
        module = self.compile("vert", THREE_ENTRY_POINTS, name="all")
        return self.run_manifest(
            [{"module": module, "stage": "fragment"}, {"module": module, **vertex}]
        )

    def test_one_module_serves_two_stages(self):
        self.assert_valid(self.link(entry="far"))
        self.assert_has("vert", '"far"', "Cosh")
        self.assert_lacks("vert", '"near"', '"shade"', "Sinh", "Tanh", "OriginUpperLeft")
        self.assert_has("frag", '"shade"', "Tanh")
        self.assert_lacks("frag", "Vertex", "Sinh", "Cosh")

    def test_ambiguous_entry_point_is_an_error(self):
        self.assert_refused(self.link(stage="vertex"), r"all\.spv", "entry")

    def test_unknown_entry_point_is_an_error(self):
        self.assert_refused(self.link(entry="middle"), r"all\.spv", "middle")

    def test_entry_point_of_another_stage_is_an_error(self):
        self.assert_refused(self.link(stage="geometry", entry="far"), r"all\.spv")


class Keep(LinkTest):
    THREE_OUTPUTS = """
        OUT(0) vec4 before; OUT(1) vec4 kept; OUT(2) vec4 after;
        void main() { gl_Position = a; before = DEAD(a); kept = LIVE(a); after = DEAD(a.wzyx); }"""

    def test_by_name(self):
        self.optimize(vert=self.THREE_OUTPUTS, keep={"vert": ["kept"]})
        self.assert_has("vert", "OpDecorate %kept Location 1")

    def test_by_location(self):
        self.optimize(vert=self.THREE_OUTPUTS, frag=FRAGMENT_WITHOUT_INPUTS, keep={"vert": [1]})
        self.assert_has("vert", "OpDecorate %kept Location 1")

    def test_by_member_name(self):
        self.optimize(
            vert="""OUT(0) Data { vec4 kept; } data; OUT(1) vec4 other;
                void main() { gl_Position = a; data.kept = LIVE(a); other = DEAD(a); }""",
            keep={"vert": ["kept"]},
        )
        self.assert_locations(vert=1)

    def test_by_builtin(self):
        self.optimize(
            vert="void main() { gl_Position = DEAD(a); gl_PointSize = LIVE(a.x); }",
            geom="void main() { gl_Position = vec4(1); EmitVertex(); }",
            keep={"vert": ["PointSize"]},
        )
        self.assert_has("vert", "BuiltIn PointSize")

    def test_kept_output_keeps_what_feeds_it_upstream(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[]; OUT(4) vec4 o;
                void main() { gl_Position = gl_in[0].gl_Position; o = i[0]; EmitVertex(); }""",
            keep={"geom": [4]},
        )
        self.assert_locations(vert=1, geom=1)

    def test_name_of_no_output_is_an_error(self):
        result = self.attempt(vert=VERTEX, frag=FRAGMENT, keep={"vert": ["fog"]})
        self.assert_refused(result, r"vert\.spv", "fog")

    def test_location_of_no_output_is_an_error(self):
        result = self.attempt(vert=VERTEX, frag=FRAGMENT, keep={"vert": [19]})
        self.assert_refused(result, r"vert\.spv", r"\b19\b")
