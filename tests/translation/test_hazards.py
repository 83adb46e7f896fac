"""Code that SPIRV-Cross or a driver gets wrong is not written, or is spelled another way."""

import re

import harness
from passes.support import PassTest, main, module, with_hint

TABLE = "layout(push_constant) uniform Push { int links[4]; vec4 k[4]; int n; };"
TEXTURE = "layout(binding = 0) uniform sampler2D map;"
POINTERS = """
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer P;
    layout(buffer_reference) buffer P { uint a, b; P next; };
    layout(push_constant) uniform Push { P p, q; };
    %s
    void main() { if (gl_GlobalInvocationID == uvec3(0)) { %s } }"""
CASELESS_SWITCH = r"OpSwitch \S+ \S+\n"


class HazardTest(PassTest):
    def glsl(self, stage="frag"):
        return harness.tool("spirv-cross", "-V", self.output(stage))

    def check_translated(self, frag, **expected):
        """The fragment stage draws the same as SPIR-V, and again after a trip through GLSL."""
        self.check(frag, **expected)
        translation = self.glsl()
        harness.glsl("frag", translation, self.output("frag"))
        self.assert_same()
        return translation


class Calls(HazardTest):
    def test_a_function_whose_result_is_unused_still_returns_one(self):
        callee = "vec4 f(vec4 c) { if (c.x < c.y) discard; return sin(c); }"
        source = self.assembly("frag", main("f(v); color = v;", callee))
        self.check_translated(with_hint(source, "DontInline"), loses=["Sin"], has=["FunctionCall"])


class Phis(HazardTest):
    def test_phis_that_index_by_each_other(self):
        body = """int i = 0, j = 1;
            for (int trip = 0; trip <= (n & 3); trip++) {
                int next = ring[j]; j = ring[i]; i = next;
            }
            color = v + vec4(i, j, 0, 1);"""
        declarations = TABLE + "const int ring[4] = int[](2, 3, 1, 0);"
        self.check_translated(main(body, declarations), counts={"OpCopyObject": 1})

    def test_a_chain_of_readers_needs_no_copy(self):
        body = """int i = 0, j = 1; vec4 sum = v;
            for (; i <= (n & 3); i++) { sum += k[j]; j = links[i] & 3; }
            color = sum;"""
        self.check_translated(main(body, TABLE), lacks=["OpCopyObject"])

    def test_more_phis_than_are_ordered(self):
        names = [f"s{i}" for i in range(70)]
        steps = "".join(f"{name} = {name} * 0.5 + k[i].x;" for name in names)
        body = f"""float {", ".join(f"{name} = v.x + {i}" for i, name in enumerate(names))};
            for (int i = 0; i <= (n & 3); i++) {{ {steps} }}
            color = vec4({" + ".join(names)}) / 70;"""
        self.check_translated(main(body, TABLE))


class Derivatives(HazardTest):
    def test_none_is_written_under_a_condition(self):
        for body in (
            "float d = dFdx(v.x); color = vec4(v.y > v.z ? d : v.w);",
            "vec4 t = texture(map, v.xy); color = vec4(v.y > v.z ? t.x : v.w);",
            "bool steep = fwidth(v.x) > 0.01, left = v.y > v.z; color = vec4(left && steep);",
            "bool steep = fwidth(v.x) > 0.01, left = v.y > v.z; color = vec4(left || steep);",
        ):
            with self.subTest(body):
                translation = self.check_translated(main(body, TEXTURE))
                self.assertRegex(translation, r"= (dFdx|fwidth|texture)\(")
                self.assertNotRegex(translation, r"(\?|&&|\|\|).*(dFdx|fwidth|texture)\(")

    def test_none_is_written_on_one_edge_of_a_branch(self):
        body = """%slope = OpDPdx %vec4 %value
            OpSelectionMerge %end DontFlatten
            OpBranchConditional %less %end %other
            %other = OpLabel
            OpBranch %end
            %end = OpLabel
            %result = OpPhi %vec4 %slope %entry %value %other"""
        before_branch, _ = re.split(r"\bif \(", self.check_translated(module(body)))
        self.assertIn("dFdx", before_branch)

    def test_one_that_is_used_plainly_gets_no_copy(self):
        self.check(main("color = texture(map, v.xy) * v;", TEXTURE), lacks=["OpCopyObject"])


