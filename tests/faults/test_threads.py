"""Threads that share modules write what one thread does. CI adds ThreadSanitizer."""

from cli import fixtures
from cli.fixtures import STAGES, contents

FRAGMENT = """
layout(constant_id = 0) const int mode = 0;
layout(location = 0) in vec2 uv;
layout(location = 3) in float fog;
layout(location = 0) out vec4 color;
void main() { color = mode % 3 == 0 ? uv.xyxy : mode % 3 == 1 ? vec4(fog * mode) : vec4(mode); }
"""
MANIFESTS = 8
MODES = 12


class Threads(fixtures.TestCase):
    def test_batch_with_shared_modules_and_duplicates(self):
        self.write(STAGES[1], fixtures.compiled("frag", FRAGMENT))
        manifests = []
        for first in range(MANIFESTS):
            pipelines = [
                {
                    "name": f"p{first}-{mode}",
                    "stages": [STAGES[0], {"module": STAGES[1], "specialize": {"0": mode}}],
                }
                for mode in range(first, first + MODES)
            ]
            pipelines.append({"name": f"open{first}", "stages": STAGES})
            manifests.append(self.write(f"{first}.json", {"pipelines": pipelines}))

        for index, options in enumerate(
            ((), ("--dedupe",), ("--max-variants", "2"), ("--max-variants", "1", "--dedupe"))
        ):
            with self.subTest(options):
                one, many = self.folder / f"one{index}", self.folder / f"many{index}"
                self.spvlto(*manifests, *options, "-j", "1", "-o", one)
                self.spvlto(*manifests, *options, "-j", "8", "-o", many)
                self.assertGreater(len(contents(one)), MANIFESTS * MODES)
                self.assertEqual(contents(many), contents(one))
