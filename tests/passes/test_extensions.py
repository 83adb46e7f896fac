"""Decoration groups, AMD's instruction sets, tile images, and cooperative matrices and vectors.

lavapipe has few of these extensions, so most of the tests can only read the code.
"""

import re

import harness
from link.support import MACROS, VERTEX, count
from passes.support import PassTest, main, module


def extensions(*names):
    return "".join(f"#extension GL_{name} : require\n" for name in names)


class Groups(PassTest):
    def test_each_target_gets_the_decorations(self):
        notes = """
            OpDecorate %exact NoContraction
            %exact = OpDecorationGroup
            OpGroupDecorate %exact %first %second"""
        body = """
            %first = OpFMul %float %x %f1
            %second = OpFMul %float %y %f1
            %plain = OpFMul %float %second %f1
            %result = OpCompositeConstruct %vec4 %first %second %plain %f1"""
        self.check(
            module(body, notes=notes),
            loses=["OpDecorationGroup"],
            counts={"OpFMul": 2, "NoContraction": 2},
        )

    def test_decoration_from_two_groups_is_written_once(self):
        notes = """
            OpDecorate %again Location 0
            %again = OpDecorationGroup
            OpGroupDecorate %again %color %color"""
        self.transform(module("%result = OpFNegate %vec4 %value", notes=notes))
        self.assert_code(counts={"Location": 2})

    def test_members_get_the_decorations(self):
        notes = """
            OpDecorate %whole Block
            %whole = OpDecorationGroup
            OpGroupDecorate %whole %block
            OpMemberDecorate %block 0 Offset 0
            OpDecorate %later Offset 16
            OpDecorate %later RelaxedPrecision
            %later = OpDecorationGroup
            OpGroupMemberDecorate %later %block 1"""
        types = """
            %block = OpTypeStruct %vec4 %vec4
            %to_block = OpTypePointer PushConstant %block
            %to_member = OpTypePointer PushConstant %vec4
            %push = OpVariable %to_block PushConstant"""
        body = "%at = OpAccessChain %to_member %push %i1 %result = OpLoad %vec4 %at"
        source = module(body, notes=notes, types=types).replace('"main"', '"main" %push')
        self.transform(source)
        self.assert_code(
            has=[rf"OpMemberDecorate \S+ 1 {each}" for each in ("Offset 16", "RelaxedPrecision")]
        )
        self.assert_same()

    def test_expansion_has_a_limit(self):
        notes = f"""
            {'OpDecorate %all UserSemantic "text" ' * 1024}
            %all = OpDecorationGroup
            OpGroupDecorate %all {"%result " * 1024}"""
        source = module("%result = OpFNegate %vec4 %value", notes=notes)
        frag = harness.assemble(source, self.folder / "frag.spv")
        self.assert_refused(self.attempt(vert=VERTEX, frag=frag), "decoration groups", "limit")


