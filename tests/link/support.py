"""Builds a pipeline from inline shaders, optimizes it and checks what became of marked work.

In GLSL, LIVE(x) marks work that must stay and DEAD(x) work that must go. They are Cosh and Sinh,
which assembly uses directly. No two marks in a stage may have the same argument, or they could be
merged. Each vertex shader has an attribute `a`, and each fragment shader an output `color`.

Every pipeline must draw something, so its last stage before the rasterizer needs a position. With
tessellation, TESSELLATE sets the levels, and CORNER is a position that differs at each vertex.
"""

import json
import re

import harness
from measure import measure_module
from spirv import STAGES

MACROS = """
#define LIVE(x) cosh(x)
#define DEAD(x) sinh(x)
#define IN(n) layout(location = n) in
#define OUT(n) layout(location = n) out
#define ID gl_InvocationID
#define TESSELLATE gl_TessLevelOuter[ID] = 2; gl_TessLevelInner[0] = 2
#define CORNER vec4(gl_TessCoord, 1)
"""
MESH_EXTENSION = "#extension GL_EXT_mesh_shader : require\n"
PRELUDES = {
    "vert": "IN(0) vec4 a;",
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 2) out;",
    "task": MESH_EXTENSION,
    "mesh": MESH_EXTENSION
    + "layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;",
    "frag": "OUT(0) vec4 color;",
    "comp": "",
}

# A pair in which location 0 is live and location 1 is dead.
VERTEX = """
    OUT(0) vec4 used; OUT(1) vec4 unused;
    void main() { gl_Position = a; used = LIVE(a); unused = DEAD(a); }"""
FRAGMENT = "IN(0) vec4 used; void main() { color = used; }"
FRAGMENT_WITHOUT_INPUTS = "void main() { color = vec4(1); }"


def count(word, text):
    return len(re.findall(rf"\b{word}\b", text))


class LinkTest(harness.TestCase):
    """Each stage is a keyword such as vert=, whose value is GLSL, assembly or a module's path."""

    def compile(self, stage, source, *flags, name=None):
        path = self.folder / "in" / f"{name or stage}.spv"
        if "OpMemoryModel" in source:
            harness.validate(harness.assemble(source, path))
            return path
        return harness.glsl(stage, f"{MACROS}{PRELUDES[stage]}\n{source}", path, *flags)

    def assembly(self, stage, source, *flags):
        """The text of a GLSL shader's module, for a test to edit."""
        return harness.disassemble(self.compile(stage, source, *flags))

    def run_manifest(self, stages, *options):
        manifest = self.folder / "pipeline.json"
        manifest.write_text(json.dumps({"stages": stages}, default=str))
        return harness.run(manifest, "-o", self.folder / "out", "--no-pack", *options)

    def attempt(self, *options, keep=None, **stages):
        """Runs spvlto. `keep` maps stages to their lists."""
        self.inputs = {
            stage: self.compile(stage, source) if isinstance(source, str) else source
            for stage, source in stages.items()
        }
        entries = [
            {"module": module, "keep": (keep or {}).get(stage, [])}
            for stage, module in self.inputs.items()
        ]
        return self.run_manifest(entries, *options)

    def optimize_without_drawing(self, *options, **stages):
        """Asserts valid output with just the LIVE work left. A test says why it cannot draw."""
        result = self.attempt(*options, **stages)
        self.assert_valid(result)
        for stage, module in self.inputs.items():
            before, after = harness.disassemble(module), self.text(stage)
            self.assertEqual(count("Sinh", after), 0, f"{stage} kept dead work:\n{after}")
            self.assertGreaterEqual(
                count("Cosh", after), count("Cosh", before), f"{stage} lost live work:\n{after}"
            )
        return result

    def optimize(self, *options, **stages):
        """Also asserts that the pipeline draws something, and the same as before."""
        result = self.optimize_without_drawing(*options, **stages)
        self.assert_same()
        return result

    def assert_same(self, **environment):
        harness.draw(self.folder / "pipeline.json", self.folder / "out", environment)

    def output(self, stage):
        return self.folder / "out/pipeline" / f"{stage}.spv"

    def text(self, stage):
        return harness.disassemble(self.output(stage))

    def assert_valid(self, result):
        self.assertEqual(result.returncode, 0, result.stderr)
        harness.validate_pipeline(self.folder / "out/pipeline")

    def assert_refused(self, result, *patterns):
        self.assertEqual(result.returncode, 1, result.stderr)
        for pattern in ("error", *patterns):
            self.assertRegex(result.stderr, pattern)
        self.assertEqual([stage for stage in STAGES if self.output(stage).exists()], [])

    def assert_has(self, stage, *patterns):
        text = self.text(stage)
        for pattern in patterns:
            self.assertRegex(text, pattern)

    def assert_lacks(self, stage, *patterns):
        text = self.text(stage)
        for pattern in patterns:
            self.assertNotRegex(text, pattern)

    def assert_locations(self, **expected):
        """Asserts how many output locations each given stage has left."""
        actual = {stage: measure_module(self.output(stage))["locations"] for stage in expected}
        self.assertEqual(actual, expected)

    def assert_locations_at_most(self, **bounds):
        for stage, bound in bounds.items():
            self.assertLessEqual(measure_module(self.output(stage))["locations"], bound, stage)
