"""Structured control flow stays valid when branches are resolved and calls are inlined."""

from link.support import VERTEX, LinkTest
from passes.support import stages


class ResolvedBranches(LinkTest):
    def test_value_of_the_only_arm_that_merges_still_dominates(self):
        body = """
            OpSelectionMerge %merge None
            OpBranchConditional %true %then %else
            %then = OpLabel
            %result = OpExtInst %vec4 %glsl Cosh %value
            OpBranchConditional %less %merge %rest
            %rest = OpLabel
            OpReturn
            %else = OpLabel
            OpKill
            %merge = OpLabel
            OpStore %color %result
            OpReturn"""
        self.optimize(**stages(body))

    def test_endless_loop_in_a_continue_construct_leaves_a_back_edge(self):
        fragment = """
            IN(0) vec4 used;
            void spin(bool forever) { while (forever) color += used; }
            void main() {
                color = LIVE(used);
                for (; used.x > 100; spin(true))
                    if (used.y > 0) break;
            }"""
        self.optimize(vert=VERTEX, frag=fragment)

    def test_merge_that_becomes_unreachable_in_a_continue_construct_leads_on(self):
        fragment = """
            IN(0) vec4 used;
            void advance(bool always) {
                switch (int(used.w)) {
                case 0:
                    if (used.x > 1) { color.y += LIVE(used.y); if (always) break; }
                    else { color.z += 1; if (always) break; }
                    color.w += DEAD(used.y);
                }
            }
            void main() {
                color = vec4(0);
                for (int i = 0; i < 3 && color.y < used.x; i++, advance(true))
                    if (color.z > used.y) color += used;
            }"""
        self.optimize(vert=VERTEX, frag=fragment)
        self.assert_lacks("frag", "OpFunctionCall")

    def test_loop_header_that_continues_keeps_its_continue_target(self):
        body = """
            OpStore %color %value
            OpBranch %loop
            %loop = OpLabel
            OpLoopMerge %merge %continue None
            OpBranchConditional %less %continue %body
            %body = OpLabel
            %result = OpExtInst %vec4 %glsl Cosh %value
            OpStore %color %result
            OpBranch %continue
            %continue = OpLabel
            OpBranchConditional %false %loop %merge
            %merge = OpLabel
            OpReturn"""
        self.optimize(**stages(body))


class Loops(LinkTest):
    def test_single_block_loop_that_is_entered_from_a_later_block(self):
        body = """
            OpSelectionMerge %loop None
            OpBranchConditional %less %then %loop
            %loop = OpLabel
            %sum = OpPhi %vec4 %value %entry %next %loop %other %then
            %next = OpExtInst %vec4 %glsl Cosh %sum
            OpLoopMerge %merge %loop None
            OpBranchConditional %equal %loop %merge
            %merge = OpLabel
            OpStore %color %next
            OpReturn
            %then = OpLabel
            %other = OpFNegate %vec4 %value
            OpBranch %loop"""
        self.optimize(**stages(body))


class KeptCalls(LinkTest):
    def test_function_definition_stays_in_the_first_block(self):
        fragment = """
            IN(0) vec4 used;
            void advance(inout float t) {
                t += 0.5;
                if (t > 9) discard;
                if (t > used.z) return;
                t += abs(used.y);
            }
            void main() {
                color = vec4(0);
                for (float t = 0; t < used.x; advance(t)) color += LIVE(used * t);
            }"""
        self.optimize(vert=VERTEX, frag=self.compile("frag", fragment, "-gV"))
        functions = self.text("frag").split("= OpFunction ")[1:]
        self.assertEqual(len(functions), 2)
        for function in functions:
            self.assertIn("DebugFunctionDefinition", function.split("OpLabel")[1])
