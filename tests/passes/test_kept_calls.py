"""Which calls stay, and what the other passes can still do across them."""

import re

import harness
from generated.inputs import write_input
from generated.pipelines import generate
from link.support import count
from measure import measure_module
from passes.support import LOCAL, PassTest, main, module, with_hint

CALL = "OpFunctionCall"
# Large enough that a few copies of it are not worth having.
WORK = "".join(f"c = sin(c.yzwx * {n}.5) + cos(c);\n" for n in range(12))
VARYINGS = """
    OUT(0) vec4 v; OUT(1) vec4 w;
    void main() { gl_Position = a; v = LIVE(a); w = DEAD(a); }"""


def four_calls(call):
    swizzles = ("xyzw", "yzwx", "zwxy", "wxyz")
    return "color = " + " + ".join(call.format(f"v.{each}") for each in swizzles) + ";"


class Choices(PassTest):
    def hinted(self, hint, body, callee):
        return with_hint(self.assembly("frag", main(body, callee)), hint)

    def test_large_function_with_several_calls_stays(self):
        callee = f"vec4 f(vec4 c) {{ {WORK} return c; }}"
        self.check(main(four_calls("f({})"), callee), loses=[LOCAL], counts={CALL: 4, "Sin": 12})

    def test_small_function_goes(self):
        self.check(main(four_calls("f({})"), "vec4 f(vec4 c) { return sin(c); }"), loses=[CALL])

    def test_dont_inline_keeps_a_sole_call(self):
        source = self.hinted("DontInline", "color = f(v);", "vec4 f(vec4 c) { return sin(c); }")
        self.check(source, has=["DontInline"], counts={CALL: 1})

    def test_dont_inline_can_be_removed(self):
        source = self.hinted("DontInline", "color = f(v);", "vec4 f(vec4 c) { return sin(c); }")
        output = self.folder / "out.spv"
        binary = self.compile("frag", source)
        harness.tool(harness.SPVLTO_OPT, "--remove-dont-inline", binary, "-o", output)
        self.assertNotIn(CALL, harness.disassemble(output))

    def test_inline_may_more_than_double_the_stage(self):
        callee = f"vec4 f(vec4 c) {{ {WORK} return c; }}"
        source = self.hinted("Inline", four_calls("f({0}) + f({0} * 2)"), callee)
        self.check(source, loses=[CALL], counts={"Sin": 96})

    def test_constant_that_decides_a_branch_is_inlined(self):
        callee = f"vec4 f(vec4 c, int mode) {{ if (mode + 1 == 1) return c; {WORK} return c; }}"
        body = (
            "int m = int(v.x * 4); color = f(v, m) + f(v.yxwz, m + 1) + f(v.wzyx, m + 2) + f(v, 0);"
        )
        self.check(main(body, callee), counts={CALL: 3, "Sin": 12})

    def test_calls_that_double_at_each_level_do_not_double_the_stage(self):
        """Each level writes a global, which is a reason to inline."""
        levels = ["vec4 g; void f0(vec4 c) { g = g * 0.5 + sin(c); }"]
        levels += [f"void f{n + 1}(vec4 c) {{ f{n}(c); f{n}(c.yzwx); }}" for n in range(7)]
        self.check(main("g = v; f7(v); color = g;", "\n".join(levels)), has=[CALL])
        before, after = (measure_module(m) for m in (self.inputs["frag"], self.output("frag")))
        self.assertLessEqual(after["instructions"], 2 * before["instructions"])

    def test_parameter_that_adds_coherent_keeps_its_call(self):
        callee = """
            layout(binding = 0) writeonly uniform image2D trail;
            vec4 f(coherent writeonly image2D image) { return vec4(imageSize(image), 0, 1); }"""
        self.check(main("color = v + f(trail);", callee), counts={CALL: 1})