class Amd(PassTest):
    def test_trinary_functions_are_pure_and_stay_in_their_stage(self):
        frag = main(
            """color.x = mid3(v.x, v.y, v.z) + mid3(v.x, v.y, v.z);
            color.y = min3(LIVE(v), vec4(v.x, DEAD(v.w), 0, 0), v.wzyx).x;
            max3(v, v, v);""",
            extensions("AMD_shader_trinary_minmax"),
        )
        self.transform(frag, "--move-code")
        self.assert_code(loses=["FMax3AMD"], counts={"FMid3AMD": 1, "FMin3AMD": 1})
        self.assert_lacks("vert", "AMD")

    def test_clock_is_read_each_time(self):
        frag = main(
            """uint64_t start = timeAMD();
            color.x = cubeFaceIndexAMD(v.xyz) + cubeFaceIndexAMD(v.xyz);
            color.y = float(timeAMD() - start);""",
            extensions("AMD_gcn_shader", "ARB_gpu_shader_int64"),
        )
        self.transform(frag)
        self.assert_code(counts={"TimeAMD": 2, "CubeFaceIndexAMD": 1})

    def test_swizzle_stays_under_its_branch(self):
        swizzle = "swizzleInvocationsAMD(v.x, uvec4(1, 0, 3, 2))"
        frag = main(
            f"""float x = {swizzle}, y = 0;
            if (v.y > 0) y = {swizzle};
            addInvocationsNonUniformAMD(DEAD(v.z));
            color = vec4(x, y, 0, 1);""",
            extensions("AMD_shader_ballot"),
        )
        self.transform(frag)
        self.assert_code(has=["OpPhi"], counts={"SwizzleInvocationsAMD": 2})

    def test_varying_read_at_a_vertex_is_neither_propagated_nor_merged(self):
        vert = """
            OUT(0) vec4 v; OUT(1) vec4 same; OUT(2) float one; OUT(3) vec4 unused;
            void main() { gl_Position = a; v = same = LIVE(a); one = 1; unused = DEAD(a); }"""
        frag = main(
            "color = v + interpolateAtVertexAMD(same, 1) * interpolateAtVertexAMD(one, 2);",
            extensions("AMD_shader_explicit_vertex_parameter")
            + "IN(1) __explicitInterpAMD vec4 same; IN(2) __explicitInterpAMD float one;",
        )
        self.optimize_without_drawing(vert=vert, frag=frag)
        self.assert_locations(vert=3)
        self.assert_code(counts={"InterpolateAtVertexAMD": 2, "ExplicitInterpAMD": 2})

    def test_interpolation_of_a_loaded_value_reads_the_input(self):
        name = '"SPV_AMD_shader_explicit_vertex_parameter"'
        source = module(
            "%result = OpExtInst %vec4 %amd InterpolateAtVertexAMD %value %i1",
            capabilities=f"OpExtension {name} %amd = OpExtInstImport {name}",
            notes="OpDecorate %used ExplicitInterpAMD",
        )
        self.transform(source)
        self.assert_code(has=["InterpolateAtVertexAMD"], loses=["OpLoad"])


class TileImages(PassTest):
    def test_reads_keep_their_places(self):
        frag = main(
            """vec4 before = colorAttachmentReadEXT(below);
            color = v;
            stencilAttachmentReadEXT();
            if (v.x > 0) before += colorAttachmentReadEXT(below);
            color += before;""",
            extensions("EXT_shader_tile_image")
            + """layout(non_coherent_color_attachment_readEXT) in;
            layout(location = 1) tileImageEXT highp attachmentEXT below;""",
        )
        self.transform(frag)
        read = "OpColorAttachmentReadEXT"
        self.assert_code(
            loses=["OpStencilAttachmentReadEXT"],
            has=[rf"(?s){read}.*OpBranchConditional.*OpLoad \S+ %below.*{read}"],
        )


class PureOperations(PassTest):
    def check_merges(self, capability, extension, operation):
        body = f"""
            %first = {operation}
            %second = {operation}
            %result = OpFAdd %vec4 %first %second"""
        declared = f'OpCapability {capability} OpExtension "{extension}"'
        self.transform(module(body, capabilities=declared))
        self.assert_code(counts={operation.split()[0]: 1})

    def test_fused_multiply_add(self):
        self.check_merges("FMAKHR", "SPV_KHR_fma", "OpFmaKHR %vec4 %value %value %value")

    def test_replicated_composite(self):
        self.check_merges(
            "ReplicatedCompositesEXT",
            "SPV_EXT_replicated_composites",
            "OpCompositeConstructReplicateEXT %vec4 %x",
        )
        self.assert_same()


MATRICES = (
    extensions("KHR_cooperative_matrix", "KHR_memory_scope_semantics")
    + """
    #pragma use_vulkan_memory_model
    #define MATRIX(rows) coopmat<float, gl_ScopeSubgroup, rows, 8, gl_MatrixUseAccumulator>
    #define STORE(m) coopMatStore(m, stored, 0, 8, gl_CooperativeMatrixLayoutRowMajor)
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { float data[64], stored[64]; };
"""
)


