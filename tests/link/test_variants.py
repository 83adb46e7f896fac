"""Many variants of one module: each draws as the original does with its constants."""

import json
import shutil

import harness
from link.support import LinkTest

UBER = harness.ROOT / "bench/uber"
VARIANTS = json.loads((UBER / "variants.json").read_text())["pipelines"]
SIZED = """
    layout(constant_id = 0) const int COUNT = 2;
    layout(constant_id = 1) const bool IS_LIT = true;
    layout(binding = 0) uniform Lights { vec4 lights[COUNT]; };
    IN(0) vec4 used; IN(1) vec4 normal;
    void main() {
        color = used;
        if (IS_LIT)
            for (int i = 0; i < COUNT; i++) color += lights[i] * normal;
    }"""
VERTEX = """
    OUT(0) vec4 used; OUT(1) vec4 normal;
    void main() { gl_Position = a; used = a.wzyx; normal = a * a; }"""


class Variants(LinkTest):
    def run_batch(self, pipelines, out, *options):
        manifest = self.folder / "in" / f"{out}.json"
        manifest.write_text(json.dumps({"pipelines": pipelines}))
        result = harness.run(manifest, "-o", self.folder / out, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return manifest

    def modules(self, out):
        folder = self.folder / out
        return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*.spv")}

    def check_batch(self, pipelines, *options):
        """In a batch the variants share one parsed module, which must change no byte."""
        manifest = self.run_batch(pipelines, "together", *options)
        for pipeline in pipelines:
            self.run_batch([pipeline], "alone", *options)
            harness.validate_pipeline(self.folder / "alone" / pipeline["name"])
        self.assertEqual(self.modules("together"), self.modules("alone"))
        harness.draw(manifest, self.folder / "together")

    def sized_variants(self, *constants):
        self.compile("vert", VERTEX)
        self.compile("frag", SIZED)
        return [
            {"name": f"v{i}", "stages": ["vert.spv", {"module": "frag.spv", "specialize": each}]}
            for i, each in enumerate(constants)
        ]

    def test_variants_that_agree_on_the_length_of_an_array(self):
        self.check_batch(
            self.sized_variants(
                {"COUNT": 3, "IS_LIT": True}, {"IS_LIT": False, "COUNT": 3}, {"COUNT": 3}
            )
        )

    def test_variants_that_differ_in_the_length_of_an_array(self):
        self.check_batch(
            self.sized_variants({"COUNT": 3, "IS_LIT": True}, {"0": 1}, {"IS_LIT": False}, {})
        )

    def test_one_bad_value_does_not_stop_the_other_variants(self):
        pipelines = self.sized_variants({"IS_LIT": 2}, {"IS_LIT": True}, {"IS_LIT": False})
        manifest = self.folder / "in/variants.json"
        manifest.write_text(json.dumps({"pipelines": pipelines}))
        result = harness.run(manifest, "-o", self.folder / "out")
        self.assertEqual(result.returncode, 1)
        self.assertEqual({path.parts[0] for path in self.modules("out")}, {"v1", "v2"})

    def test_a_colour_output_that_a_constant_switches_off_stays_unwritten(self):
        fragment = """
            layout(constant_id = 0) const bool HAS_GLOW = true;
            IN(0) vec4 used; OUT(1) vec4 glow;
            void main() { color = used; if (HAS_GLOW) { glow = vec4(1); glow.a = 0.5; } }"""
        baked = {"module": self.compile("frag", fragment), "specialize": {"HAS_GLOW": False}}
        self.assert_valid(self.run_manifest([self.compile("vert", VERTEX), baked]))
        self.assert_has("frag", "OpStore %color")
        self.assert_lacks("frag", "OpStore %glow")

    def compile_uber_shader(self):
        sources = shutil.copytree(UBER, self.folder / "in")
        for name in ("scene.vert", "scene.frag"):
            harness.tool("glslangValidator", "-V", "-o", f"{name}.spv", name, cwd=sources)

    def test_the_uber_shader(self):
        self.compile_uber_shader()
        self.check_batch(VARIANTS)
        sizes = [len(words) for path, words in self.modules("together").items()]
        self.assertEqual(len(set(sizes)), 2 * len(VARIANTS))

    def test_the_uber_shader_for_size(self):
        self.compile_uber_shader()
        self.check_batch(VARIANTS[:2], "-Os")
