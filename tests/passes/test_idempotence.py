"""spvlto run on its own output changes nothing. Equal bytes need no drawing."""

import json
import shutil

import harness
from cases.sources import CASES, build_case


class SecondRun(harness.TestCase):
    def optimize(self, manifest, out):
        result = harness.run(manifest, "-o", out)
        self.assertEqual(result.returncode, 0, result.stderr)
        (folder,) = out.iterdir()
        return folder

    def assert_settled(self, manifest):
        first = self.optimize(manifest, self.folder / "first")
        second = self.optimize(first / "pipeline.json", self.folder / "second")
        modules = sorted(first.glob("*.spv"))
        self.assertEqual(len(modules), len(json.loads(manifest.read_text())["stages"]))
        for module in modules:
            again = second / module.name
            if module.read_bytes() != again.read_bytes():
                self.assertEqual(harness.disassemble(module), harness.disassemble(again))
                self.fail(f"the bytes of {module.name} changed")

    def check_case(self, case):
        self.assert_settled(build_case(case, self.folder))

    def check_example(self, path):
        for module in json.loads(path.read_text())["stages"]:
            source = path.parent / module.removesuffix(".spv")
            stage = source.suffix[1:]
            harness.glsl(stage, source.read_text(), self.folder / module, f"-I{path.parent}")
        shutil.copy(path, self.folder)
        self.assert_settled(self.folder / path.name)


def add_test(name, check, path):
    setattr(SecondRun, f"test_{name.replace('-', '_')}", lambda self: check(self, path))


for path in CASES:
    add_test(f"case_{path.name}", SecondRun.check_case, path)
for path in harness.ROOT.glob("pipelines/*.json"):
    add_test(f"example_{path.stem}", SecondRun.check_example, path)
