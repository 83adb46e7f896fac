"""Turns the sources of a case into the input of spvlto."""

import json
import shutil
from pathlib import Path

import harness

CASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expect.json"))


def expectations(case):
    defaults = {"flags": [], "options": [], "absent": {}, "present": {}, "outputs": {}}
    return defaults | json.loads((case / "expect.json").read_text())


def build_case(case, folder):
    """Compiles the modules into a folder, and returns the manifest beside them."""
    flags = expectations(case)["flags"]
    target = (
        flags[flags.index("--target-env") + 1]
        if "--target-env" in flags
        else harness.DEFAULT_TARGET
    )
    for source in case.glob("shader.*"):
        stage = source.suffix[1:]
        harness.glsl(stage, source.read_text(), folder / f"{stage}.spv", *flags)
    for source in case.glob("*.spvasm"):
        harness.assemble(source.read_text(), folder / f"{source.stem}.spv", target)
    return Path(shutil.copy(case / "pipeline.json", folder))
