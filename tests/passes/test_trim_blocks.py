"""-Os takes unread members out of uniform and push-constant blocks."""

import re

import harness
from passes.support import PassTest, main

BLOCK = "layout(binding = 0) uniform U { mat4 spare; vec4 tint; float idle; vec4 glow; } u;"
LIGHTS = """
    struct Light { vec4 spare; vec4 tint; float idle; };
    layout(binding = 0) uniform U { mat4 first; Light lights[4]; } u;"""
PICK = "u.lights[int(v.x * 8) & 3]"


class TrimBlocksTest(PassTest):
    def members(self, struct, stage="frag"):
        return re.findall(rf'OpMemberName %{struct} \d+ "(\w+)"', self.text(stage))

    def test_read_members_keep_their_offsets(self):
        self.check(
            main("color = u.tint * v + u.glow;", BLOCK),
            "-Os",
            loses=["OpTypeMatrix"],
            has=["%U 0 Offset 64", "%U 1 Offset 96"],
        )
        self.assertEqual(self.members("U"), ["tint", "glow"])

    def test_the_verifier_sees_a_wrong_offset(self):
        self.transform(main("color = u.tint * v;", BLOCK), "-Os")
        harness.assemble(self.text("frag").replace("Offset 64", "Offset 96"), self.output("frag"))
        result = harness.run_verifier(
            self.folder / "pipeline.json", "--against", self.folder / "out", cwd=self.folder
        )
        self.assertRegex(result.stdout, "^differs")

    def test_push_constants(self):
        block = "layout(push_constant) uniform P { vec4 spare; vec4 tint; vec4 idle; } p;"
        self.check(main("color = p.tint * v;", block), "-Os", has=["%P 0 Offset 16"])
        self.assertEqual(self.members("P"), ["tint"])

    def test_an_array_of_structs_keeps_its_stride(self):
        self.check(main(f"color = {PICK}.tint;", LIGHTS), "-Os", has=["ArrayStride 48"])
        self.assertEqual((self.members("U"), self.members("Light")), (["lights"], ["tint"]))

    def test_a_struct_that_is_loaded_whole(self):
        self.check(main(f"Light l = {PICK}; color = l.tint * l.idle;", LIGHTS), "-Os")

    def test_a_storage_buffer_stays_whole_with_the_structs_that_it_shares(self):
        buffer = "layout(binding = 1, std140) readonly buffer B { vec4 pad; Light one; } b;"
        shader = main(f"color = {PICK}.tint * b.one.idle;", LIGHTS + buffer)
        for target in ("vulkan1.0", "vulkan1.2"):
            with self.subTest(target):
                self.check(self.compile("frag", shader, "--target-env", target), "-Os")
                self.assertEqual(self.members("B"), ["pad", "one"])
                self.assertRegex(self.text("frag"), r'OpMemberName %Light\w* 0 "spare"')

    def test_blocks_stay_whole_for_reflection(self):
        for options in (["--drop-unused"], ["-Os", "--preserve-bindings"]):
            with self.subTest(options):
                self.transform(main("color = u.tint * v;", BLOCK), *options)
                self.assertEqual(self.members("U"), ["spare", "tint", "idle", "glow"])

    def test_stages_that_declare_one_binding_differently(self):
        vert = """
            layout(binding = 0) uniform U { vec4 scale; vec4 bias; } u; OUT(0) vec4 v;
            void main() { gl_Position = a; v = a * u.bias; }"""
        self.optimize("-Os", vert=vert, frag=main("color = u.tint * v + u.glow;", BLOCK))

    def test_debug_info_does_not_describe_a_trimmed_block(self):
        frag = self.compile("frag", main("color = u.tint * v;", BLOCK), "-gVS")
        self.check(frag, "-Os", loses=[r"DebugGlobalVariable .* %u "])
        self.assertEqual(self.members("U"), ["tint"])

    def test_a_small_function_with_many_calls_stays(self):
        calls = " + ".join(f"shade(v.{lane})" for lane in "xyzw")
        function = (
            "float shade(float x) { return sin(x) * x + cos(x * x) * exp(x) - sqrt(x * x + 1); }"
        )
        shader = main(f"color = vec4({calls});", function)
        self.assertNotIn("OpFunctionCall", self.transform(shader))
        self.check(shader, "-Os", counts={"OpFunctionCall": 4})
