"""Builds an original pipeline and a changed version of it from the same inline shaders.

In GLSL, CHANGE(before, after) is its first argument in the original and its second in the changed
version. Either may be empty. The other macros and the preludes are those of tests/link.
"""

import json

import harness
from link.support import MACROS, PRELUDES

PICK = {
    "original": "#define CHANGE(before, after) before\n",
    "changed": "#define CHANGE(before, after) after\n",
}

# `v` differs from vertex to vertex.
VERTEX = "OUT(0) vec4 v; void main() { gl_Position = a; v = a.yzwx; }"
FRAGMENT = "IN(0) vec4 v; void main() { color = v; }"
WRONG_FRAGMENT = "IN(0) vec4 v; void main() { color = CHANGE(v, v.yxzw); }"
# Draws nothing.
BLANK_FRAGMENT = "void main() { discard; }"


class VerifyTest(harness.TestCase):
    """Each stage is a keyword such as vert=, whose value is GLSL."""

    def module(self, version, name, stage):
        return self.folder / version / name / f"{stage}.spv"

    def compile(self, version, name, stage, source, *flags):
        """Lines that start with #extension are moved ahead of the prelude."""
        lines = source.splitlines()
        extensions = [line for line in lines if line.lstrip().startswith("#extension")]
        body = [line for line in lines if line not in extensions]
        text = "\n".join([*extensions, PICK[version] + MACROS + PRELUDES.get(stage, ""), *body])
        return harness.glsl(stage, text, self.module(version, name, stage), *flags)

    def build(self, name="sky", state=None, **stages):
        """Returns the original's manifest. The changed version has none."""
        for stage, source in stages.items():
            original = self.compile("original", name, stage, source)
            if "CHANGE" in source:
                self.compile("changed", name, stage, source)
            else:
                copy = self.module("changed", name, stage)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(original.read_bytes())
        manifest = self.folder / "original" / name / "pipeline.json"
        modules = [f"{stage}.spv" for stage in stages]
        manifest.write_text(json.dumps({"name": name, "stages": modules, "state": state or {}}))
        return manifest

    def edit(self, version, stage, old, new, name="sky"):
        """Replaces text in a module's assembly, for what GLSL cannot say."""
        path = self.module(version, name, stage)
        text = harness.disassemble(path)
        self.assertIn(old, text)
        harness.assemble(text.replace(old, new), path)

    def verify(self, *args, status, against="changed", **options):
        result = harness.run_verifier(*args, "--against", against, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def assert_verdict(self, manifest, word, detail="", *options):
        status = int(word in ("differs", "invalid"))
        output = self.verify(manifest, *options, status=status).stdout
        (verdict,) = harness.verdicts(output).values()
        self.assertEqual(verdict.word, word, output)
        self.assertRegex(verdict.detail, detail or ".*")
        return verdict
