"""Draws each pipeline that `make demo` shows, before and after."""

import json
import shutil
from pathlib import Path

import harness

SOURCES = harness.ROOT / "pipelines"


class Examples(harness.TestCase):
    def check(self, example):
        manifest = Path(shutil.copy(example, self.folder))
        for module in json.loads(manifest.read_text())["stages"]:
            source = SOURCES / module.removesuffix(".spv")
            stage = source.suffix[1:]
            harness.glsl(stage, source.read_text(), self.folder / module, f"-I{SOURCES}")
        harness.draw_against_itself(manifest)
        result = harness.run(manifest, "-o", self.folder / "out")
        self.assertEqual(result.returncode, 0, result.stderr)
        harness.draw(manifest, self.folder / "out")


def add_test(example):
    setattr(Examples, f"test_{example.stem}", lambda self: self.check(example))


for path in SOURCES.glob("*.json"):
    add_test(path)
