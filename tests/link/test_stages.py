"""Liveness through tessellation, geometry, task and mesh stages."""

from link.support import FRAGMENT, MESH_EXTENSION, VERTEX, LinkTest

TESS_CONTROL = """
    IN(0) vec4 i0[]; IN(1) vec4 i1[]; OUT(0) vec4 o0[]; OUT(1) vec4 o1[];
    void main() { o0[ID] = LIVE(i0[ID]); o1[ID] = DEAD(i1[ID]); TESSELLATE; }"""
TESS_EVALUATION = """
    IN(0) vec4 i0[]; IN(1) vec4 i1[]; OUT(0) vec4 o0; OUT(1) vec4 o1;
    void main() { gl_Position = CORNER; o0 = LIVE(i0[1] / 4); o1 = DEAD(i1[2]); }"""
GEOMETRY = """
    IN(0) vec4 i0[]; IN(1) vec4 i1[]; OUT(0) vec4 o0; OUT(1) vec4 o1;
    void main() {
        gl_Position = gl_in[0].gl_Position; o0 = LIVE(i0[0] / 4); o1 = DEAD(i1[0]); EmitVertex();
    }"""
MESH_START = """
    uint i = gl_LocalInvocationIndex;
    vec4 x = vec4(i);
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1, i == 2, 0, 1);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);"""


class Chain(LinkTest):
    def test_deadness_carries_through_five_stages(self):
        self.optimize(
            vert=VERTEX, tesc=TESS_CONTROL, tese=TESS_EVALUATION, geom=GEOMETRY, frag=FRAGMENT
        )
        self.assert_locations(vert=1, tesc=1, tese=1, geom=1)

    def test_stages_come_in_any_order(self):
        self.optimize(
            geom=GEOMETRY, frag=FRAGMENT, tese=TESS_EVALUATION, vert=VERTEX, tesc=TESS_CONTROL
        )
        self.assert_locations(vert=1, tesc=1, tese=1, geom=1)

    def test_input_that_feeds_only_dead_code_is_dead(self):
        self.optimize(
            vert=VERTEX,
            frag="""IN(0) vec4 used; IN(1) vec4 unused;
                void main() { vec4 local = DEAD(unused); color = used; }""",
        )
        self.assert_locations(vert=1)

    def test_input_that_decides_a_live_branch_is_live(self):
        self.optimize(
            vert=VERTEX,
            frag="IN(0) vec4 v; void main() { color = vec4(0); if (v.x > 2) color = vec4(1); }",
        )
        self.assert_locations(vert=1)

    def test_depth_only_pipeline_keeps_no_user_output(self):
        self.optimize(vert="OUT(0) vec4 v; void main() { gl_Position = LIVE(a); v = DEAD(a); }")
        self.assert_locations(vert=0)

    def test_fragment_outputs_all_stay(self):
        self.optimize(
            vert=VERTEX,
            frag="""IN(0) vec4 v; layout(location = 0, index = 1) out vec4 factor;
                void main() { color = LIVE(v); factor = LIVE(v.wzyx); }""",
        )
        self.assert_has("frag", "Index 1")


class Tessellation(LinkTest):
    def test_patch_variables(self):
        self.optimize(
            vert=VERTEX,
            tesc="""IN(0) vec4 i0[]; IN(1) vec4 i1[];
                OUT(0) patch vec4 p[2]; OUT(2) patch vec4 q; OUT(3) vec4 v[];
                void main() {
                    TESSELLATE;
                    p[0] = DEAD(i1[0]); p[1] = LIVE(i0[1]); q = DEAD(i1[1]); v[ID] = DEAD(i1[ID]);
                }""",
            tese="""IN(0) patch vec4 p[2]; IN(2) patch vec4 q; OUT(0) vec4 o;
                void main() { gl_Position = CORNER; o = p[1]; }""",
            frag=FRAGMENT,
        )
        self.assert_locations(vert=1)
        self.assert_locations_at_most(tesc=2)
        self.assert_has("tese", "Patch")

    def test_patch_block_and_per_vertex_block(self):
        self.optimize(
            vert=VERTEX,
            tesc="""IN(0) vec4 i[];
                OUT(0) patch Patch { vec4 p, q; } whole; OUT(2) Vertex { vec4 p, q; } each[];
                void main() {
                    TESSELLATE;
                    whole.p = DEAD(i[0]); whole.q = LIVE(i[1]);
                    each[ID].p = LIVE(i[ID]); each[ID].q = DEAD(i[2]);
                }""",
            tese="""IN(0) patch Patch { vec4 p, q; } whole; IN(2) Vertex { vec4 p, q; } each[];
                OUT(0) vec4 o;
                void main() { gl_Position = CORNER; o = whole.q + each[2].p; }""",
            frag=FRAGMENT,
        )
        self.assert_locations_at_most(tesc=4)

    def test_vertex_index_selects_no_location(self):
        self.optimize(
            vert="OUT(0) vec4 v[2]; void main() { v[0] = DEAD(a); v[1] = LIVE(a); }",
            tesc="""IN(0) vec4 v[][2]; OUT(0) vec4 o[];
                void main() { TESSELLATE; o[ID] = v[ID][1]; }""",
            tese="IN(0) vec4 i[]; void main() { gl_Position = i[2] + CORNER; }",
        )
        self.assert_locations(tesc=1)

    def test_levels_feed_the_tessellator(self):
        self.optimize(
            vert=VERTEX,
            tesc="""IN(0) vec4 i[];
                void main() {
                    gl_TessLevelOuter[ID] = LIVE(i[ID].x); gl_TessLevelInner[0] = LIVE(i[0].y);
                }""",
            tese="void main() { gl_Position = gl_TessCoord.xyzz; }",
        )
        self.assert_has("tesc", "TessLevelOuter", "TessLevelInner")

    def test_output_read_by_another_invocation_stays_an_output(self):
        self.optimize(
            vert=VERTEX,
            tesc="""IN(0) vec4 i[]; OUT(0) vec4 o[]; OUT(1) vec4 scratch[];
                void main() {
                    TESSELLATE;
                    scratch[ID] = LIVE(i[ID]); barrier(); o[ID] = scratch[(ID + 1) % 3];
                }""",
            tese="IN(0) vec4 i[]; void main() { gl_Position = i[0] + CORNER; }",
        )
        self.assert_has("tesc", r"%scratch = OpVariable \S+ Output", "OpControlBarrier")

    def test_output_read_only_by_dead_code_goes(self):
        self.optimize(
            vert=VERTEX,
            tesc="""IN(0) vec4 i[]; OUT(0) vec4 o[]; OUT(1) vec4 scratch[]; OUT(2) vec4 copy[];
                void main() {
                    TESSELLATE;
                    o[ID] = i[ID]; scratch[ID] = DEAD(i[ID]); barrier(); copy[ID] = scratch[0];
                }""",
            tese="IN(0) vec4 i[]; void main() { gl_Position = i[0] + CORNER; }",
        )
        self.assert_locations(tesc=1)


