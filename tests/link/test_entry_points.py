"""A module with several entry points comes out of spvlto-opt as one, which shares what it can."""

import json
import re
from collections import Counter

import harness

NAMES = ("main", "second", "third")
COMPUTE = """
    layout(local_size_x = 4, local_size_y_id = 1) in;
    layout(constant_id = 0) const uint bias = 3;
    layout(binding = 0) buffer Results { uint results[]; };
    layout(binding = 1) uniform Table { uvec4 rows[4]; } table;
    layout(binding = 2) uniform Late { uint value; } late;
    layout(binding = 3) uniform Idle { uint value; } idle;
    shared uint tile[4];
    uint total;
    #define AT gl_GlobalInvocationID.x
    uint add(uint n) { total += table.rows[n % 4].x + bias; return total; }
    void main() { total = 1; results[AT] = add(AT); }
    void second() { total = 2; add(AT); results[AT] = add(AT + 1) * late.value; }
    void third() {
        total = late.value;
        tile[AT % 4] = add(AT);
        barrier();
        results[AT] = tile[(AT + 1) % 4];
    }
"""
LINKED_LIST = """
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Link { Node node; };
    layout(buffer_reference) buffer Node { Link next; uint value; };
    layout(binding = 2) uniform Start { Node head; Link tail; };
    void main() { head.value = 1; }
    void second() { head.next.node.value = 2; }
    void third() { tail.node.value = head.value; }
"""
VERTEX = """
    layout(location = 0) in vec4 a;
    layout(location = 0) out vec4 tint;
    layout(binding = 0) uniform Camera { vec4 scale; };
    vec4 place(float k) { return vec4(a.xy * k + sin(scale.xy) * 0.1, 0.5, 1); }
    void main() { gl_Position = place(1.0); tint = a; }
    void second() { gl_Position = place(0.75); tint = a.wzyx; }
    void third() { gl_Position = place(0.5); tint = scale * a; }
"""
FRAGMENT = """
    layout(location = 0) in vec4 tint;
    layout(location = 0) out vec4 color;
    void main() { color = tint * 0.5; }
"""
PREAMBLE = "OpCapability Shader OpCapability Tessellation OpMemoryModel Logical GLSL450\n"
TYPES = """
    %void = OpTypeVoid %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0 %one = OpConstant %uint 1
    %float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4 %origin = OpConstantNull %vec4
"""
BUFFER_NOTES = "OpDecorate %Buffer Block OpMemberDecorate %Buffer 0 Offset 0\n"
BUFFER_TYPES = """
    %Buffer = OpTypeStruct %uint %buffer = OpTypePointer StorageBuffer %Buffer
    %cell = OpTypePointer StorageBuffer %uint
"""


def function(name, body):
    return f"""%{name} = OpFunction %void None %signature %{name}_entry = OpLabel
        {body} OpReturn OpFunctionEnd\n"""


def kernels(count, notes="", declarations="", body="", listed=""):
    """Assembly for compute entry points that each write a buffer of their own. # is the index."""

    def each(text):
        return "".join(text.replace("#", str(i)) + "\n" for i in range(count))

    store = "%at# = OpAccessChain %cell %own# %zero OpStore %at# %one"
    return (
        PREAMBLE
        + each(f'OpEntryPoint GLCompute %f# "f#" %own# {listed}')
        + each("OpExecutionMode %f# LocalSize 1 1 1")
        + (notes or each("OpDecorate %own# DescriptorSet 0"))
        + each("OpDecorate %own# Binding #")
        + BUFFER_NOTES
        + TYPES
        + BUFFER_TYPES
        + each("%own# = OpVariable %buffer StorageBuffer")
        + declarations
        + each(function("f#", f"{store} {body}"))
    )


