"""Optimized pipelines draw the same after SPIRV-Cross and glslang, wherever their originals do."""

import re

import harness
from cases.sources import CASES
from translation.support import SEEDS, SetTestCase

BATCHES = 3

VERTEX = "layout(location = 0) in vec4 p; void main() { gl_Position = p; }"
FRAGMENT = "layout(location = 0) out float color; void main() {{ color = {}; }}"
ALIASED_TEXTURES = """
    layout(binding = 0) uniform sampler2D maps[2];
    layout(binding = 0) uniform sampler3D volumes[2];
    layout(location = 0) out vec4 color;
    void main() { color = texture(maps[0], vec2(0.3)) - texture(volumes[1], vec3(0.6)); }
"""
# Sums three push constants. If the counter's phi comes first, SPIRV-Cross reads the next three.
LOOP = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %color %push
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %color Location 0
    OpDecorate %array ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %nothing = OpConstant %float 0
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %three = OpConstant %int 3
    %four = OpConstant %int 4
    %array = OpTypeArray %float %four
    %block = OpTypeStruct %array
    %block_pointer = OpTypePointer PushConstant %block
    %term_pointer = OpTypePointer PushConstant %float
    %color_pointer = OpTypePointer Output %float
    %push = OpVariable %block_pointer PushConstant
    %color = OpVariable %color_pointer Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpBranch %header
    %header = OpLabel
    {}
    {}
    %more = OpSLessThan %bool %i %three
    OpLoopMerge %exit %body None
    OpBranchConditional %more %body %exit
    %body = OpLabel
    %place = OpAccessChain %term_pointer %push %zero %i
    %term = OpLoad %float %place
    %next_sum = OpFAdd %float %sum %term
    %next_i = OpIAdd %int %i %one
    OpBranch %header
    %exit = OpLabel
    OpStore %color %sum
    OpReturn
    OpFunctionEnd
"""
COUNTER_PHI = "%i = OpPhi %int %zero %entry %next_i %body"
SUM_PHI = "%sum = OpPhi %float %nothing %entry %next_sum %body"


class RoundTripTestCase(SetTestCase):
    def draw(self, *options, status=0):
        options = ("--only", "draw", "--verifier", harness.SPVLTO_VERIFY, *options)
        return self.run_script("translate.py", *options, status=status)


class Survival(RoundTripTestCase):
    def check(self):
        """None is harmed, and most are compared."""
        self.optimize()
        output = self.draw()
        same = int(re.search(r"(?m)^(\d+) draw the same", output)[1])
        self.assertGreaterEqual(same, 2 / 3 * len(list(self.original.iterdir())), output)

    def test_examples(self):
        self.add_examples()
        self.check()

    def check_cases(self, batch):
        self.add_cases(CASES[batch::BATCHES])
        self.check()

    def check_generated(self, batch):
        self.add_generated(SEEDS[batch::BATCHES])
        self.check()


def add_tests(batch):
    setattr(Survival, f"test_cases_{batch}", lambda self: self.check_cases(batch))
    setattr(Survival, f"test_generated_{batch}", lambda self: self.check_generated(batch))


for each in range(BATCHES):
    add_tests(each)


class Verdicts(RoundTripTestCase):
    def add_colour(self, side, value, *flags):
        self.add_sky(side, *flags, vert=VERTEX, frag=FRAGMENT.format(value))

    def add_loop(self, side, *phis):
        self.add_sky(side, vert=VERTEX)
        harness.assemble(LOOP.format(*phis), side / "sky/frag.spv")
        self.describe_sky(side, ["vert.spv", "frag.spv"])

    def test_a_fault_that_only_translation_shows_is_caught(self):
        self.add_loop(self.original, SUM_PHI, COUNTER_PHI)
        self.add_loop(self.optimized, COUNTER_PHI, SUM_PHI)
        harness.draw(self.original / "sky/pipeline.json", self.optimized)
        output = self.draw("--keep", self.folder / "kept", status=1)
        self.assertIn("sky is harmed: differs", output)
        self.assertIn(
            "for (", (self.folder / "kept/sky/optimized/translated/shader.frag").read_text()
        )

    def test_an_input_that_does_not_survive_is_counted_apart(self):
        for side in (self.original, self.optimized):
            self.add_loop(side, COUNTER_PHI, SUM_PHI)
        output = self.draw()
        self.assertIn("sky never survived: differs", output)
        self.assertIn("0 draw the same after translation, 1 never did, 0 no longer do", output)

    def test_glsl_that_does_not_compile_is_caught(self):
        for side in (self.original, self.optimized):
            self.add_colour(side, 1)
        module = self.optimized / "sky/frag.spv"
        harness.assemble(harness.disassemble(module).replace("Location 0", "Location 9999"), module)
        self.assertIn("sky is harmed: uncompiled", self.draw(status=1))

    def test_a_blank_picture_is_counted_apart(self):
        for side in (self.original, self.optimized):
            self.add_sky(side, vert=VERTEX, frag="void main() { discard; }")
        self.assertIn("0 never did, 0 no longer do, 1 cannot be drawn", self.draw())

    def test_entry_names_and_old_versions_are_kept(self):
        flags = ("--target-env", "vulkan1.0", "-e", "shade", "--source-entrypoint", "main")
        self.add_colour(self.original, 1, *flags)
        self.optimize()
        self.assertIn("1 draw the same", self.draw())

    def test_a_layer_from_the_vertex_stage_is_compared(self):
        extension = "#extension GL_ARB_shader_viewport_layer_array : require\n"
        vertex = extension + VERTEX.replace("= p;", "= p; gl_Layer = 1;")
        for side in (self.original, self.optimized):
            self.add_sky(side, vert=vertex, frag=FRAGMENT.format(1))
        self.assertIn("1 draw the same", self.draw())

    def test_aliased_textures_of_unknown_depth_are_compared(self):
        for side in (self.original, self.optimized):
            self.add_sky(side, vert=VERTEX, frag=ALIASED_TEXTURES)
            module = side / "sky/frag.spv"
            text, count = re.subn(r"(OpTypeImage \S+ \w+) 0", r"\1 2", harness.disassemble(module))
            self.assertEqual(count, 2)
            harness.assemble(text, module)
        self.assertIn("1 draw the same", self.draw())

    def test_the_cache_hides_no_change(self):
        cache = self.folder / "cache"
        for side in (self.original, self.optimized):
            self.add_colour(side, 1)
        self.assertIn("1 draw the same", self.draw("--cache", cache))
        entries = set(cache.iterdir())
        self.assertIn("1 draw the same", self.draw("--cache", cache))
        self.assertEqual(set(cache.iterdir()), entries)
        self.add_colour(self.optimized, 2)
        self.assertIn("sky is harmed: differs", self.draw("--cache", cache, status=1))
