"""Miscompiles that only drawing can find, and harmless changes that it must let pass."""

import harness
from verify.support import FRAGMENT, VERTEX, VerifyTest

TESS_EVALUATION = """
    IN(0) vec4 control[]; OUT(0) vec4 v;
    void main() {
        vec3 at = gl_TessCoord;
        gl_Position = at.x * gl_in[0].gl_Position + at.y * gl_in[1].gl_Position
            + at.z * gl_in[2].gl_Position;
        v = at.x * control[0] + at.y * control[1] + at.z * control[2];
    }"""
MESH_TRIANGLE = """
    uint i = gl_LocalInvocationIndex;
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 1 : -1, i == 2 ? 1 : -1, 0.5, 1);
    if (i == 0) gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);"""


class Miscompiles(VerifyTest):
    def assert_caught(self, **stages):
        """The original must pass against itself, so that the change alone is to blame."""
        defaults = {"frag": FRAGMENT} if "mesh" in stages else {"vert": VERTEX, "frag": FRAGMENT}
        manifest = self.build(**{key: value for key, value in (defaults | stages).items() if value})
        self.assert_verdict(manifest, "differs", "seed")
        harness.draw_against_itself(manifest)

    def test_dropped_store(self):
        self.assert_caught(vert="OUT(0) vec4 v; void main() { gl_Position = a; CHANGE(v = a,); }")

    def test_dropped_store_of_zero(self):
        self.assert_caught(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; v.xyz = a.xyz; CHANGE(v.w = 0,); }"
        )

    def test_swapped_locations(self):
        self.assert_caught(
            vert="""
                OUT(CHANGE(0, 1)) vec4 v; OUT(CHANGE(1, 0)) vec4 w;
                void main() { gl_Position = a; v = a; w = a.wzyx; }""",
            frag="IN(0) vec4 v; IN(1) vec4 w; void main() { color = v - w; }",
        )

    def test_moved_position(self):
        self.assert_caught(
            vert="OUT(0) vec4 v; void main() { gl_Position = CHANGE(a, a.yxzw); v = vec4(1); }"
        )

    def test_lost_store_to_an_output_that_is_read_back(self):
        self.assert_caught(
            vert="""
                OUT(0) vec4 v; OUT(1) vec4 unread;
                void main() { gl_Position = a; CHANGE(unread = a * 2,); v = unread + 1; }"""
        )

    def test_transform_feedback(self):
        self.assert_caught(
            vert="""
                OUT(0) vec4 v; layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out vec4 kept;
                void main() { gl_Position = a; v = a; CHANGE(kept = a * 2,); }"""
        )

    def test_tess_control_reads_another_invocation(self):
        self.assert_caught(
            tesc="""
                IN(0) vec4 v[]; OUT(0) vec4 control[]; OUT(1) vec4 scratch[];
                void main() {
                    gl_out[ID].gl_Position = gl_in[ID].gl_Position;
                    gl_TessLevelOuter[ID] = 2;
                    if (ID == 0) gl_TessLevelInner[0] = 2;
                    scratch[ID] = v[ID];
                    barrier();
                    control[ID] = scratch[CHANGE((ID + 1) % 3, ID)];
                }""",
            tese=TESS_EVALUATION,
        )

    def test_tess_control_store_lost(self):
        self.assert_caught(
            tesc="""
                IN(0) vec4 v[]; OUT(0) vec4 control[]; OUT(1) vec4 scratch[];
                void main() {
                    gl_out[ID].gl_Position = gl_in[ID].gl_Position;
                    gl_TessLevelOuter[ID] = 2;
                    if (ID == 0) gl_TessLevelInner[0] = 2;
                    CHANGE(scratch[ID] = v[ID],);
                    barrier();
                    control[ID] = scratch[(ID + 1) % 3];
                }""",
            tese=TESS_EVALUATION,
        )

    def test_geometry_store_lost_after_an_emit(self):
        self.assert_caught(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; gl_PointSize = 1; v = a; }",
            geom="""
                IN(0) vec4 given[]; OUT(0) vec4 v;
                void main() {
                    v = given[0]; gl_Position = gl_in[0].gl_Position; gl_PointSize = 2;
                    EmitVertex();
                    CHANGE(v = given[0],);
                    gl_Position = gl_in[0].gl_Position.yxzw; gl_PointSize = 2;
                    EmitVertex();
                }""",
        )

    def test_clip_distance_in_a_depth_only_pipeline(self):
        self.assert_caught(
            vert="""
                IN(1) float side;
                void main() { gl_Position = a; CHANGE(gl_ClipDistance[0] = side,); }""",
            frag=None,
        )

    def test_frag_depth(self):
        self.assert_caught(
            frag="IN(0) vec4 v; void main() { color = v; CHANGE(gl_FragDepth = fract(v.x),); }"
        )

    def test_stencil_reference(self):
        self.assert_caught(
            frag="""
                #extension GL_ARB_shader_stencil_export : require
                void main() { color = vec4(1); gl_FragStencilRefARB = CHANGE(5, 6); }"""
        )

    def test_discard(self):
        self.assert_caught(
            frag="""
                IN(0) vec4 v;
                void main() { color = v; if (CHANGE(fract(v.x * 4) < 0.5, false)) discard; }"""
        )

    def test_sample_mask(self):
        self.assert_caught(frag="void main() { color = vec4(1); gl_SampleMask[0] = CHANGE(3, 1); }")

    def test_storage_buffer_write(self):
        self.assert_caught(
            frag="""
                layout(binding = 0) buffer Block { uint seen; uint mark; };
                void main() { color = vec4(1); seen = 77; CHANGE(mark = 99,); }"""
        )

    def test_storage_image_write(self):
        self.assert_caught(
            frag="""
                layout(binding = 0, rgba32f) writeonly uniform image2D target;
                void main() {
                    color = vec4(1);
                    imageStore(target, ivec2(1, CHANGE(1, 2)), vec4(7));
                }"""
        )

    def test_flat_for_smooth(self):
        self.assert_caught(frag="CHANGE(smooth, flat) IN(0) vec4 v; void main() { color = v; }")

    def test_lost_perspective(self):
        self.assert_caught(frag="CHANGE(smooth, noperspective) " + FRAGMENT)

    def test_input_no_longer_interpolated_at_the_sample(self):
        self.assert_caught(
            frag="""
                CHANGE(sample,) IN(0) vec4 v;
                void main() { color = v + gl_SampleID; }"""
        )

    def test_multiview(self):
        self.assert_caught(
            vert="""
                #extension GL_EXT_multiview : require
                OUT(0) vec4 v;
                void main() { gl_Position = a; v = a + CHANGE(gl_ViewIndex, 0); }"""
        )

    def test_input_attachment(self):
        self.assert_caught(
            frag="""
                layout(binding = 0, input_attachment_index = 0) uniform subpassInput albedo;
                layout(binding = 1, input_attachment_index = 1) uniform subpassInput normal;
                void main() { color = subpassLoad(albedo) + CHANGE(subpassLoad(normal), 0); }"""
        )

    def test_descriptor_array_index(self):
        self.assert_caught(
            frag="""
                layout(binding = 0) uniform sampler2D maps[4];
                layout(binding = 1) uniform Block { int index; };
                IN(0) vec4 v;
                void main() { color = texture(maps[CHANGE(index, 0)], v.xy); }"""
        )

    def test_push_constant(self):
        self.assert_caught(
            frag="""
                layout(push_constant) uniform Block { vec4 tint; vec4 fog; };
                void main() { color = CHANGE(tint, fog); }"""
        )

    def test_buffer_reference(self):
        self.assert_caught(
            frag="""
                #extension GL_EXT_buffer_reference : require
                layout(buffer_reference) readonly buffer Material { vec4 tint; vec4 fog; };
                layout(push_constant) uniform Block { Material material; };
                void main() { color = CHANGE(material.tint, material.fog); }"""
        )

    def test_mesh_output(self):
        self.assert_caught(
            mesh=f"OUT(0) vec4 v[]; void main() {{ {MESH_TRIANGLE} v[i] = vec4(CHANGE(i, 0)); }}"
        )

    def test_dropped_primitive_indices(self):
        unindexed = MESH_TRIANGLE.replace("if (i == 0)", "CHANGE(if (i == 0)").removesuffix(";")
        mesh = f"OUT(0) vec4 v[]; void main() {{ {unindexed},); v[i] = vec4(i); }}"
        self.assert_caught(mesh=mesh)

    def test_a_mesh_stage_without_indices_draws_nothing(self):
        unindexed = MESH_TRIANGLE.split("if (i == 0)")[0]
        mesh = f"OUT(0) vec4 v[]; void main() {{ {unindexed} v[i] = vec4(i); }}"
        self.assert_verdict(self.build(mesh=mesh, frag=FRAGMENT), "blank", "drew nothing")

    def test_task_payload(self):
        payload = "taskPayloadSharedEXT vec4 tint;"
        self.assert_caught(
            task=payload + "void main() { tint = vec4(CHANGE(2, 3)); EmitMeshTasksEXT(1, 1, 1); }",
            mesh=f"{payload} OUT(0) vec4 v[]; void main() {{ {MESH_TRIANGLE} v[i] = tint; }}",
        )

    def test_open_specialization_constant_folded_to_its_default(self):
        for declaration, folded in (("bool k = false", "false"), ("int k = 2", "2")):
            with self.subTest(declaration):
                self.assert_caught(
                    frag=f"""
                        layout(constant_id = 0) const {declaration}; IN(0) vec4 v;
                        void main() {{ color = v + float(CHANGE(k, {folded})); }}"""
                )


