#!/usr/bin/env python3
"""Checks that each pipeline computes its position by the same expressions as its depth prepass.

The prepass is the same pipeline without its fragment stage. spvlto optimizes both.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import sets
from expressions import Expressions
from spirv import PRE_RASTERIZATION

MAX_EXPRESSION_DEPTH = 100_000


def position(folder: Path) -> list[list[str]]:
    """For each component, the digests of what the last stage before rasterization stores there."""
    stage = None
    for module in (folder / f"{name}.spv" for name in PRE_RASTERIZATION):
        stage = Expressions(module, stage) if module.exists() else stage
    return [stage.written_to(("Position", (i,))) for i in range(4)] if stage else []


def write_prepass(pipeline: sets.Pipeline, folder: Path) -> Path:
    stages = [
        stage.description | {"module": str(stage.module.resolve())}
        for stage in pipeline.stages.values()
        if stage.kind != "frag"
    ]
    path = folder / f"{pipeline.name}.json"
    path.write_text(json.dumps(pipeline.manifest | {"name": pipeline.name, "stages": stages}))
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path, help="a folder with one folder per pipeline")
    parser.add_argument("optimized", type=Path, help="the folder that spvlto wrote")
    parser.add_argument("--spvlto", default="spvlto", help="the program that wrote it")
    args = parser.parse_args()
    sys.setrecursionlimit(MAX_EXPRESSION_DEPTH)
    pairs = sets.pairs(args.original, args.optimized)
    pipelines = [original for original, _ in pairs if "comp" not in original.stages]
    count = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepasses = [write_prepass(pipeline, folder) for pipeline in pipelines]
        command = (args.spvlto, "-q", *prepasses, "-o", folder / "out")
        subprocess.run(command, check=True, capture_output=True)
        for colour_pass in (args.optimized / pipeline.name for pipeline in pipelines):
            expected = position(folder / "out" / colour_pass.name)
            if expected != position(colour_pass):
                count["differ"] += 1
                print(f"{colour_pass.name} computes another position than its prepass", flush=True)
            else:
                count["same" if any(expected) else "none"] += 1
    same, differ, none = (count[key] for key in ("same", "differ", "none"))
    print(f"{same} have the same position, {differ} differ, {none} have none")
    return 1 if differ or not same else 0


if __name__ == "__main__":
    sys.exit(main())
