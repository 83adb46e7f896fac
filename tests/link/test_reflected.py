"""The declarations that stay for reflection, and what --drop-unused removes."""

import json
import re

import harness
from link.support import FRAGMENT, VERTEX
from passes.support import PASS_THROUGH
from varyings.support import VaryingTest, pair

# Dead code uses one of each kind, and nothing uses another.
DEAD_USES = """
    IN(1) vec2 uv; IN(2) mat2 ignored;
    layout(constant_id = 8) const int count = 2;
    layout(constant_id = 9) const int bias = 1;
    const int shifted = bias + 3;
    struct Light { vec4 tint; };
    layout(binding = 3) uniform sampler2D heights[count];
    layout(binding = 4) uniform Lights { Light lights[2]; } idle;
    layout(push_constant) uniform Push { float scale; } pushed;
    OUT(0) vec4 used; OUT(1) vec4 unused;
    void main() {
        gl_Position = a;
        used = LIVE(a);
        unused = DEAD(textureLod(heights[0], uv, shifted) * pushed.scale);
    }"""
RESOURCES = ("%heights Binding 3", "%idle Binding 4", "%pushed = OpVariable", '"tint"', '"scale"')
CONSTANTS = ("%count SpecId 8", "%bias SpecId 9")
ATTRIBUTES = ("%uv Location 1", "%ignored Location 2")
TWO_COLOURS = """IN(0) vec4 used; OUT(1) vec4 glow;
    void main() { glow = DEAD(used); glow += 1; color = used; }"""
STRAY_INPUT = PASS_THROUGH.replace(
    "OpDecorate %a", 'OpName %stray "stray" OpDecorate %stray Location 5 OpDecorate %a'
).replace("%a = OpVariable", "%stray = OpVariable %input Input %a = OpVariable")
OLD_TARGET = ("--target-env", "vulkan1.1")


class ReflectedTest(VaryingTest):
    def listed(self, module):
        """The names of the variables in the entry point's interface."""
        line = re.search(r'OpEntryPoint .*"main"(.*)', harness.disassemble(module))[1]
        return set(re.findall(r"%(\w+)", line))

    def unused(self):
        (pipeline,) = json.loads((self.folder / "report.json").read_text())["pipelines"]
        keys = ("unused_attributes", "unused_bindings", "unused_push_constants")
        return [(each["name"], each["kept"]) for key in keys for each in pipeline[key]]


class Options(ReflectedTest):
    def check_kept(self, options, *kept):
        self.build(*options, vert=DEAD_USES, frag=FRAGMENT)
        gone = [each for each in (*RESOURCES, *CONSTANTS, *ATTRIBUTES) if each not in kept]
        self.assert_code("vert", has=kept, loses=[*gone, "OpImageSample", "%unused"])
        self.assert_same()

    def test_by_default_only_the_code_goes(self):
        self.check_kept([], *RESOURCES, *CONSTANTS, *ATTRIBUTES)

    def test_drop_unused(self):
        self.check_kept(["--drop-unused"])

    def test_preserve_bindings_spares_push_constants_and_array_lengths_too(self):
        self.check_kept(["--drop-unused", "--preserve-bindings"], *RESOURCES, CONSTANTS[0])

    def test_preserve_spec_constants(self):
        self.check_kept(["--drop-unused", "--preserve-spec-constants"], *CONSTANTS)

    def test_strip_debug_takes_only_the_names(self):
        self.build("--strip-debug", vert=DEAD_USES, frag=FRAGMENT)
        kept = ["Binding 3", "Binding 4", "PushConstant", "SpecId 9", "Location 2"]
        self.assert_code("vert", has=kept, loses=["OpName"])

    def test_baked_constant_goes(self):
        self.build(vert=DEAD_USES, frag=FRAGMENT, extra={"vert": {"specialize": {"bias": 2}}})
        self.assert_code("vert", has=["SpecId 8"], loses=["SpecId 9"])

    def test_a_batch_that_shares_a_fragment_stage_obeys_the_options(self):
        frag = self.compile("frag", "layout(binding = 2) uniform sampler2D idle;" + FRAGMENT)
        pipelines = [
            {"name": name, "stages": [self.compile("vert", source, name=name), frag]}
            for name, source in (("one", VERTEX), ("two", DEAD_USES))
        ]
        manifest = self.folder / "batch.json"
        manifest.write_text(json.dumps({"pipelines": pipelines}, default=str))
        for options in ([], ["--drop-unused"], ["--max-variants", "1"]):
            harness.tool(harness.SPVLTO, manifest, "-o", self.folder / "out", *options)
            for name in ("one", "two"):
                text = harness.disassemble(self.folder / "out" / name / "frag.spv")
                self.assertEqual("Binding 2" in text, "--drop-unused" not in options, options)


