"""Types of which not every value can be made, or held in a variable."""

import re

from link.support import VERTEX, LinkTest


class Types(LinkTest):
    def test_half_that_is_loaded_in_a_loop_with_a_return_gets_no_variable(self):
        fragment = """
            OpCapability Shader
            OpCapability StorageInputOutput16
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" %used %color
            OpExecutionMode %main OriginUpperLeft
            OpDecorate %used Location 0
            OpDecorate %color Location 0
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %bool = OpTypeBool
            %half = OpTypeFloat 16
            %float = OpTypeFloat 32
            %input = OpTypePointer Input %float
            %output = OpTypePointer Output %half
            %used = OpVariable %input Input
            %color = OpVariable %output Output
            %shade = OpFunction %void None %action
            %entry = OpLabel
            OpBranch %loop
            %loop = OpLabel
            %x = OpLoad %float %used
            %is_nan = OpIsNan %bool %x
            %is_infinite = OpIsInf %bool %x
            OpLoopMerge %merge %continue None
            OpBranch %body
            %body = OpLabel
            OpSelectionMerge %rest None
            OpBranchConditional %is_nan %leave %rest
            %leave = OpLabel
            OpReturn
            %rest = OpLabel
            %narrow = OpFConvert %half %x
            OpBranchConditional %is_infinite %continue %merge
            %continue = OpLabel
            OpBranch %loop
            %merge = OpLabel
            OpStore %color %narrow
            OpReturn
            OpFunctionEnd
            %main = OpFunction %void None %action
            %start = OpLabel
            %call = OpFunctionCall %void %shade
            OpReturn
            OpFunctionEnd"""
        vertex = "OUT(0) float used; void main() { gl_Position = a; used = a.x; }"
        self.optimize(vert=vertex, frag=fragment)
        self.assert_lacks("frag", "OpTypePointer Function %half", "OpPhi %half")

    def test_function_types_that_differ_in_a_duplicate_pointer_type_become_one(self):
        fragment = """
            IN(0) vec4 used;
            void first(inout float t) { if (t > used.y) discard; t += 1; }
            void second(inout float t) { if (t > used.z) discard; t += 2; }
            void main() {
                color = vec4(0);
                for (float t = 0; t < used.x; first(t)) color += used;
                for (float t = 0; t < used.x; second(t)) color *= used;
            }"""
        text = self.assembly("frag", fragment)
        pointer = "%_ptr_Function_float"
        signature = re.search(rf"(%\w+) = OpTypeFunction %void {pointer}", text)
        twins = "%twin = OpTypePointer Function %float %other = OpTypeFunction %void %twin"
        text = text.replace(signature[0], f"{signature[0]}\n{twins}")
        text = re.sub(
            rf"(%second\w+ = OpFunction %void None) {signature[1]}(\s+\S+ = \w+) {pointer}",
            r"\1 %other \2 %twin",
            text,
        )
        argument = re.search(r"OpFunctionCall %void %second\w+ (%\w+)", text)[1]
        text = text.replace(f"{argument} = OpVariable {pointer}", f"{argument} = OpVariable %twin")
        self.optimize(vert=VERTEX, frag=text)
        self.assertEqual(self.text("frag").count("OpTypeFunction"), 2)
