"""A module that breaks a rule which the passes rely on is refused, as it is by spirv-val."""

import harness
from passes.support import PASS_THROUGH, module

RESULT = "%result = OpCopyObject %vec4 %value"
WRONG_TYPE = "an operand or a result of the wrong type"
UNSTRUCTURED = "control flow is not structured"
LOOP = """
    OpBranch %head
    %head = OpLabel
    OpLoopMerge %end %next None
    OpBranchConditional %less %body %end
    %body = OpLabel
    {body}
    %next = OpLabel
    {next}
    %end = OpLabel"""


class InvalidModules(harness.TestCase):
    def refuses(self, message, body="", **parts):
        vertex = harness.assemble(PASS_THROUGH, self.folder / "vert.spv")
        fragment = harness.assemble(module(f"{body}\n{RESULT}", **parts), self.folder / "frag.spv")
        self.assertTrue(harness.validator_error(fragment))
        result = harness.run(vertex, fragment, "-o", self.folder / "out")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, f"frag.spv.*error: invalid SPIR-V: .*{message}")

    def test_operands_of_the_wrong_type(self):
        for body in (
            "%bad = OpFAdd %vec4 %value %x",
            "%bad = OpFNegate %float %used",
            "%bad = OpIAdd %int %x %i1",
            "%bad = OpLoad %float %used",
            "%bad = OpLoad %float %x",
            "OpStore %color %x",
            "OpStore %used %value",
            "%bad = OpAccessChain %input %used %i0",
            "%bad = OpCompositeExtract %float %value 4",
            "%bad = OpCompositeInsert %vec4 %i0 %value 0",
            "%bad = OpCompositeConstruct %vec4 %value %x",
            "%bad = OpVectorShuffle %vec4 %value %value 0 1 2 8",
            "%bad = OpSelect %float %x %x %y",
            "%bad = OpBitcast %int %used",
            "%bad = OpExtInst %float %glsl Pow %x %i1",
            "%bad = OpConstantTrue %bool",
            "OpReturnValue %x\n%after = OpLabel",
            "OpBranch %after\n%after = OpLabel\n%bad = OpPhi %int %x %entry",
        ):
            with self.subTest(body):
                self.refuses(WRONG_TYPE, body)

    def test_constants_and_variables_that_do_not_fit(self):
        for types in (
            "%bad = OpConstantTrue %float",
            "%bad = OpConstantComposite %vec4 %f0 %f0 %f0",
            "%bad = OpSpecConstantOp %int IAdd %f0 %i1",
            "%bad = OpVariable %input Private",
            "%bad = OpVariable %output Output %f0",
        ):
            with self.subTest(types):
                self.refuses("does not fit its type", types=types)

    def test_impossible_types(self):
        for types in ("OpTypeVector %input 2", "OpTypeArray %int %f0", "OpTypeStruct %void"):
            with self.subTest(types):
                self.refuses("cannot hold", types=f"%bad = {types}")

    def test_struct_that_holds_itself(self):
        types = "OpTypeForwardPointer %bad PhysicalStorageBuffer\n%bad = OpTypeStruct %bad"
        self.refuses("forward declaration", types=types)

    def test_use_that_its_definition_does_not_dominate(self):
        body = "%inside = OpFNegate %float %x\nOpBranch %next"
        loop = LOOP.format(body=body, next="OpBranch %head")
        self.refuses("may not be defined", f"{loop}\n%bad = OpFNegate %float %inside")

    def test_back_edge_from_the_body(self):
        body = "OpBranchConditional %equal %head %next"
        self.refuses(UNSTRUCTURED, LOOP.format(body=body, next="OpBranch %head"))

    def test_return_from_a_continue_construct(self):
        tail = "OpBranchConditional %equal %out %head\n%out = OpLabel\nOpReturn"
        self.refuses(UNSTRUCTURED, LOOP.format(body="OpBranch %next", next=tail))
