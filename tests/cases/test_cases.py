"""Holds each pipeline in this folder against its expect.json, and draws it before and after.

A case has a manifest and one source per module: shader.STAGE in GLSL, or STAGE.spvasm. Its
expect.json has `about`, the feature that it `needs`, compiler `flags`, spvlto's `options`, patterns
that must be `absent` from or `present` in each stage's disassembly, and bounds on its `outputs`,
where `max_growth` bounds the ratio of instructions after and before. If no driver can draw the
original, `not_drawn` says why.
"""

import harness
from cases.sources import CASES, build_case, expectations
from measure import measure_module


class Cases(harness.TestCase):
    def check_module(self, module, expect):
        stage, text = module.stem, harness.disassemble(module, "--raw-id")
        for pattern in expect["absent"].get(stage, []):
            self.assertNotRegex(text, pattern, stage)
        for pattern in expect["present"].get(stage, []):
            self.assertRegex(text, pattern, stage)
        figures = measure_module(module)
        original = measure_module(self.folder / module.name)
        figures["growth"] = figures["instructions"] / original["instructions"]
        for key, bound in expect["outputs"].get(stage, {}).items():
            self.assertLessEqual(figures[key.removeprefix("max_")], bound, f"{stage} {key}")

    def check(self, case):
        expect = expectations(case)
        manifest = build_case(case, self.folder)

        result = harness.run(*expect["options"], manifest, "-o", self.folder / "out")
        self.assertEqual(result.returncode, 0, result.stderr)
        output = self.folder / "out" / case.name
        harness.validate_pipeline(output)
        for module in sorted(self.folder.glob("*.spv")):
            self.check_module(output / module.name, expect)
        if "not_drawn" in expect:
            self.skipTest(f"not drawn: {expect['not_drawn']}")
        harness.draw_against_itself(manifest)
        harness.draw(manifest, self.folder / "out")


def add_test(case):
    setattr(Cases, f"test_{case.name.replace('-', '_')}", lambda self: self.check(case))


for each in CASES:
    add_test(each)
