"""bench/mutate.py, on a pipeline in which every mutant is visible."""

import sys

import harness
from mutants import KINDS
from verify.support import VerifyTest


class Mutate(VerifyTest):
    def test_one_mutant_of_each_kind_is_made_and_caught_by_drawing(self):
        self.build(
            vert="OUT(0) vec4 v; OUT(1) vec4 w; void main() { gl_Position = a; v = a; w = a * a; }",
            frag="""
                IN(0) vec4 v; IN(1) vec4 w; layout(binding = 7) buffer Log { int seen; };
                void main() { color = v * 3 - w; if (gl_FrontFacing) seen = 9; }""",
        )
        table = harness.tool(
            *(sys.executable, harness.ROOT / "bench/mutate.py", self.folder / "original"),
            *("--spvlto", harness.SPVLTO, "--verifier", harness.SPVLTO_VERIFY),
            env=harness.verifier_environment(),
        )
        for kind in KINDS:
            self.assertIn(f"| {kind} | 1 | 1 | 0 | 0 | 100.0% |", table)
