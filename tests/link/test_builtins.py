"""Builtins: ordinary varyings between stages, and roots where fixed function reads them."""

from link.support import FRAGMENT, FRAGMENT_WITHOUT_INPUTS, VERTEX, LinkTest

PASS_POSITION = "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }"

# Builtins as variables of their own, as DXC and Slang declare them.
SEPARATE_BUILTINS = """
    OpCapability Shader
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %a %position %size
    OpDecorate %a Location 0
    OpDecorate %position BuiltIn Position
    OpDecorate %size BuiltIn PointSize
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %in_vec4 = OpTypePointer Input %vec4
    %out_vec4 = OpTypePointer Output %vec4
    %out_float = OpTypePointer Output %float
    %a = OpVariable %in_vec4 Input
    %position = OpVariable %out_vec4 Output
    %size = OpVariable %out_float Output
    %main = OpFunction %void None %function
    %entry = OpLabel
    %value = OpLoad %vec4 %a
    %live = OpExtInst %vec4 %glsl Cosh %value
    OpStore %position %live
    %x = OpCompositeExtract %float %value 0
    %marked = OpExtInst %float %glsl Sinh %x
    OpStore %size %marked
    OpReturn
    OpFunctionEnd"""


class BetweenStages(LinkTest):
    def test_unread_members_go(self):
        self.optimize(
            vert="""void main() {
                    gl_Position = LIVE(a); gl_PointSize = DEAD(a.x);
                    gl_ClipDistance[0] = DEAD(a.y); gl_CullDistance[0] = DEAD(a.z);
                }""",
            geom=PASS_POSITION,
        )
        self.assert_has("vert", "BuiltIn Position")

    def test_unread_position_goes(self):
        self.optimize(
            vert="void main() { gl_Position = DEAD(a); gl_PointSize = LIVE(a.x); }",
            geom="void main() { gl_Position = vec4(gl_in[0].gl_PointSize); EmitVertex(); }",
        )
        self.assert_has("vert", "BuiltIn PointSize")

    def test_unread_variable_goes(self):
        geom = "in gl_PerVertex { vec4 gl_Position; } gl_in[];\n" + PASS_POSITION
        self.optimize(vert=SEPARATE_BUILTINS, geom=geom)
        self.assert_lacks("vert", "PointSize")

    def test_variable_stays_declared_while_the_next_stage_declares_it(self):
        self.optimize(vert=SEPARATE_BUILTINS, geom=PASS_POSITION)
        self.assert_has("vert", "BuiltIn PointSize")

    def test_variable_feeds_a_block_member(self):
        self.optimize(
            vert=SEPARATE_BUILTINS.replace("Sinh", "Cosh"),
            geom="""void main() {
                    gl_Position = gl_in[0].gl_Position * gl_in[0].gl_PointSize; EmitVertex();
                }""",
        )
        self.assert_has("vert", "BuiltIn PointSize")

    def test_deadness_carries_through_tessellation(self):
        self.optimize(
            vert="void main() { gl_Position = LIVE(a); gl_PointSize = DEAD(a.x); }",
            tesc="""void main() {
                    TESSELLATE;
                    gl_out[ID].gl_Position = gl_in[ID].gl_Position;
                    gl_out[ID].gl_PointSize = DEAD(gl_in[ID].gl_PointSize);
                }""",
            tese="void main() { gl_Position = gl_in[1].gl_Position + CORNER; }",
        )
        self.assert_has("tesc", "BuiltIn Position")

    def test_layer_before_the_last_stage_goes_with_its_declaration(self):
        self.optimize(
            vert="""#extension GL_ARB_shader_viewport_layer_array : require
                void main() { gl_Position = a; gl_Layer = int(DEAD(a.x)); }""",
            geom=PASS_POSITION,
        )
        self.assert_lacks("vert", "BuiltIn Layer")


class LastStage(LinkTest):
    def test_rasterizer_reads_every_written_builtin(self):
        self.optimize(
            vert="""#extension GL_ARB_shader_viewport_layer_array : require
                void main() {
                    gl_Position = LIVE(a); gl_PointSize = LIVE(a.x);
                    gl_ClipDistance[0] = LIVE(a.y); gl_CullDistance[0] = LIVE(a.z);
                    gl_Layer = int(LIVE(a.w)); gl_ViewportIndex = int(LIVE(a.w + 1));
                }""",
            frag=FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_has("vert", "BuiltIn Layer", "BuiltIn ViewportIndex")

    def test_rasterizer_reads_the_shading_rate(self):
        """Not drawn: spvlto-verify has no variable shading rates."""
        self.optimize_without_drawing(
            vert="""#extension GL_EXT_fragment_shading_rate : require
                void main() { gl_Position = a; gl_PrimitiveShadingRateEXT = int(LIVE(a.x)); }""",
            frag=FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_has("vert", "BuiltIn PrimitiveShadingRateKHR")

    def test_clip_distance_stays_in_a_depth_only_pipeline(self):
        self.optimize(vert="void main() { gl_Position = a; gl_ClipDistance[0] = LIVE(a.x); }")
        self.assert_has("vert", "BuiltIn ClipDistance")

    def test_primitive_id_stays_while_the_fragment_stage_reads_it(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[];
                void main() {
                    gl_Position = i[0]; gl_PrimitiveID = int(LIVE(i[0].x)); EmitVertex();
                }""",
            frag="void main() { color = vec4(gl_PrimitiveID); }",
        )
        self.assert_has("geom", "BuiltIn PrimitiveId")

    def test_primitive_id_goes_otherwise(self):
        self.optimize(
            vert="void main() { gl_Position = a; }",
            geom="""void main() {
                    gl_Position = gl_in[0].gl_Position;
                    gl_PrimitiveID = int(DEAD(gl_PrimitiveIDIn));
                    EmitVertex();
                }""",
            frag=FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_lacks("geom", "BuiltIn PrimitiveId")


class Fragment(LinkTest):
    def test_depth_and_coverage_outputs_stay(self):
        self.optimize(
            vert=VERTEX,
            frag="""IN(0) vec4 v;
                void main() { gl_FragDepth = LIVE(v.x); gl_SampleMask[0] = int(LIVE(v.y)); }""",
        )
        self.assert_has("frag", "BuiltIn FragDepth", "DepthReplacing", "BuiltIn SampleMask")

    def test_builtins_whose_presence_matters_stay_unread(self):
        self.optimize(
            vert=VERTEX,
            frag="""IN(0) vec4 v;
                void main() {
                    float unused = DEAD(gl_SampleID + gl_SamplePosition.x + gl_SampleMaskIn[0]);
                    color = v;
                }""",
        )
        self.assert_has("frag", "BuiltIn SampleId", "BuiltIn SamplePosition", "BuiltIn SampleMask")

    def test_unread_sample_input_still_forces_sample_shading(self):
        self.optimize(
            vert="""OUT(0) vec4 used; OUT(1) sample vec4 rate;
                void main() { gl_Position = a; used = a; rate = a * a; }""",
            frag="""IN(0) vec4 used; IN(1) sample vec4 rate;
                void main() { vec4 unused = DEAD(rate); color = used; }""",
        )
        self.assert_has("frag", r"OpDecorate %rate Sample\b", r"OpEntryPoint .*%rate\b")

    def test_early_fragment_tests_stay(self):
        self.optimize(vert=VERTEX, frag="layout(early_fragment_tests) in;" + FRAGMENT)
        self.assert_has("frag", "EarlyFragmentTests")