class BufferPointers(HazardTest):
    def check_order(self, body, callee="", hint="None"):
        """The stage writes the same as SPIR-V, and again after a trip through GLSL."""
        source = self.assembly("comp", POINTERS % (callee, body))
        self.optimize(comp=source.replace("%uint None", f"%uint {hint}"))
        code = self.text("comp")
        harness.glsl("comp", self.glsl("comp"), self.output("comp"))
        self.assert_same()
        return code

    def test_a_swap(self):
        self.check_order("uint t = p.a; p.a = p.b; p.b = t;")

    def test_a_sum_that_a_loop_reads_while_it_writes(self):
        self.check_order("uint t = p.a; for (uint i = 0; i < 2 + (p.b & 1); i++) p.a += t + 1;")

    def test_a_call_that_reads(self):
        body = "uint t = get(); p.a = 7; p.b = t;"
        self.check_order(body, "uint get() { return p.a; }", "DontInline")

    def test_a_pointer_that_is_overwritten(self):
        source = POINTERS % ("", "P old = p.next; p.next = p; old.a = 1;")
        self.assert_valid(self.attempt(comp=source))
        self.assertNotIn("next.a", self.glsl("comp"))

    def test_a_load_that_is_used_at_once_gets_no_copy(self):
        self.assertNotIn("OpCopyObject", self.check_order("p.a = p.b + 1; p.b = 3;"))

    def test_a_store_is_forwarded_past_another_member_only(self):
        code = self.check_order("p.a = 5; p.b = 6; uint t = p.a; q.a = 8; p.b = t + p.a;")
        self.assertEqual(len(re.findall("OpLoad %uint", code)), 1)


class Operands(HazardTest):
    def test_an_index_past_the_end_still_compiles(self):
        callee = "vec4 pick(int i) { return gl_FragCoord.x < 0 ? k[i] : k[0]; }"
        self.check_translated(main("color = v + pick(4) + pick(-1);", TABLE + callee))


class Shapes(HazardTest):
    def test_returns_from_any_depth_leave_no_switch(self):
        callee = """vec4 f(vec4 c) {
                for (int i = 0; i <= (n & 3); i++) {
                    if (c.x > k[i].x) return LIVE(c);
                    c.x += 0.25;
                }
                if (c.y > c.z) {
                    if (c.z > c.w) { if (c.x > 0) return c * 2; c = LIVE(c * 0.5); }
                    vec4 d = sin(c);
                    if (d.x > d.y) return d;
                    c += d;
                } else if (c.w > 0.5) {
                    return -c;
                }
                return LIVE(c * 0.25);
            }"""
        body = "color = vec4(0); for (int j = 0; j <= (n & 1); j++) color += f(v + j);"
        self.check_translated(main(body, TABLE + callee), lacks=["OpSwitch", "OpUnreachable"])

    def test_many_returns_do_not_nest(self):
        returns = "".join(f"if (c.x > {1 - i / 20}) return sin(c * {i});" for i in range(40))
        translation = self.check_translated(
            main("color = f(v);", f"vec4 f(vec4 c) {{ {returns} return c; }}"), lacks=["OpSwitch"]
        )
        self.assertNotIn("\n" + "    " * 5, translation)

    def test_a_constant_switch_that_is_left_early(self):
        body = """color = v; int mode = 1;
            for (int i = 0; i <= (n & 3); i++) {
                switch (mode) {
                case 0: color = DEAD(color); break;
                case 1:
                    if (color.x > k[i].x) { if (color.y > 0) break; if (color.z > 0) continue; }
                    color = LIVE(color * 0.5);
                }
                color.w += 0.125;
            }"""
        self.check_translated(main(body, TABLE), lacks=["OpSwitch"])

    def test_a_switch_that_cannot_go_gets_a_case(self):
        body = """color = v; int mode = 1;
            switch (mode) {
            case 0: color = DEAD(color); break;
            case 1: if (v.x > v.y) { if (v.z > 0) break; color.x = 0; } color = LIVE(color);
            }"""
        extension = "#extension GL_EXT_maximal_reconvergence : require\n"
        source = main(body, extension).replace("main()", "main() [[maximally_reconverges]]")
        self.check(source, has=["OpSwitch"], lacks=[CASELESS_SWITCH])

    def test_a_callee_brings_no_unreachable_into_a_loop(self):
        callee = "vec4 f(vec4 c) { if (gl_FragCoord.x < 0) discard; return LIVE(c * 0.5); }"
        body = "color = v; for (int i = 0; i <= (n & 3); i++) color = f(color);"
        text = self.assembly("frag", main(body, TABLE + callee))
        self.check(text.replace("OpKill", "OpUnreachable"), loses=["OpUnreachable"])


class Switches(HazardTest):
    BREAKS = "if (x.x < v.y) { x = textureLod(map, x.zw, 0); break; } x = cos(x); break;"

    def check_cases(self, cases):
        body = f"vec4 x = v; color = v; switch (n & 3) {{ {cases} }} color = x * 2;"
        self.check_translated(main(body, TABLE + TEXTURE), lacks=[CASELESS_SWITCH])

    def test_every_case_falls_into_one_that_breaks_twice(self):
        self.check_cases(f"case 1: x = sin(x); default: {self.BREAKS}")

    def test_the_other_cases_return(self):
        self.check_cases(f"case 1: return; default: {self.BREAKS}")


class Continues(HazardTest):
    def test_continue_in_one_arm_skips_what_follows_the_other(self):
        body = """vec4 x = v;
            for (int i = 0; i <= (n & 3); i++) {
                if (x.x < v.y) continue;
                else if (x.z < v.w) x = textureLod(map, x.xy, 0);
                else x = textureLod(map, x.zw, 0) * 3;
                x += k[i];
            }
            color = x;"""
        self.check_translated(main(body, TABLE + TEXTURE))
