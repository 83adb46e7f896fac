"""Calls go, whatever way the callee ends, and what the callee promised still holds."""

import re

from passes.support import LOCAL, PassTest, main, module

CALL = "OpFunctionCall"


class Inlining(PassTest):
    def test_nested_calls_see_their_constant_arguments(self):
        callees = """
            vec4 pick(vec4 c, bool first) { if (first) return LIVE(c); return DEAD(c); }
            vec4 outer(vec4 c) { return pick(c, true); }"""
        self.check(main("color = outer(v);", callees), loses=[CALL, LOCAL], counts={"OpLabel": 1})

    def test_early_return_skips_the_rest(self):
        callee = "void f(vec4 c) { color = c; if (c.x < c.y) return; color += LIVE(c); }"
        self.check(main("f(v); color.w += 1;", callee), loses=[CALL, LOCAL], counts={"OpReturn": 1})

    def test_return_leaves_two_loops(self):
        callee = """
            float f(vec4 c) {
                for (float i = 0; i < 3 + c.w; i++) {
                    for (float j = 0; j < 3 + c.z; j++)
                        if (i * c.x + j * c.y > 1) return i * 8 + j;
                    c.x += 0.125;
                }
                return -1;
            }"""
        source = main("color = vec4(f(clamp(v, -1, 1)));", callee)
        self.check(source, loses=[CALL, LOCAL], counts={"OpLoopMerge": 2})

    def test_return_in_a_switch_is_not_taken_for_its_break(self):
        callee = """
            vec4 f(vec4 c) {
                switch (int(abs(c.x) * 9) & 3) {
                case 0: return c * 2;
                case 1: c.y += 1;
                case 2: if (c.z < c.w) return c * 3; break;
                }
                return LIVE(c);
            }"""
        self.check(main("color = f(v);", callee), loses=[CALL, LOCAL], has=["OpSwitch"])

    def test_guard_clauses_become_nested_ifs(self):
        callee = """
            vec4 f(vec4 c) {
                if (c.x > c.y) return c;
                c = LIVE(c);
                if (c.z > c.w) { color = LIVE(c * 0.5); return c * 3; }
                if (c.y > c.z) return LIVE(c * 0.25);
                return LIVE(c * 0.125);
            }"""
        self.check(main("color = v; vec4 r = f(v); color += r;", callee), lacks=[CALL, "OpSwitch"])

    def test_guard_clause_before_a_deeper_return_needs_no_switch(self):
        callee = """
            vec4 f(vec4 c) {
                if (c.x > c.y) return LIVE(c);
                if (c.z > c.w) {
                    if (c.y > c.z) return LIVE(c * 0.5);
                    c = LIVE(c * 0.25);
                }
                if (c.x > c.w) return c;
                return LIVE(c * 0.125);
            }"""
        self.check(main("color = f(v);", callee), loses=[CALL], lacks=["OpSwitch"])

    def test_pointer_parameters_become_values(self):
        callee = "void f(inout vec4 c, out float t, out float u) { t = c.x; u = DEAD(t); c *= 2; }"
        body = "vec4 c = v; float t, u; f(c, t, u); color = c + t;"
        self.check(main(body, callee), loses=[CALL, LOCAL])

    def test_one_pointer_passed_twice_aliases(self):
        source = module(
            """OpStore %cell %value
            %result = OpFunctionCall %vec4 %f %cell %cell""",
            notes="OpDecorate %p Aliased OpDecorate %q Aliased",
            types="%signature = OpTypeFunction %vec4 %local_vec4 %local_vec4",
            variables="%cell = OpVariable %local_vec4 Function",
            functions="""
                %f = OpFunction %vec4 None %signature
                %p = OpFunctionParameter %local_vec4
                %q = OpFunctionParameter %local_vec4
                %start = OpLabel
                %old = OpLoad %vec4 %q
                %new = OpExtInst %vec4 %glsl Cosh %old
                OpStore %p %new
                %seen = OpLoad %vec4 %q
                OpReturnValue %seen
                OpFunctionEnd""",
        )
        self.check(source, loses=[CALL, LOCAL])

    def test_callee_that_discards(self):
        callee = "vec4 f(vec4 c) { if (c.x < c.y) discard; return LIVE(c); }"
        self.check(main("color = f(v);", callee), loses=[CALL], counts={"OpKill": 1})

    def test_discard_is_not_inlined_into_a_continue_construct(self):
        callee = "void f(inout float t) { if (t > 2.5) discard; t += 1; }"
        body = "color = v; for (float t = 0; t < 3 + v.x; f(t)) color += t;"
        self.check(main(body, callee), counts={CALL: 1, "OpKill": 1})

    def test_initializer_runs_at_each_call(self):
        source = module(
            """%bound = OpExtInst %float %glsl FClamp %x %f2 %f9
            OpBranch %loop
            %loop = OpLabel
            %i = OpPhi %float %f0 %entry %next %loop
            %sum = OpFunctionCall %float %f %y
            %next = OpFAdd %float %i %f1
            %again = OpFOrdLessThan %bool %next %bound
            OpLoopMerge %merge %loop None
            OpBranchConditional %again %loop %merge
            %merge = OpLabel
            %result = OpCompositeConstruct %vec4 %sum %next %x %y""",
            types="%signature = OpTypeFunction %float %float %f9 = OpConstant %float 9",
            functions="""
                %f = OpFunction %float None %signature
                %step = OpFunctionParameter %float
                %start = OpLabel
                %total = OpVariable %local_float Function %f2
                %old = OpLoad %float %total
                %new = OpFAdd %float %old %step
                OpStore %total %new
                OpReturnValue %new
                OpFunctionEnd""",
        )
        self.check(
            source, loses=[CALL, LOCAL], has=["OpFAdd %float %float_2 "], counts={"OpPhi": 1}
        )

    def test_non_uniform_stays_on_the_pointer_that_is_loaded(self):
        callee = """
            #extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) buffer Cell { vec4 c; } cells[2];
            vec4 f(int i) { return cells[nonuniformEXT(i)].c; }"""
        text = self.transform(main("color = f(int(v.x < v.y)) + f(int(v.z < 0));", callee))
        pointers = re.findall(r"(\S+) = OpAccessChain %_ptr_StorageBuffer", text)
        self.assertEqual(len(pointers), 2)
        self.assert_code(loses=[CALL], has=[f"OpDecorate {each} NonUniform" for each in pointers])
        self.assert_same()

    def test_non_uniform_stays_on_the_sampled_image(self):
        """Not drawn: lavapipe crashes on the original."""
        callee = """
            #extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) uniform sampler2D maps[2];
            vec4 f(int i, vec2 at) { return texture(maps[nonuniformEXT(i)], at); }"""
        text = self.transform(
            main("color = f(int(v.x < v.y), v.zw) + f(int(v.z < 0), v.xy);", callee)
        )
        images = re.findall(r"OpImageSampleImplicitLod \S+ (\S+)", text)
        self.assertEqual(len(images), 2)
        self.assert_code(loses=[CALL], has=[f"OpDecorate {each} NonUniform" for each in images])

    def test_precision_stays_on_each_copy_and_spreads_no_further(self):
        callee = """
            mediump vec4 low(mediump vec4 c) { return c * c; }
            vec4 exact(vec4 c) { precise vec4 r = c - c.yzwx; return r; }"""
        body = "vec4 p = low(v), q = low(v.wzyx); color = exact(p) + exact(q);"
        text = self.transform(main(body, callee))
        self.assert_code(loses=[CALL], counts={"OpFMul": 2, "OpFSub": 2, "OpFAdd": 1})
        for result, op in re.findall(r"(\S+) = OpF(Mul|Sub|Add) ", text):
            self.assertEqual(f"OpDecorate {result} RelaxedPrecision" in text, op == "Mul", text)
            self.assertEqual(f"OpDecorate {result} NoContraction" in text, op == "Sub", text)
        self.assert_same()

    def test_aliasing_decoration_stays_on_a_local_of_the_callee(self):
        callee = """
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Cell { vec4 c; };
            layout(push_constant) uniform Cells { Cell first, second; };
            vec4 f(int i) { Cell both[2]; both[0] = first; both[1] = second; return both[i].c; }"""
        self.check(
            main("color = f(int(v.x < v.y));", callee),
            loses=[CALL],
            has=[r"(?s)OpDecorate (\S+) AliasedPointer.*\s\1 = OpVariable"],
        )
