"""What SPIRV-Cross translates before optimization, it translates afterwards: bench/translate.py."""

import json
import sys

import harness

SOURCES = harness.ROOT / "pipelines"
VERTEX = "layout(location = 0{}) out {} v; void main() {{ v = {}; gl_Position = vec4(1); }}"
FRAGMENT = """
    layout(location = 0) in float v; layout(location = 0) out vec4 color;
    void main() { color = vec4(v); }
"""


class Translation(harness.TestCase):
    def check(self):
        script = harness.ROOT / "bench/translate.py"
        return harness.execute(sys.executable, script, self.folder / "in", self.folder / "out")

    def test_the_examples_translate_and_link(self):
        manifests = []
        for example in sorted(SOURCES.glob("*.json")):
            folder = self.folder / "in" / example.stem
            description = json.loads(example.read_text())
            for index, module in enumerate(description["stages"]):
                source = SOURCES / module.removesuffix(".spv")
                stage = source.suffix[1:]
                harness.glsl(stage, source.read_text(), folder / f"{stage}.spv", f"-I{SOURCES}")
                description["stages"][index] = f"{stage}.spv"
            manifests.append(folder / example.name)
            manifests[-1].write_text(json.dumps(description))
        harness.tool(harness.SPVLTO, *manifests, "-q", "-o", self.folder / "out")

        result = self.check()
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        for check in ("to MSL", "to HLSL", "to ESSL 3.2", "as ESSL 3.2"):
            self.assertRegex(result.stdout, rf"(?m)^[1-9]\d* \w+ {check},")

    def check_replacement(self, vertex):
        for side, source in (("in", VERTEX.format("", "float", "1")), ("out", vertex)):
            harness.glsl("vert", source, self.folder / side / "sky/vert.spv")
            harness.glsl("frag", FRAGMENT, self.folder / side / "sky/frag.spv")
        result = self.check()
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        return result.stdout

    def test_a_component_decoration_is_caught(self):
        output = self.check_replacement(VERTEX.format(", component = 1", "float", "1"))
        self.assertIn("sky/vert.spv does not translate to ESSL 3.2", output)

    def test_varyings_of_two_types_are_caught(self):
        output = self.check_replacement(VERTEX.format("", "vec2", "vec2(1)"))
        self.assertIn("sky does not link as ESSL 3.0", output)
