#!/usr/bin/env python3
"""Shows what an input ten times as large costs spvlto, for each way in which an input can grow.

docs/benchmarks.md describes the method.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from compare import print_markdown
from shapes import SHAPES, Shape
from usage import RAM_DISK, Usage, run

GROWTH = 10
ALLOWED_RATIO = 12
ROUNDS = 21
COUNTER = ("valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=count")


class Cost(NamedTuple):
    instructions: float
    seconds: float
    peak_bytes: float


def write_input(folder: Path, shape: Shape, size: int) -> Path:
    folder.mkdir()
    shape.write(folder, size)
    (folder / "inputs").write_text("\n".join(sorted(m.name for m in folder.glob("*.json"))))
    return folder


def run_afresh(folder: Path, *command: str) -> Usage:
    usage = run(*command, "-o", "out", cwd=folder)
    shutil.rmtree(folder / "out")
    return usage


def cost_of(folder: Path, command: tuple[str, ...], runs: tuple[Usage, ...]) -> Cost:
    run_afresh(folder, *COUNTER, *command)
    count = re.findall(r"^summary: (\d+)", (folder / "count").read_text(), re.M)[0]
    return Cost(int(count), min(r.cpu_seconds for r in runs), min(r.peak_bytes for r in runs))


def costs_of(spvlto: Path, shape: Shape, sizes: tuple[int, ...]) -> list[Cost]:
    command = (str(spvlto), "@inputs", "-q", "-j", "1", *shape.flags)
    with tempfile.TemporaryDirectory(dir=RAM_DISK) as scratch:
        folders = [write_input(Path(scratch, str(size)), shape, size) for size in sizes]
        # In turns, so that a slow spell of the machine falls on every size.
        rounds = [[run_afresh(folder, *command) for folder in folders] for _ in range(ROUNDS)]
        runs = zip(*rounds, strict=True)
        return [cost_of(folder, command, own) for folder, own in zip(folders, runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="measure the shapes whose name has one of these")
    parser.add_argument("--spvlto", type=Path, required=True)
    args = parser.parse_args()

    table = [["What grows", "To", "Time", "Memory", "Work ratio", "Time ratio", "Memory ratio"]]
    too_steep = []
    for name, shape in SHAPES.items():
        if args.shapes and not any(word in name for word in args.shapes):
            continue
        print(f"Measuring {name}", file=sys.stderr)
        sizes = (1, shape.size + 1, GROWTH * shape.size + 1)
        start, small, large = costs_of(args.spvlto.resolve(), shape, sizes)
        ratios = [
            (most - least) / (some - least) if some > least else float("nan")
            for least, some, most in zip(start, small, large, strict=True)
        ]
        absolute = [f"{large.seconds * 1e3:.0f} ms", f"{large.peak_bytes / 2**20:.0f} MiB"]
        table.append([name, f"{GROWTH * shape.size:,}", *absolute, *(f"{r:.1f}" for r in ratios)])
        if ratios[0] > ALLOWED_RATIO:
            too_steep.append(name)
    print_markdown(f"The cost of {GROWTH} times the input, less that of the smallest one", table)
    if too_steep:
        sys.exit(f"error: over {ALLOWED_RATIO} times the instructions: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
