"""Under caps on memory, stack and CPU time, an extreme input is optimized or its limit is named."""

import os
import resource
from array import array

import harness
from cli import fixtures
from cli.fixtures import STAGES, contents
from passes.support import PASS_THROUGH, module

MEMORY_MIB = 200
STACK_BYTES = 256 << 10
CPU_SECONDS = 30
BOUND_WORD = 3
COPY = "%result = OpCopyObject %vec4 %value"


def lines(count, template):
    return "\n".join(template.format(i=i, next=i + 1) for i in range(count)) + "\n"


def nested_ifs(depth):
    opening = "OpSelectionMerge %m{i} None OpBranchConditional %less %a{i} %m{i} %a{i} = OpLabel"
    closing = "".join(f"OpBranch %m{i} %m{i} = OpLabel\n" for i in reversed(range(depth)))
    return module(f"{lines(depth, opening)} OpStore %color %value {closing} {COPY}")


def call_chain(length, calls):
    """In `calls`, %fn{next} is the next function, and %r{i} the result."""
    head = (
        "%fn{i} = OpFunction %vec4 None %unary %p{i} = OpFunctionParameter %vec4 %top{i} = OpLabel"
    )
    tail = "OpReturnValue %r{i} OpFunctionEnd"
    last = f"{head} %r{{i}} = OpExtInst %vec4 %glsl Sin %p{{i}} {tail}".format(i=length)
    return module(
        "%result = OpFunctionCall %vec4 %fn0 %value",
        types="%unary = OpTypeFunction %vec4 %vec4",
        functions=lines(length, f"{head} {calls} {tail}") + last,
    )


class Extremes(fixtures.TestCase):
    def setUp(self):
        super().setUp()
        harness.assemble(PASS_THROUGH, self.vertex)

    def run_capped(self, memory_mib):
        # ASan reserves terabytes of addresses, so it has to do the capping itself.
        has_asan = b"__asan_init" in harness.SPVLTO.read_bytes()
        asan = f":hard_rss_limit_mb={2 * memory_mib}:max_allocation_size_mb={memory_mib}"

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))
            if not has_asan:
                resource.setrlimit(resource.RLIMIT_AS, (memory_mib << 20, memory_mib << 20))

        env = os.environ | {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + asan}
        arguments = (*STAGES, "-j", "1", "-o", "out")
        return harness.run(*arguments, cwd=self.folder, env=env, preexec_fn=cap)

    def assert_optimized(self, source=None, memory_mib=MEMORY_MIB):
        if source:
            harness.assemble(source, self.fragment)
        result = self.run_capped(memory_mib)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.out / "sky/frag.spv"

    def assert_stopped(self, message, source=None):
        if source:
            harness.assemble(source, self.fragment)
        result = self.run_capped(MEMORY_MIB)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, f"{STAGES[1]}.* error: .*{message}")
        self.assertEqual(contents(self.out), {})

    def test_huge_file(self):
        os.truncate(self.fragment, (256 << 20) + 4)
        self.assert_stopped("larger than the limit of 256 MiB")

    def test_huge_id_bound(self):
        expected = self.assert_optimized(module(COPY)).read_bytes()
        words = array("I", self.fragment.read_bytes())
        words[BOUND_WORD] = 0xFFFFFFFF
        self.write(STAGES[1], words.tobytes())
        self.assertEqual(self.assert_optimized().read_bytes(), expected)

    def test_huge_array(self):
        types = """%uint = OpTypeInt 32 0 %length = OpConstant %uint 2000000000
            %index = OpConstant %uint 1999999999 %array = OpTypeArray %vec4 %length
            %whole = OpTypePointer Private %array %part = OpTypePointer Private %vec4
            %huge = OpVariable %whole Private"""
        body = """%at = OpAccessChain %part %huge %index OpStore %at %value
            %result = OpLoad %vec4 %at"""
        self.assertLess(self.assert_optimized(module(body, types=types)).stat().st_size, 1024)

    def test_nested_control_flow(self):
        self.assert_stopped("nests deeper than the limit of 1023", nested_ifs(1024))
        self.assert_stopped("nests deeper than the limit of 1023", nested_ifs(20000))
        self.assertIn("OpStore", harness.disassemble(self.assert_optimized(nested_ifs(1023))))

    def test_nested_types(self):
        def structs(depth, members):
            nest = lines(depth - 1, "%t{next} = OpTypeStruct" + " %t{i}" * members)
            return module(COPY, types=f"%t0 = OpTypeStruct %float {nest}")

        self.assert_stopped("nested more than 64 deep", structs(65, 1))
        self.assert_stopped("more members than the limit of 1048576", structs(60, 2))
        harness.validate(self.assert_optimized(structs(64, 1)))

    def test_deep_calls(self):
        source = call_chain(20000, "%r{i} = OpFunctionCall %vec4 %fn{next} %p{i}")
        self.assertNotIn("OpFunctionCall", harness.disassemble(self.assert_optimized(source)))

    def test_calls_that_double_at_each_level(self):
        calls = """%q{i} = OpFunctionCall %vec4 %fn{next} %p{i}
            %r{i} = OpFunctionCall %vec4 %fn{next} %q{i}"""
        output = self.assert_optimized(call_chain(60, calls), memory_mib=1024)
        self.assertLess(output.stat().st_size, 32 << 20)

    def test_long_chain_of_pointers_past_a_return(self):
        function = f"""%f = OpFunction %void None %action %start = OpLabel OpBranch %loop
            %loop = OpLabel OpLoopMerge %end %again None OpBranch %body
            %body = OpLabel OpSelectionMerge %on None OpBranchConditional %true %quit %on
            %quit = OpLabel OpReturn
            %on = OpLabel %c0 = OpCopyObject %input %used
            {lines(20000, "%c{next} = OpCopyObject %input %c{i}")}
            OpBranch %end
            %again = OpLabel OpBranch %loop
            %end = OpLabel %last = OpLoad %vec4 %c20000 OpStore %color %last OpReturn
            OpFunctionEnd"""
        source = module(f"%call = OpFunctionCall %void %f {COPY}", functions=function)
        self.assert_stopped("more steps than the limit of 256", source)
