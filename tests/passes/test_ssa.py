"""Variables become values, unless something untracked can reach them."""

import harness
from passes.support import LOCAL, PassTest, main, module

PRIVATE = r"OpVariable \S+ Private"


class Promotion(PassTest):
    def test_stores_on_two_arms_meet_in_a_phi(self):
        body = "vec4 t; [[dont_flatten]] if (v.x < v.y) t = v * 2; else t = v + 1; color = t;"
        source = main(body, "#extension GL_EXT_control_flow_attributes : require")
        self.check(source, loses=[LOCAL], counts={"OpPhi": 1})

    def test_values_that_swap_in_a_loop(self):
        body = """
            float p = v.x, q = v.y, fixed_ = v.z;
            for (float i = 0; i < min(v.w * 4, 5); i++) { float t = p; p = q; q = t; }
            color = vec4(p, q, fixed_, 1);"""
        self.check(main(body), loses=[LOCAL], counts={"OpPhi": 3})

    def test_store_to_one_component(self):
        self.check(main("vec4 t = v; t.y = LIVE(v.x); color = t;"), loses=[LOCAL, "OpAccessChain"])

    def test_private_that_two_inlined_functions_share(self):
        callee = "vec4 tint = vec4(2); void dim(vec4 c) { if (c.x < c.y) tint *= c; }"
        self.check(main("dim(v); color = tint;", callee), loses=[PRIVATE, LOCAL])

    def test_private_that_a_kept_call_writes_stays(self):
        callee = "float t = 0; void advance() { if (t > 2.5) discard; t += 1; }"
        body = "for (color = v; t < 3 + v.x; advance()) color += t;"
        self.check(main(body, callee), counts={PRIVATE: 1})

    def test_pointer_that_escapes_keeps_its_variable(self):
        source = module(
            """OpStore %whole %value
            %fraction = OpExtInst %vec4 %glsl Modf %value %whole
            %integer = OpLoad %vec4 %whole
            %result = OpFSub %vec4 %integer %fraction""",
            variables="%whole = OpVariable %local_vec4 Function",
        )
        self.check(source, counts={LOCAL: 1, "OpLoad": 2})

    def test_variable_pointer_into_a_buffer_becomes_a_phi(self):
        source = module(
            """%first = OpAccessChain %cell %buffer %i0
            OpStore %holder %first
            OpSelectionMerge %merge DontFlatten
            OpBranchConditional %less %then %merge
            %then = OpLabel
            %second = OpAccessChain %cell %buffer %i1
            OpStore %holder %second
            OpBranch %merge
            %merge = OpLabel
            %chosen = OpLoad %cell %holder
            %result = OpLoad %vec4 %chosen""",
            capabilities="OpCapability VariablePointersStorageBuffer",
            notes="""OpDecorate %block Block
                OpMemberDecorate %block 0 Offset 0
                OpMemberDecorate %block 1 Offset 16
                OpDecorate %buffer DescriptorSet 0
                OpDecorate %buffer Binding 0""",
            types="""%block = OpTypeStruct %vec4 %vec4
                %block_pointer = OpTypePointer StorageBuffer %block
                %buffer = OpVariable %block_pointer StorageBuffer
                %cell = OpTypePointer StorageBuffer %vec4
                %local_cell = OpTypePointer Function %cell""",
            variables="%holder = OpVariable %local_cell Function",
        ).replace('"main" %used', '"main" %buffer %used')
        self.check(source, loses=[LOCAL], has=["OpPhi %_ptr_StorageBuffer"])


class Legalization(PassTest):
    """No driver need run the original, so the result is drawn against a legal equivalent."""

    def legalize(self, body, **parts):
        path = harness.assemble(module(body, **parts), self.folder / "illegal.spv")
        self.transform(path)
        self.assert_code(loses=[LOCAL], counts={"OpLoad": 1, "OpStore": 1})
        harness.assemble(module("%result = OpExtInst %vec4 %glsl Cosh %value"), path)
        self.assert_same()

    def test_variable_that_holds_a_pointer_to_an_input(self):
        self.legalize(
            """OpStore %holder %used
            %pointer = OpLoad %input %holder
            %loaded = OpLoad %vec4 %pointer
            %result = OpExtInst %vec4 %glsl Cosh %loaded""",
            types="%local_input = OpTypePointer Function %input",
            variables="%holder = OpVariable %local_input Function",
        )

    def test_store_through_two_levels_of_pointers_to_a_local(self):
        self.legalize(
            """OpStore %cell %value
            OpStore %inner %cell
            OpStore %outer %inner
            %middle = OpLoad %once %outer
            %pointer = OpLoad %local_vec4 %middle
            %old = OpLoad %vec4 %pointer
            %new = OpExtInst %vec4 %glsl Cosh %old
            OpStore %pointer %new
            %result = OpLoad %vec4 %cell""",
            types="""%once = OpTypePointer Function %local_vec4
                %twice = OpTypePointer Function %once""",
            variables="""%cell = OpVariable %local_vec4 Function
                %inner = OpVariable %once Function
                %outer = OpVariable %twice Function""",
        )