class HarmlessChanges(VerifyTest):
    def assert_same(self, **stages):
        self.assert_verdict(self.build(**{"vert": VERTEX, "frag": FRAGMENT} | stages), "same")

    def test_reassociation(self):
        self.assert_same(
            frag="""
                IN(0) vec4 v;
                void main() { color = CHANGE((v + 0.1) * 3.7, v * 3.7 + 0.37); }"""
        )

    def test_arithmetic_moved_between_stages(self):
        self.assert_same(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; v = CHANGE(a, a * 1.3 + 0.7); }",
            frag="IN(0) vec4 v; void main() { color = CHANGE(v * 1.3 + 0.7, v); }",
        )

    def test_propagated_constant(self):
        self.assert_same(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; v = vec4(0.3); }",
            frag="IN(0) vec4 v; void main() { color = CHANGE(v, vec4(0.3)); }",
        )

    def test_value_given_to_an_unwritten_component(self):
        self.assert_same(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; v.xyz = a.xyz; CHANGE(, v.w = 5); }"
        )

    def test_value_given_to_an_uninitialized_variable(self):
        self.assert_same(
            frag="""
                IN(0) vec4 v;
                void main() { float alpha; CHANGE(, alpha = 5); color = vec4(v.rgb, alpha); }"""
        )

    def test_relocated_varying(self):
        self.assert_same(
            vert="OUT(CHANGE(3, 0)) vec4 v; void main() { gl_Position = a; v = a; }",
            frag="IN(CHANGE(3, 0)) vec4 v; void main() { color = v; }",
        )

    def test_masked_channel(self):
        self.assert_same(
            state={"color_write_masks": ["rgb"]},
            frag="IN(0) vec4 v; void main() { color = vec4(v.rgb, CHANGE(v.a, 0)); }",
        )


class ValidationLayer(VerifyTest):
    def test_its_complaints_are_heard(self):
        """The loader ignores a layer that it cannot find, and then no test would see a fault."""
        manifest = self.build(vert=VERTEX, frag=FRAGMENT)
        self.edit("original", "frag", "OriginUpperLeft", "OriginLowerLeft")
        with self.assertRaisesRegex(AssertionError, "VUID"):
            harness.draw_against_itself(manifest)