class Cooperative(PassTest):
    def transform_compute(self, body, declarations="", **settings):
        source = f"{MACROS}{MATRICES}{declarations} void main() {{ {body} }}"
        path = harness.glsl("comp", source, self.folder / "comp.spv", "--target-env", "vulkan1.3")
        self.inputs = {"comp": path}
        self.assert_valid(self.run_manifest([{"module": path, **settings}]))
        return self.text("comp")

    def assert_computes_the_same(self):
        """lavapipe offers matrices only with subgroups of eight."""
        self.assert_same(LP_NATIVE_VECTOR_WIDTH="256")

    def test_vector_is_not_taken_apart(self):
        frag = main(
            """coopvecNV<float, 6> w = coopvecNV<float, 6>(v.x), unused = w + w;
            w[int(v.y)] = LIVE(v.z);
            w[0] = 1;
            color = vec4(max(w * w, w)[5]);""",
            extensions("NV_cooperative_vector"),
        )
        self.transform(frag)
        self.assert_code(loses=["OpFAdd"], counts={"OpFMul": 1, "FMax": 1})

    def test_matrix_arithmetic_is_not_folded_merged_or_hoisted(self):
        self.transform_compute(
            """MATRIX(8) m = MATRIX(8)(data[0]), sum = m + m, unused = m - m;
            if (data[1] > 0) sum = sum / (m + m);
            STORE(sum * 1.0);"""
        )
        self.assert_code(
            "comp",
            loses=["OpFSub"],
            has=["OpMatrixTimesScalar", "(?s)OpBranchConditional.*OpFAdd"],
            counts={"OpFAdd": 2},
        )
        self.assert_computes_the_same()

    def test_store_to_a_component_reaches_the_matrix(self):
        text = self.transform_compute(
            """MATRIX(8) m[2];
            m[1] = MATRIX(8)(0);
            for (int i = 0; i < m[1].length(); i++) m[1][i] = LIVE(data[i]);
            STORE(m[1]);"""
        )
        self.assert_code("comp")
        stored = re.search(r"OpCooperativeMatrixStoreKHR \S+ (\S+)", text)[1]
        self.assertRegex(text, rf"(?s)OpLoopMerge.*{stored} = OpLoad")
        self.assert_computes_the_same()

    def test_load_reaches_past_its_pointer(self):
        self.transform_compute(
            """uint id = gl_LocalInvocationIndex;
            tile[id] = LIVE(data[id]);
            barrier();
            MATRIX(8) m;
            coopMatLoad(m, tile, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
            STORE(m);""",
            "shared float tile[64];",
        )
        self.assert_code("comp")
        self.assert_computes_the_same()

    def test_store_reaches_past_its_pointer(self):
        self.transform_compute(
            "float before = stored[9]; STORE(MATRIX(8)(1)); data[0] = before * stored[9];"
        )
        self.assert_code("comp", has=["(?s)OpCooperativeMatrixStoreKHR.*OpLoad %float"])

    def test_function_that_is_an_operand_stays(self):
        text = self.transform_compute(
            """scale = LIVE(data[0]);
            MATRIX(8) m = MATRIX(8)(scaled(0, 0, data[1]));
            coopMatPerElementNV(m, m, scaled);
            STORE(m);""",
            extensions("NV_cooperative_matrix2")
            + """float scale;
            float scaled(const in uint row, const in uint column, const in float x) {
                return x * scale;
            }""",
        )
        self.assert_code("comp", loses=["OpFunctionCall"], has=["OpStore %scale"])
        self.assertEqual(count("OpFunction", text), 2)

    def test_types_that_baking_makes_equal_are_merged(self):
        text = self.transform_compute(
            "STORE(MATRIX(some)(1)); STORE(MATRIX(more)(2));",
            """layout(constant_id = 0) const int some = 4;
            layout(constant_id = 1) const int more = 16;""",
            specialize={"some": 8, "more": 8},
        )
        self.assertEqual(count("OpTypeCooperativeMatrixKHR", text), 1)
