"""A small pipeline in a fresh folder, for the tests of the command line."""

import functools
import json
import tempfile
from pathlib import Path

import harness

VERTEX = """
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 uv;
layout(location = 3) out float fog;
void main() { gl_Position = position; uv = position.xy; fog = position.z; }
"""
FRAGMENT = """
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = uv.xyxy; }
"""
STAGES = ["sky.vert.spv", "sky.frag.spv"]


@functools.cache
def compiled(stage, source):
    with tempfile.TemporaryDirectory() as folder:
        return harness.glsl(stage, source, Path(folder) / "module.spv").read_bytes()


def contents(folder):
    """Every file under a folder, by its relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class TestCase(harness.TestCase):
    """Starts with the two modules of STAGES. The fragment stage does not read `fog`."""

    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.vertex = self.write("sky.vert.spv", compiled("vert", VERTEX))
        self.fragment = self.write("sky.frag.spv", compiled("frag", FRAGMENT))

    def write(self, name, content):
        """Writes bytes or text as they are, and anything else as JSON."""
        if not isinstance(content, bytes | str):
            content = json.dumps(content, ensure_ascii=False)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def spvlto(self, *args, status=0):
        result = harness.run(*args, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def optimize(self, manifest, *args, status=0):
        """Runs spvlto on sky.json with the given content, and writes to `self.out`."""
        self.write("sky.json", manifest)
        return self.spvlto("sky.json", "-o", "out", *args, status=status)

    def assert_refused(self, manifest, *fragments):
        """The manifest is bad input, nothing is written, and the error has each fragment."""
        errors = self.optimize(manifest, status=1).stderr
        for fragment in fragments:
            self.assertIn(fragment, errors)
        self.assertEqual(contents(self.out), {})

    def written_manifest(self, name="sky"):
        return json.loads((self.out / name / "pipeline.json").read_bytes())
