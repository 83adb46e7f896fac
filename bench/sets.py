"""Reads a set of pipelines beside what spvlto made of it."""

import argparse
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spirv import STAGES, Op, Operands, instructions

MANIFEST = "pipeline.json"
STAGE_OF_MODEL = {
    0: "vert",
    1: "tesc",
    2: "tese",
    3: "geom",
    5364: "task",
    5365: "mesh",
    4: "frag",
    5: "comp",
}
STAGE_OF_WORD = {
    "vertex": "vert",
    "tess_control": "tesc",
    "tess_evaluation": "tese",
    "geometry": "geom",
    "task": "task",
    "mesh": "mesh",
    "fragment": "frag",
    "compute": "comp",
}


class Stage(NamedTuple):
    kind: str  # one of STAGES
    entry: str
    module: Path
    description: dict[str, Any]  # its object in the manifest


class Pipeline(NamedTuple):
    name: str
    manifest: dict[str, Any]
    stages: dict[str, Stage]  # by kind, in the order in which they run


def entry_point(args: Operands) -> tuple[str | None, str]:
    """The stage and the name that an OpEntryPoint declares."""
    name = struct.pack(f"<{len(args) - 2}I", *args[2:]).partition(b"\0")[0]
    return STAGE_OF_MODEL.get(args[0]), name.decode()


def read_stage(folder: Path, listed: str | dict[str, Any]) -> Stage:
    description = {"module": listed} if isinstance(listed, str) else listed
    module = folder / description["module"]
    wanted = STAGE_OF_WORD.get(description.get("stage", ""))
    entries = [entry_point(args) for op, args in instructions(module) if op == Op.ENTRY_POINT]
    # As in spvlto, graphics comes before compute.
    for kind, entry in sorted(entries, key=lambda each: each[0] == "comp"):
        if kind and wanted in (None, kind) and description.get("entry", entry) == entry:
            return Stage(kind, entry, module, description)
    raise SystemExit(f"error: {module} lacks the entry point that {folder / MANIFEST} names")


def read_pipeline(folder: Path) -> Pipeline:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    stages = [read_stage(folder, listed) for listed in manifest["stages"]]
    stages.sort(key=lambda stage: STAGES.index(stage.kind))
    return Pipeline(folder.name, manifest, {stage.kind: stage for stage in stages})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("original", type=Path, help="a folder with one folder per pipeline")
    parser.add_argument("optimized", type=Path, help="the folder that spvlto wrote")
    parser.add_argument("--spirv-cross", default="spirv-cross", help="the program to use")


def pairs(original: Path, optimized: Path) -> Iterator[tuple[Pipeline, Pipeline]]:
    """Each pipeline of a set, before and after."""
    folders = sorted(path.parent for path in original.glob(f"*/{MANIFEST}"))
    if not folders:
        raise SystemExit(f"error: {original} holds no pipeline")
    for folder in folders:
        yield read_pipeline(folder), read_pipeline(optimized / folder.name)
