"""Each input that a fuzzer once failed on goes through its target, as do some sound ones."""

from pathlib import Path

import harness
from captures import fossilize
from cases.sources import CASES, build_case

KEPT = Path(__file__).with_name("kept")


def replay(target, *inputs):
    """The programs are built beside spvlto, and abort on a finding."""
    kept = sorted((KEPT / target).glob("*"))
    harness.tool(harness.SPVLTO.with_name(f"replay-{target}"), *kept, *inputs)


class Replay(harness.TestCase):
    def modules(self):
        build_case(next(case for case in CASES if "five-stage" in case.name), self.folder)
        return sorted(self.folder.glob("*.spv"))

    def test_module(self):
        replay("module", *self.modules())

    def test_pipeline(self):
        joined = self.folder / "joined"
        joined.write_bytes(b"".join(module.read_bytes() for module in self.modules()))
        replay("pipeline", joined)

    def test_nul_in_a_manifest_is_named(self):
        result = harness.run(KEPT / "documents/nul-after-a-number", "-o", self.folder)
        self.assertIn(":1:13: error: there is a NUL byte here", result.stderr)

    def test_capture(self):
        replay("capture", fossilize.RECORDED)

    def test_documents(self):
        replay("documents", *(case / "pipeline.json" for case in CASES))
