"""Turns the sources of a case into the input of spvlto."""

import json
import shutil
from pathlib import Path

import harness

CASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expect.json"))


def expectations(case):
    return json.loads((case / "expect.json").read_text())


def build_case(case, folder):
    """Compiles the modules into a folder, and returns the manifest beside them."""
    for source in case.glob("shader.*"):
        stage = source.suffix[1:]
        flags = expectations(case)["flags"]
        harness.glsl(stage, source.read_text(), folder / f"{stage}.spv", *flags)
    for source in case.glob("*.spvasm"):
        harness.assemble(source.read_text(), folder / f"{source.stem}.spv")
    return Path(shutil.copy(case / "pipeline.json", folder))