class AcrossCalls(PassTest):
    def check_varying_dies(self, body, callee):
        source = self.assembly("frag", main(body, f"IN(1) vec4 w; {callee}"))
        self.optimize(vert=VARYINGS, frag=with_hint(source, "DontInline"))
        self.assert_has("frag", CALL)
        self.assert_locations(vert=1)

    def test_unused_parameter(self):
        callee = "vec4 f(vec4 c, vec4 d) { return LIVE(c); }"
        self.check_varying_dies("color = f(v, w) + f(v.wzyx, w);", callee)
        self.assertEqual(count("OpFunctionParameter", self.text("frag")), 1)

    def test_parameter_that_is_only_returned(self):
        callee = "vec4 f(vec4 c, vec4 d) { return c; }"
        self.check_varying_dies("color = f(v, w) + f(v.wzyx, w);", callee)

    def test_unused_lanes_of_a_parameter(self):
        callee = "vec2 f(vec4 c) { return LIVE(c.xy); }"
        self.check_varying_dies("color = f(vec4(v.xy, w.zw)).xyxy;", callee)

    def test_unused_lanes_of_the_result(self):
        callee = """
            vec4 f(vec4 c, vec4 d) {
                if (c.x < c.y) return vec4(c.zw, d.xy);
                return vec4(c.xy, d.zw);
            }"""
        self.check_varying_dies("color = f(v, w).xyxy;", callee)

    def test_unused_result_of_a_call_with_an_effect(self):
        callee = "vec4 f(vec4 c, vec4 d) { color = c; return DEAD(d); }"
        self.check_varying_dies("f(v, w);", callee)

    def test_unused_out_parameter_through_two_calls(self):
        callee = """
            void g(inout vec4 c, vec4 d, out vec4 e) { c = LIVE(c); e = DEAD(d); }
            void f(inout vec4 c, vec4 d, out vec4 e) { g(c, d, e); c += 1; }"""
        self.check_varying_dies("vec4 c = v, e; f(c, w, e); color = c;", callee)

    def test_constant_that_every_call_passes(self):
        callee = "vec4 f(vec4 c, bool other) { return other ? DEAD(w) : c; }"
        self.check_varying_dies("color = f(v, false) + f(v.wzyx, false);", callee)

    def test_inout_parameter_carries_over_between_trips(self):
        callee = "float f(inout vec4 c, vec4 d) { d.x += c.y; c = c.yzwx + d; return d.x; }"
        body = "vec4 c = v; color = v; for (float i = 0; i < 3 + v.x; i++) color += f(c, v);"
        source = with_hint(self.assembly("frag", main(body, callee)), "DontInline")
        self.check(source, loses=[LOCAL], counts={CALL: 1})

    def test_an_image_is_made_in_the_block_of_the_call_that_takes_it(self):
        """Inlining the first call splits the block that loads the second one's image."""
        source = module(
            """%loaded = OpLoad %image %map
            %first = OpFunctionCall %vec4 %branchy %value
            %result = OpFunctionCall %vec4 %fetch %first %loaded""",
            notes="OpDecorate %map DescriptorSet 0 OpDecorate %map Binding 0",
            types="""%plain = OpTypeImage %float 2D 0 0 0 1 Unknown
                %image = OpTypeSampledImage %plain
                %handle = OpTypePointer UniformConstant %image
                %map = OpVariable %handle UniformConstant
                %unary = OpTypeFunction %vec4 %vec4
                %binary = OpTypeFunction %vec4 %vec4 %image""",
            functions="""%branchy = OpFunction %vec4 None %unary
                %c = OpFunctionParameter %vec4
                %start = OpLabel
                %red = OpCompositeExtract %float %c 0
                %is_bright = OpFOrdGreaterThan %bool %red %f2
                OpSelectionMerge %rest None
                OpBranchConditional %is_bright %drop %rest
                %drop = OpLabel
                OpKill
                %rest = OpLabel
                OpReturnValue %c
                OpFunctionEnd
                %fetch = OpFunction %vec4 DontInline %binary
                %at = OpFunctionParameter %vec4
                %texture = OpFunctionParameter %image
                %body = OpLabel
                %texel = OpImageSampleExplicitLod %vec4 %texture %at Lod %f0
                OpReturnValue %texel
                OpFunctionEnd""",
        ).replace("%used %color", "%used %color %map")
        call_block = next(b for b in self.transform(source).split("OpLabel") if CALL in b)
        self.assertIn("OpLoad", call_block)

    def test_generated_pipelines_with_no_call_inlined(self):
        calls = 0
        for seed in range(12):
            manifest = self.folder / f"in/seed-{seed}/pipeline.json"
            write_input(generate(seed), manifest.parent)
            for binary in manifest.parent.glob("*.spv"):
                text = with_hint(harness.disassemble(binary, "--raw-id"), "DontInline")
                harness.assemble(text, binary, "spv" + re.search(r"Version: (\S+)", text)[1])
            harness.tool(harness.SPVLTO, manifest, "-q", "-o", self.folder / "out")
            output = self.folder / f"out/seed-{seed}"
            harness.validate_pipeline(output)
            harness.draw(manifest, self.folder / "out")
            calls += sum(count(CALL, harness.disassemble(m)) for m in output.glob("*.spv"))
        self.assertGreater(calls, 5)
