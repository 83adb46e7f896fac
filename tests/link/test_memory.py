"""Outputs that are read back, initializers, transform feedback and side effects."""

from link.support import FRAGMENT, FRAGMENT_WITHOUT_INPUTS, VERTEX, LinkTest

BUFFER = "layout(binding = 0) buffer Buffer { uint counter; vec4 values[]; };"
STORES_TO_BUFFER = r"(?s)(%\w+) = OpAccessChain %_ptr_StorageBuffer.*OpStore \1 "


def with_initializer(assembly, name):
    """Gives the Output variable `name` a null initializer, which GLSL cannot express."""
    declaration = next(line for line in assembly.splitlines() if f"%{name} = OpVariable" in line)
    pointee = declaration.split()[3].replace("_ptr_Output_", "", 1)
    return assembly.replace(declaration, f"%null = OpConstantNull {pointee}\n{declaration} %null")


class ReadBack(LinkTest):
    def test_dead_output_that_feeds_position(self):
        self.optimize(vert="OUT(0) vec4 v; void main() { v = LIVE(a); gl_Position = v; }")
        self.assert_locations(vert=0)

    def test_through_dynamic_access_chains(self):
        self.optimize(
            vert="""OUT(0) vec4 v[2];
                void main() {
                    v[0] = LIVE(a); v[1].y = LIVE(a.y); gl_Position = v[gl_VertexIndex & 1];
                }"""
        )
        self.assert_locations(vert=0)

    def test_in_another_function(self):
        self.optimize(
            vert="""OUT(0) vec4 v;
                void finish() { gl_Position = v; }
                void main() { v = LIVE(a); finish(); }"""
        )
        self.assert_locations(vert=0)

    def test_partly_live_output_serves_both_readers(self):
        self.optimize(
            vert="""OUT(0) vec4 v[3];
                void main() {
                    v[0] = LIVE(a); v[1] = LIVE(a.wzyx); v[2] = DEAD(a); gl_Position = v[1];
                }""",
            frag="IN(0) vec4 v[3]; void main() { color = v[0]; }",
        )
        self.assert_locations_at_most(vert=3)

    def test_accumulating_output_keeps_its_earlier_value(self):
        self.optimize(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; v = LIVE(a); v += LIVE(a.wzyx); }",
            frag=FRAGMENT,
        )
        self.assert_locations(vert=1)

    def test_output_that_feeds_only_dead_outputs_goes(self):
        self.optimize(
            vert="""OUT(0) vec4 v; OUT(1) vec4 w;
                void main() { gl_Position = a; v = DEAD(a); w = v; }""",
            frag=FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_locations(vert=0)

    def test_dead_builtin_that_feeds_a_varying(self):
        self.optimize(
            vert="OUT(0) vec4 v; void main() { gl_Position = LIVE(a); v = gl_Position; }",
            geom="IN(0) vec4 v[]; void main() { gl_Position = v[0]; EmitVertex(); }",
        )
        self.assert_locations(vert=1)

    def test_partly_live_output_is_stored_before_each_emit(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[]; OUT(0) vec4 v[2];
                void main() {
                    v[0] = LIVE(i[0]); v[1] = LIVE(i[0] + 1); gl_Position = v[1]; EmitVertex();
                    v[0] = LIVE(i[0] + 2); gl_Position = i[0]; EmitVertex();
                }""",
            frag="IN(0) vec4 v[2]; void main() { color = v[0]; }",
        )
        self.assert_lacks("geom", r"(?s)OpEmitVertex.*OpEmitVertex.*OpStore")


class Initializers(LinkTest):
    def test_output_initializer_becomes_a_store(self):
        vertex = self.assembly(
            "vert", "OUT(0) vec4 v; void main() { gl_Position = a; if (a.x > 0) v = LIVE(a); }"
        )
        self.optimize(vert=with_initializer(vertex, "v"), frag=FRAGMENT)
        self.assert_lacks("vert", r"OpVariable \S+ Output %")
        self.assert_has("vert", "OpConstantNull|OpConstantComposite")

    def test_initializer_does_not_keep_a_dead_output(self):
        self.optimize(vert=with_initializer(self.assembly("vert", VERTEX), "unused"), frag=FRAGMENT)
        self.assert_locations(vert=1)

    def test_private_initializer_reaches_its_reader(self):
        vertex = self.assembly(
            "vert",
            "float scale; void main() { if (a.x > 0) scale = a.y; gl_Position = a * scale; }",
        )
        declaration = "%scale = OpVariable %_ptr_Private_float Private"
        initialized = f"%initial = OpConstant %float 42\n{declaration} %initial"
        self.optimize(vert=vertex.replace(declaration, initialized))
        self.assert_has("vert", r"Op(Store|Phi|Select) .*%float_42\b")

    def test_function_initializer_runs_at_each_call(self):
        vertex = self.assembly(
            "vert",
            """float add(float x) { float sum; sum += x; return sum; }
            void main() { gl_Position = vec4(add(a.x), add(a.y), 0, 1); }""",
        )
        vertex = vertex.replace(
            "%float = OpTypeFloat 32", "%float = OpTypeFloat 32\n%initial = OpConstant %float 42"
        )
        declaration = "%sum = OpVariable %_ptr_Function_float Function"
        self.optimize(vert=vertex.replace(declaration, f"{declaration} %initial"))
        self.assert_has("vert", r"(?s)(OpFAdd [^\n]*%float_42\b.*){2}|OpFunctionCall")

    def test_tessellation_control_output_keeps_its_initializer(self):
        control = self.assembly(
            "tesc",
            """IN(0) vec4 i[]; OUT(0) vec4 o[];
            void main() { TESSELLATE; if (ID > 0) o[ID] = i[ID]; }""",
        )
        self.optimize(
            vert=VERTEX,
            tesc=with_initializer(control, "o"),
            tese="IN(0) vec4 i[]; void main() { gl_Position = i[0] + i[1] + CORNER; }",
        )
        self.assert_has("tesc", r"%o = OpVariable \S+ Output %")

    def test_mesh_output_keeps_its_initializer(self):
        mesh = self.assembly(
            "mesh",
            """OUT(0) vec4 o[];
            void main() {
                SetMeshOutputsEXT(3, 1);
                gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
                uint i = gl_LocalInvocationIndex;
                gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1, i == 2, 0, 1);
                o[1] = vec4(gl_WorkGroupID.x);
            }""",
        )
        self.optimize(mesh=with_initializer(mesh, "o"), frag=FRAGMENT)
        self.assert_has("mesh", r"%o = OpVariable \S+ Output %")


class TransformFeedback(LinkTest):
    def test_captured_output_stays_in_place(self):
        self.optimize(
            vert="""OUT(0) vec4 other;
                layout(location = 3, xfb_buffer = 1, xfb_offset = 16) out vec4 captured;
                void main() { gl_Position = a; other = DEAD(a); captured = LIVE(a); }""",
            frag=FRAGMENT_WITHOUT_INPUTS,
        )
        self.assert_has("vert", "%captured Location 3", "%captured Offset 16", "XfbBuffer 1")

    def test_captured_block_member_stays(self):
        self.optimize(
            vert="""layout(location = 0, xfb_buffer = 0) out Data {
                    vec4 other; layout(xfb_offset = 0) vec4 captured;
                } data;
                void main() { data.other = a; data.captured = LIVE(a); }"""
        )
        self.assert_has("vert", r"OpMemberDecorate .* Offset 0")

    def test_capture_keeps_what_feeds_it_upstream(self):
        self.optimize(
            vert=VERTEX,
            geom="""IN(0) vec4 i[]; layout(location = 0, stream = 1, xfb_offset = 0) out vec4 o;
                void main() { o = i[0]; EmitStreamVertex(1); }""",
        )
        self.assert_has("geom", "OpEmitStreamVertex", "Stream 1")


class SideEffects(LinkTest):
    def assert_effect_stays(self, declarations, statement, pattern):
        """The statement is the only use of the fragment stage's input `v`."""
        main = f"void main() {{ color = gl_FragCoord; {statement} }}"
        self.optimize(vert=VERTEX, frag=f"{declarations}\nIN(0) vec4 v; {main}")
        self.assert_has("frag", pattern)
        self.assert_locations(vert=1)

    def test_buffer_write(self):
        self.assert_effect_stays(BUFFER, "values[0] = v;", STORES_TO_BUFFER)

    def test_branch_around_a_write(self):
        self.assert_effect_stays(BUFFER, "if (v.x > 2) counter = 1;", "OpBranchConditional")

    def test_write_in_a_function_whose_result_is_unused(self):
        function = "float record(vec4 x) { values[0] = x; return 1; }"
        self.assert_effect_stays(BUFFER + function, "record(v);", STORES_TO_BUFFER)

    def test_atomic_with_an_unused_result(self):
        self.assert_effect_stays(BUFFER, "atomicAdd(counter, uint(v.x));", "OpAtomicIAdd")

    def test_image_write(self):
        image = "layout(binding = 0, rgba8) uniform image2D image;"
        self.assert_effect_stays(image, "imageStore(image, ivec2(0), v);", "OpImageWrite")

    def test_write_through_a_buffer_reference(self):
        pointer = """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Target { vec4 value; };
            layout(push_constant) uniform Push { Target target; };"""
        self.assert_effect_stays(pointer, "target.value = v;", "OpStore .* Aligned")

    def test_volatile_load(self):
        buffer = "layout(binding = 0) volatile buffer Buffer { float values[]; };"
        self.assert_effect_stays(buffer, "float unused = values[int(v.x)];", "Volatile")

    def test_discard(self):
        self.assert_effect_stays("", "if (v.x > 2) discard;", "OpKill")

    def test_demote(self):
        extension = "#extension GL_EXT_demote_to_helper_invocation : require"
        self.assert_effect_stays(extension, "if (v.x > 2) demote;", "OpDemoteToHelperInvocation")

    def test_debug_printf(self):
        extension = "#extension GL_EXT_debug_printf : require"
        self.assert_effect_stays(extension, 'debugPrintfEXT("%f", v.x);', "DebugPrintf")

    def test_loop_that_may_wait_for_another_invocation(self):
        flag = "layout(binding = 0) coherent buffer Flag { float flag; };"
        self.assert_effect_stays(flag, "while (v.x + abs(flag) < 0) {}", "OpLoopMerge")

    def test_effect_behind_a_dead_output_stays(self):
        self.optimize(
            vert=f"""{BUFFER} OUT(0) float v;
                void main() {{ v = DEAD(float(atomicAdd(counter, uint(LIVE(a.x))))); }}"""
        )
        self.assert_has("vert", "OpAtomicIAdd")
        self.assert_locations(vert=0)

    def test_modf_writes_through_its_pointer(self):
        self.optimize(
            vert="OUT(0) vec4 v; void main() { gl_Position = a; modf(LIVE(a), v); }", frag=FRAGMENT
        )
        self.assert_has("vert", "Modf")

    def test_unused_derivative_is_no_effect(self):
        self.optimize(
            vert=VERTEX,
            frag="""IN(0) vec4 used; IN(1) vec4 unused;
                void main() { vec4 slope = dFdx(unused); color = used; }""",
        )
        self.assert_lacks("frag", "OpDPdx")
