#!/usr/bin/env python3
"""Runs spvlto-opt and spirv-opt on sets of modules, a process for each, and prints sizes and times.

A set is a folder. Each distinct .spv file in it, or in its pipelines' folders, counts once.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from compare import Table, print_markdown
from spirv import Module
from usage import RAM_DISK

FLAGS = ("-O", "--skip-validation")


def distinct_modules(folder: Path) -> list[Path]:
    paths = sorted([*folder.glob("*.spv"), *folder.glob("*/*.spv")])
    if not paths:
        sys.exit(f"error: {folder} holds no module")
    return list({path.read_bytes(): path for path in paths}.values())


def nanoseconds(program: str, module: Path, output: Path) -> int | None:
    """From the start of the process to its end, or None if it fails."""
    start = time.perf_counter_ns()
    status = subprocess.call([program, *FLAGS, module, "-o", output])
    return time.perf_counter_ns() - start if status == 0 else None


def measure(module: Path, peer: str, spvlto_opt: str, scratch: Path) -> Counter[str]:
    figures = Counter(modules=1, input=Module(module).instructions)
    for side, program in (("spvlto", spvlto_opt), ("peer", peer)):
        output = scratch / f"{side}.spv"
        elapsed = nanoseconds(program, module, output)
        if elapsed is None and side == "spvlto":
            sys.exit(f"error: {program} fails on {module}")
        if elapsed is None:
            print(f"{module} is left out, since {program} fails on it", file=sys.stderr)
            return Counter()
        figures.update({side: Module(output).instructions, f"{side} time": elapsed})
        output.unlink()
    return figures


def row(name: str, total: Counter[str]) -> list[str]:
    peer, spvlto = total["peer time"], total["spvlto time"]
    return [
        name,
        f"{total['modules']:,}",
        " / ".join(f"{total[side]:,}" for side in ("input", "peer", "spvlto")),
        *(f"{each / 1e9:.3f} s" for each in (peer, spvlto)),
        f"{peer / spvlto:.1f}" if spvlto else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--spvlto-opt", required=True)
    parser.add_argument("--spirv-opt", default="spirv-opt")
    args = parser.parse_args()

    table: Table = [["Set", "Modules", "Instructions", "spirv-opt", "spvlto-opt", "Ratio"]]
    everything = Counter[str]()
    for folder in args.sets:
        print(f"Measuring the modules of {folder}", file=sys.stderr)
        total = Counter[str]()
        with tempfile.TemporaryDirectory(dir=RAM_DISK) as scratch:
            for module in distinct_modules(folder):
                total += measure(module, args.spirv_opt, args.spvlto_opt, Path(scratch))
        # With its parent, since one project may give both pipelines and further modules.
        table.append(row(os.path.join(*folder.resolve().parts[-2:]), total))
        everything += total
    table.append(row("all", everything))
    print_markdown("A process per module, as input / spirv-opt / spvlto-opt", table)


if __name__ == "__main__":
    main()