class EntryPointTest(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.original = self.folder / "in/all.spv"
        self.optimized = self.folder / "out/sky/all.spv"
        self.optimized.parent.mkdir(parents=True)

    def compile_library(self, stage, source, *flags, target=harness.DEFAULT_TARGET):
        """Makes an entry point of each function in NAMES. They list the same variables."""
        harness.glsl(
            stage, source, self.original, "--keep-uncalled", "--target-env", target, *flags
        )
        text = harness.disassemble(self.original)
        storage = "Input|Output" if target == "vulkan1.1" else r"(?!Function)\w+"
        variables = " ".join(re.findall(rf"(%\w+) = OpVariable %\w+ (?:{storage})", text))
        text = re.sub(r'(OpEntryPoint \w+ %main "main").*', rf"\1 {variables}", text)

        def repeat(line):
            return line[0] + "".join(
                line[0].replace("%main", f"%{name}_").replace('"main"', f'"{name}"')
                for name in NAMES[1:]
            )

        text = re.sub(r"^ *Op(EntryPoint|ExecutionMode).*\n", repeat, text, flags=re.M)
        harness.assemble(text, self.original, target)

    def optimize(self):
        """Returns the assembly of the result, which is valid and has the same entry points."""
        harness.validate(self.original)
        again = self.folder / "again.spv"
        for source, result in ((self.original, self.optimized), (self.optimized, again)):
            run = harness.execute(harness.SPVLTO_OPT, "-O", source, "-o", result)
            self.assertEqual((run.returncode, run.stderr), (0, ""))
        harness.validate(self.optimized)
        self.assertEqual(again.read_bytes(), self.optimized.read_bytes(), "a second run differs")
        before, after = map(harness.disassemble, (self.original, self.optimized))
        entry_points = re.compile(r'OpEntryPoint (\w+) %\w+ "(\w+)"')
        self.assertEqual(entry_points.findall(after), entry_points.findall(before))
        return after

    def optimize_assembly(self, text):
        harness.assemble(text, self.original)
        return self.optimize()

    def assert_counts(self, text, counts):
        self.assertEqual({pattern: len(re.findall(pattern, text)) for pattern in counts}, counts)

    def assert_same(self, *stages):
        for folder in (self.original.parent, self.optimized.parent):
            (folder / "pipeline.json").write_text(json.dumps({"name": "sky", "stages": stages}))
        harness.draw(self.original.with_name("pipeline.json"), self.folder / "out")


class Compiled(EntryPointTest):
    def test_large_function_of_every_kernel_stays_one(self):
        source = f"""
            layout(binding = 0) buffer Results {{ uint results[]; }};
            uint mixed(uint n) {{ {"n = n * n + (n >> 3);" * 30} return n; }}
            void main() {{ results[0] = mixed(results[1]); }}
            void second() {{ results[1] = mixed(results[2]); }}
            void third() {{ results[2] = mixed(results[0]); }}"""
        self.compile_library("comp", source)
        self.assert_counts(self.optimize(), {"OpFunctionCall": 3, "OpIMul": 30})
        self.assert_same({"module": "all.spv", "entry": "second"})

    def test_each_kernel_computes_the_same(self):
        self.compile_library("comp", COMPUTE)
        self.assert_counts(self.optimize(), {"OpFunctionCall": 0, "OpVariable .* Private": 0})
        for name in NAMES:
            self.assert_same({"module": "all.spv", "entry": name})

    def test_each_vertex_stage_draws_the_same(self):
        self.compile_library("vert", VERTEX)
        fragment = harness.glsl("frag", FRAGMENT, self.folder / "frag.spv")
        vertex = self.original.rename(self.folder / "vert.spv")
        harness.tool(
            "spirv-link", "--target-env", "vulkan1.2", vertex, fragment, "-o", self.original
        )
        self.assert_counts(self.optimize(), {"BuiltIn Position": 1, "Invariant": 1, "Binding": 1})
        for name in NAMES:
            self.assert_same(
                {"module": "all.spv", "stage": "vertex", "entry": name},
                {"module": "all.spv", "stage": "fragment"},
            )

    def test_reflection_shows_each_used_resource_once(self):
        def reflect(module):
            found = json.loads(harness.tool("spirv-cross", module, "--reflect"))
            resources = [*found["ubos"], *found["ssbos"]]
            return Counter(
                [(each["name"], each["binding"], each["block_size"]) for each in resources]
                + [
                    (each["id"], each["default_value"])
                    for each in found["specialization_constants"]
                ]
            )

        self.compile_library("comp", COMPUTE, target="vulkan1.1")
        self.assert_counts(self.optimize(), {"BuiltIn WorkgroupSize": 1, "OpTypeStruct": 3})
        self.assertEqual(
            reflect(self.optimized), reflect(self.original) - Counter([("Idle", 3, 4)])
        )

    def test_cyclic_types_are_shared(self):
        self.compile_library("comp", LINKED_LIST)
        once = ('OpName %\\w+ "Node"', 'OpName %\\w+ "Link"', "Binding 2")
        self.assert_counts(self.optimize(), dict.fromkeys(once, 1))

    def test_source_text_is_not_repeated(self):
        self.compile_library("comp", COMPUTE, "-g")
        text = self.optimize()
        self.assert_counts(text, {"uint add": 1, "OpString": 1})
        self.assertIn("OpLine", text[text.index("%third_ = OpFunction") :])

    def test_debug_info_is_not_repeated(self):
        self.compile_library("comp", COMPUTE, "-gVS")
        text = self.optimize()
        before = harness.disassemble(self.original)
        kinds = ("uint add", "DebugCompilationUnit", "DebugFunction ", "DebugGlobalVariable")
        self.assert_counts(text, {kind: before.count(kind) for kind in kinds})
        self.assertRegex(text, "DebugGlobalVariable .* %late ")


class Assembled(EntryPointTest):
    def test_two_thousand_entry_points_keep_their_own_buffers(self):
        harness.assemble(kernels(2000), self.original)
        harness.tool(harness.SPVLTO_OPT, "-O", self.original, "-o", self.optimized)
        text = harness.disassemble(self.optimized)
        bindings = dict(re.findall(r"OpDecorate (%\w+) Binding (\d+)", text))
        listed = re.findall(r'OpEntryPoint .* "f(\d+)" (%\w+)$', text, re.M)
        self.assertEqual([bindings[own] for _, own in listed], [str(i) for i in range(2000)])
        self.assert_counts(text, {"OpTypeStruct": 1, "OpVariable": 2000, "LocalSize": 2000})

    def test_decoration_groups_reach_every_entry_point(self):
        notes = """OpDecorate %group DescriptorSet 5 %group = OpDecorationGroup
            OpGroupDecorate %group %own0 %own1 %own2\n"""
        self.assert_counts(self.optimize_assembly(kernels(3, notes)), {"DescriptorSet 5": 3})

    def test_a_function_that_stays_is_shared(self):
        notes = "".join(f"OpDecorate %own{i} DescriptorSet 0\n" for i in range(3))
        helper = """%shared = OpTypePointer Workgroup %uint %flag = OpVariable %shared Workgroup
            %taking = OpTypeFunction %void %shared
            %raise = OpFunction %void None %taking %where = OpFunctionParameter %shared
            %start = OpLabel OpStore %where %one OpReturn OpFunctionEnd\n"""
        call = "%call# = OpFunctionCall %void %raise %flag"
        text = kernels(3, notes + "OpDecorate %where Volatile\n", helper, call, "%flag")
        self.assert_counts(
            self.optimize_assembly(text), {"OpFunctionCall": 3, "OpFunctionEnd": 4, "Volatile": 1}
        )

    def test_equal_functions_keep_their_own_modes(self):
        text = self.optimize_assembly(
            f"""{PREAMBLE} OpEntryPoint GLCompute %a "a" OpEntryPoint GLCompute %b "b"
            OpEntryPoint GLCompute %b "alias"
            OpExecutionMode %a LocalSize 1 1 1 OpExecutionMode %b LocalSize 2 1 1
            {TYPES} {function("a", "")} {function("b", "")}"""
        )
        sizes = dict(re.findall(r"OpExecutionMode (%\w+) LocalSize (\d)", text))
        functions = re.findall(r"GLCompute (%\w+)", text)
        self.assertEqual([sizes[each] for each in functions], ["1", "2", "2"])
        self.assert_counts(text, {"OpFunctionEnd": 2, "OpExecutionMode": 2})

    def test_a_position_is_invariant_only_where_it_is_an_output(self):
        text = self.optimize_assembly(
            f"""{PREAMBLE} OpEntryPoint Vertex %v "v" %out
            OpEntryPoint TessellationControl %c "c" %outs OpExecutionMode %c OutputVertices 1
            OpName %out "out" OpName %outs "outs"
            OpDecorate %Block Block OpMemberDecorate %Block 0 BuiltIn Position
            {TYPES} %Block = OpTypeStruct %vec4 %Blocks = OpTypeArray %Block %one
            %block = OpTypePointer Output %Block %blocks = OpTypePointer Output %Blocks
            %position = OpTypePointer Output %vec4
            %out = OpVariable %block Output %outs = OpVariable %blocks Output
            {function("v", "%p = OpAccessChain %position %out %zero OpStore %p %origin")}
            {function("c", "%q = OpAccessChain %position %outs %zero %zero OpStore %q %origin")}"""
        )
        (block,) = re.findall(r"OpMemberDecorate %(\w+) 0 Invariant", text)
        self.assertIn(f"%out = OpVariable %_ptr_Output_{block} ", text)
        self.assertNotIn(f"OpTypeArray %{block} ", text)

    def test_one_function_may_be_two_stages(self):
        text = self.optimize_assembly(
            f"""{PREAMBLE} OpEntryPoint Vertex %f "v" %out
            OpEntryPoint TessellationEvaluation %f "e" %out OpDecorate %out BuiltIn Position
            {TYPES} %position = OpTypePointer Output %vec4 %out = OpVariable %position Output
            {function("f", "OpStore %out %origin")}"""
        )
        self.assert_counts(text, {"OpFunctionEnd": 1, "OpVariable": 1, "Invariant": 1})

    def test_something_unknown_is_copied(self):
        text = kernels(2).replace("OpMemoryModel", 'OpExtension "SPV_new" OpMemoryModel')
        harness.assemble(text, self.original)
        run = harness.execute(harness.SPVLTO_OPT, "-O", self.original, "-o", self.optimized)
        self.assertEqual(run.stderr.count("extension SPV_new. The module is copied unchanged"), 1)
        self.assertEqual(self.optimized.read_bytes(), self.original.read_bytes())
