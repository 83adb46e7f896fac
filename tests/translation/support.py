"""Builds sets of pipelines, optimizes them, and runs the scripts of bench/ on the result."""

import json
import sys

import harness
from cases.sources import CASES, build_case
from generated.inputs import write_input
from generated.pipelines import generate

EXAMPLES = harness.ROOT / "pipelines"
SEEDS = range(24)


class SetTestCase(harness.TestCase):
    """The originals are in `self.original`, and their replacements in `self.optimized`."""

    def setUp(self):
        super().setUp()
        self.original, self.optimized = self.folder / "in", self.folder / "out"

    def add_cases(self, cases=CASES):
        for case in cases:
            build_case(case, self.original / case.name)

    def add_examples(self):
        for example in EXAMPLES.glob("*.json"):
            folder = self.original / example.stem
            description = json.loads(example.read_text())
            for module in description["stages"]:
                source = EXAMPLES / module.removesuffix(".spv")
                stage = source.suffix[1:]
                harness.glsl(stage, source.read_text(), folder / module, f"-I{EXAMPLES}")
            (folder / "pipeline.json").write_text(json.dumps(description | {"name": example.stem}))

    def add_generated(self, seeds=SEEDS):
        for seed in seeds:
            write_input(generate(seed), self.original / f"seed-{seed}")

    def add_sky(self, side, *flags, **sources):
        """Adds a pipeline named sky to one side, from the GLSL of each stage."""
        for stage, source in sources.items():
            harness.glsl(stage, source, side / f"sky/{stage}.spv", *flags)
        self.describe_sky(side, [f"{stage}.spv" for stage in sources])

    def join_sky(self, side, target=harness.DEFAULT_TARGET):
        """Puts its vertex and fragment stages in one module."""
        modules = (side / "sky/vert.spv", side / "sky/frag.spv")
        harness.tool("spirv-link", "--target-env", target, *modules, "-o", side / "sky/both.spv")
        stages = [{"module": "both.spv", "stage": stage} for stage in ("vertex", "fragment")]
        self.describe_sky(side, stages)

    def describe_sky(self, side, stages):
        (side / "sky/pipeline.json").write_text(json.dumps({"name": "sky", "stages": stages}))

    def optimize(self):
        manifests = sorted(self.original.glob("*/pipeline.json"))
        harness.tool(harness.SPVLTO, *manifests, "-q", "-o", self.optimized)

    def run_script(self, name, *options, status=0):
        """Returns the output of a script, which must exit with `status`."""
        command = (sys.executable, harness.ROOT / "bench" / name, self.original, self.optimized)
        result = harness.execute(*command, *options, env=harness.verifier_environment())
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertEqual(result.stderr, "")
        return result.stdout