class EntryPoint(ReflectedTest):
    def test_lists_what_the_original_listed(self):
        for flags in (OLD_TARGET, ()):
            with self.subTest(flags):
                vert = self.compile("vert", DEAD_USES, *flags)
                self.build(vert=vert, frag=self.compile("frag", FRAGMENT, *flags))
                self.assertEqual(self.listed(self.output("vert")), self.listed(vert) - {"unused"})
                self.assert_has("vert", *RESOURCES)

    def test_unlisted_descriptor_stays_unlisted(self):
        source = re.sub(r"(OpEntryPoint .*) %idle\b", r"\1", self.assembly("vert", DEAD_USES))
        self.build(vert=source, frag=FRAGMENT)
        self.assert_has("vert", "%idle Binding 4")
        self.assertNotIn("idle", self.listed(self.output("vert")))

    def test_the_only_one_keeps_an_unlisted_attribute(self):
        self.build(vert=STRAY_INPUT, frag=FRAGMENT)
        self.assert_has("vert", "%stray Location 5")
        self.assertNotIn("stray", self.listed(self.output("vert")))

    def test_attribute_of_another_goes(self):
        other = 'OpEntryPoint Vertex %main "other" %a %position %used %stray OpName'
        source = STRAY_INPUT.replace("OpName", other)
        self.build(vert=source, frag=FRAGMENT, extra={"vert": {"entry": "main"}})
        self.assert_code("vert", loses=["Location 5"])


class ColourOutputs(ReflectedTest):
    def test_masked_one_stays_declared_and_is_reported_as_eliminated(self):
        state = {"color_write_masks": ["rgba", ""]}
        self.build(vert=VERTEX, frag=TWO_COLOURS, state=state)
        self.assert_code(has=["%glow Location 1", "OpEntryPoint .*%glow"], loses=["OpStore %glow"])
        self.assertEqual(self.eliminated(1), [("glow", 1, [0, 1, 2, 3], "unread")])
        self.assert_same()
        self.build("--drop-unused", vert=VERTEX, frag=TWO_COLOURS, state=state)
        self.assert_code(loses=["%glow"])
        self.assertEqual(self.eliminated(1), [("glow", 1, [0, 1, 2, 3], "unread")])

    def test_they_stay_under_rasterizer_discard(self):
        """Not drawn: nothing is rasterized."""
        self.build(vert=VERTEX, frag=TWO_COLOURS, state={"rasterizer_discard": True})
        self.assert_code(has=["%color Location 0", "%glow Location 1"], loses=["OpStore"])


class MovedCode(ReflectedTest):
    def test_stage_reads_through_a_block_that_it_declared_and_never_used(self):
        block = "layout(push_constant) uniform Push { vec4 p; };"
        stages = pair(f"{block} IO(0) vec4 u; IO(1) vec4 v;", "u = b; v = p;", "u * v")
        extra = {"frag": {"may_read": ["push_constants"]}}
        self.check_outputs(stages, "0 v4float", options=["--move-code"], extra=extra)
        self.assertEqual(self.text("frag").count(" PushConstant\n"), 1)
        self.assert_has("vert", "OpVariable .* PushConstant")
        self.assertEqual(self.unused(), [])


class Reports(ReflectedTest):
    def test_they_list_the_same_either_way(self):
        names = ["uv", "ignored", "ignored", "heights", "idle", "pushed"]
        for options, fate in (([], "still declared"), (["--drop-unused"], "dropped")):
            summary = self.link(*options, vert=DEAD_USES, frag=FRAGMENT).stdout
            self.assertEqual(self.unused(), [(name, not options) for name in names])
            self.assertRegex(summary, f"attribute  uv +location 1: {fate}\n")
            self.assertRegex(summary, f"binding  idle +set 0, binding 4: {fate}\n")
            self.assertRegex(summary, f"block  pushed +push constants: {fate}\n")

    def test_one_from_before_the_kept_key_opens_as_a_baseline(self):
        self.link(vert=DEAD_USES, frag=FRAGMENT)
        report = json.loads((self.folder / "report.json").read_text())
        (pipeline,) = report["pipelines"]
        del pipeline["unused_push_constants"]
        for each in pipeline["unused_attributes"] + pipeline["unused_bindings"]:
            del each["kept"]
        baseline = self.folder / "baseline.json"
        baseline.write_text(json.dumps(report))
        result = self.link("--baseline", baseline, vert=DEAD_USES, frag=FRAGMENT)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
