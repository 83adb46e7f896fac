"""At its limits the optimizer leaves work undone or says so, and never writes a bad module."""

import re
from array import array

import harness
from link.support import count
from passes.support import PASS_THROUGH, PassTest, module

INLINE_BUDGET = 1 << 20
MAX_ID_BOUND = 0x3FFFFF
BOUND_WORD = 3
OP_FNEGATE = 4 << 16 | 127
OP_FMUL = 5 << 16 | 133
WORK = "%result = OpExtInst %vec4 %glsl Cosh %value"


def calling(calls, size):
    """Chains calls from %start to %result. Each takes `size` steps if %flag is true, else none."""
    chain = "".join(
        f"%c{i + 1} = OpFunctionCall %vec4 %f %c{i} %flag\n" for i in range(calls)
    ).replace("%c0 ", "%start ")
    steps = "".join(f"%s{i + 1} = OpFMul %vec4 %s{i} %s0\n" for i in range(size))
    function = f"""
        %f = OpFunction %vec4 Inline %signature
        %s0 = OpFunctionParameter %vec4
        %runs = OpFunctionParameter %bool
        %head = OpLabel
        OpSelectionMerge %tail None
        OpBranchConditional %runs %arm %tail
        %arm = OpLabel
        {steps}
        OpBranch %tail
        %tail = OpLabel
        %answer = OpPhi %vec4 %s0 %head %s{size} %arm
        OpReturnValue %answer
        OpFunctionEnd"""
    return chain.replace(f"%c{calls} ", "%result "), {
        "types": "%signature = OpTypeFunction %vec4 %vec4 %bool",
        "functions": function,
    }


def words(path):
    return array("I", path.read_bytes())


class Limits(PassTest):
    def test_calls_past_the_inlining_budget_stay(self):
        """A driver would inline the original too, so it is a small equivalent that is drawn."""
        size = 1024
        calls = INLINE_BUDGET // size + 1
        chain, parts = calling(calls, size)
        start = "%start = OpExtInst %vec4 %glsl Cosh %value %flag = OpCopyObject %bool %false"
        text = self.transform(module(f"{start} {chain}", **parts), "--skip", "parameters")
        self.assertIn(count("OpFunctionCall", text), range(1, 16))
        self.assertEqual(count("OpFMul", text), size)
        harness.assemble(module(WORK), self.inputs["frag"])
        self.assert_same()

    def test_optimizing_a_stage_again_brings_no_new_budget(self):
        size = 1024
        chain, parts = calling(INLINE_BUDGET // size + 1, size)
        start = "%start = OpExtInst %vec4 %glsl Cosh %value %flag = OpCopyObject %bool %false"
        partly_constant = "OUT(0) vec4 v; void main() { gl_Position = a; v = vec4(a.xyz, 1); }"
        source = module(f"{start} {chain}", **parts)
        text = self.transform(source, "--skip", "parameters", vert=partly_constant)
        self.assertIn("OpConstant %float 1", text)
        self.assertIn("OpFunctionCall", text)

    def test_input_that_uses_the_last_id_is_still_optimized(self):
        """Drivers size tables by the bound, so the original is drawn with its ids compacted."""
        chain, parts = calling(2, 2)
        source = module(
            f"%start = OpFNegate %vec4 %value {chain}".replace("%flag", "%less"), **parts
        )
        path = self.folder / "sparse.spv"
        text = source.replace("%start", f"%{MAX_ID_BOUND - 1}")
        flags = ("--preserve-numeric-ids", "--target-env", harness.DEFAULT_TARGET)
        harness.tool("spirv-as", *flags, "-o", path, "-", input=text)
        self.assertEqual(words(path)[BOUND_WORD], MAX_ID_BOUND)
        self.transform(path)
        self.assert_code(loses=["OpFunctionCall"])
        self.assertLess(words(self.output("frag"))[BOUND_WORD], 100)
        harness.assemble(source, path)
        self.assert_same()

    def test_result_that_needs_too_many_ids_is_an_error(self):
        """Every id is taken by live work before inlining adds more. There is nothing to draw."""
        chain, parts = calling(100, 4)
        source = module(
            f"%start = OpFNegate %vec4 %value {chain}".replace("%flag", "%less"), **parts
        )
        path = harness.assemble(source, self.folder / "full.spv")
        code = words(path)
        at = code.index(OP_FNEGATE)
        vec4, start, last = code[at + 1 : at + 4]
        filler = array("I")
        for result in range(code[BOUND_WORD], MAX_ID_BOUND):
            filler.extend((OP_FMUL, vec4, result, last, last))
            last = result
        filler.extend((OP_FNEGATE, vec4, start, last))
        code[at : at + 4] = filler
        code[BOUND_WORD] = MAX_ID_BOUND
        path.write_bytes(code.tobytes())
        result = self.attempt(vert=PASS_THROUGH, frag=path)
        self.assert_refused(result, re.escape(f"{MAX_ID_BOUND} ids"))