class Geometry(LinkTest):
    def test_store_repeated_after_an_emit_stays(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[]; OUT(0) vec4 o;
                void main() {
                    vec4 x = i[0];
                    gl_Position = x; o = x; EmitVertex();
                    gl_Position = x.yxzw; o = x; EmitVertex();
                }""",
            frag=FRAGMENT,
        )
        self.assert_has("geom", r"(?s)(OpStore %o .*OpEmitVertex.*){2}")

    def test_input_that_decides_an_emit_is_live(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[];
                void main() {
                    gl_Position = gl_in[0].gl_Position;
                    if (i[0].x > 1.1) EmitVertex();
                    EndPrimitive();
                }""",
        )
        self.assert_has("geom", "OpEmitVertex", "OpEndPrimitive")


class Mesh(LinkTest):
    def test_per_vertex_and_per_primitive_outputs(self):
        self.optimize(
            mesh=f"""OUT(0) vec4 v0[]; OUT(1) vec4 v1[];
                OUT(2) perprimitiveEXT vec4 p0[]; OUT(3) perprimitiveEXT vec4 p1[];
                void main() {{ {MESH_START}
                    v0[i] = DEAD(x); v1[i] = LIVE(x); p0[0] = LIVE(x + 1); p1[0] = DEAD(x + 1);
                }}""",
            frag=f"""{MESH_EXTENSION} IN(1) vec4 v1; IN(2) perprimitiveEXT vec4 p0;
                void main() {{ color = v1 + p0; }}""",
        )
        self.assert_locations(mesh=2)
        self.assert_has("mesh", "OpSetMeshOutputsEXT", "PrimitiveTriangleIndicesEXT")

    def test_builtins_feed_the_rasterizer(self):
        self.optimize(
            mesh=f"""void main() {{ {MESH_START}
                    gl_MeshVerticesEXT[i].gl_Position.z = LIVE(x.x) / 8;
                    gl_MeshPrimitivesEXT[0].gl_Layer = int(LIVE(gl_WorkGroupID.x + 1.0));
                }}"""
        )
        self.assert_has("mesh", "BuiltIn Layer")

    def test_culling_feeds_the_rasterizer(self):
        """Not drawn: whether lavapipe culls by a computed value depends on its allocator."""
        self.optimize_without_drawing(
            mesh=f"""void main() {{ {MESH_START}
                    gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT =
                        LIVE(float(gl_WorkGroupID.x)) > 1.5;
                }}"""
        )
        self.assert_has("mesh", "BuiltIn CullPrimitiveEXT")

    def test_task_payload_stays(self):
        payload = "taskPayloadSharedEXT vec4 payload;"
        self.optimize(
            task=f"""{payload}
                void main() {{
                    payload = LIVE(vec4(gl_WorkGroupID.x)); EmitMeshTasksEXT(1, 1, 1);
                }}""",
            mesh=f"{payload} OUT(0) vec4 v[]; void main() {{ {MESH_START} v[i] = payload; }}",
            frag=FRAGMENT,
        )
        self.assert_has("task", "OpEmitMeshTasksEXT", "TaskPayloadWorkgroupEXT")
        self.assert_has("mesh", "TaskPayloadWorkgroupEXT")
