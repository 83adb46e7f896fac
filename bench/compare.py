#!/usr/bin/env python3
"""Runs spvlto and the peer on sets of pipelines, and prints their sizes and times side by side.

A set holds one folder per pipeline, with its modules and a pipeline.json that is named like the
folder. docs/benchmarks.md describes the method.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from measure import measure_pipeline

MISCOMPILED = frozenset((Path(__file__).parent / "peer-miscompiles.txt").read_text().split())
RAM_DISK = Path("/dev/shm")
COLUMNS = ("locations", "instructions", "bytes")
SPVLTO_RUNS = 5

Table = list[list[str]]


class Sizes(NamedTuple):
    """One pipeline's figures."""

    name: str
    original: Counter[str]
    peer: Counter[str]
    spvlto: Counter[str]
    moved: Counter[str]  # spvlto's with --move-code


class Result(NamedTuple):
    """One set's figures."""

    name: str
    sizes: list[Sizes]
    peer_seconds: float
    spvlto_seconds: float


def timed(*command: str | Path) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(f"{result.stderr}error: {command[0]} exited with {result.returncode}")
    return seconds


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


def manifests_in(folder: Path) -> list[Path]:
    manifests = sorted(folder.glob("*/pipeline.json"))
    if not manifests:
        sys.exit(f"error: {folder} holds no */pipeline.json")
    return manifests


def run_set(folder: Path, spvlto: list[str], peer: Path, scratch: Path) -> Result:
    manifests = manifests_in(folder)
    pipelines = [manifest.parent for manifest in manifests]
    # Measuring first also puts the inputs in the page cache, for both programs.
    originals = {pipeline.name: measure_pipeline(pipeline) for pipeline in pipelines}

    def run_spvlto(out: Path, threads: int, *options: str) -> float:
        return timed(*spvlto, *options, "-q", "-j", str(threads), "-o", out, *manifests)

    peer_out, threaded_out, moved_out = scratch / "peer", scratch / "threaded", scratch / "moved"
    outs = [scratch / f"run{index}" for index in range(SPVLTO_RUNS)]
    spvlto_seconds = statistics.median(run_spvlto(out, 1) for out in outs)
    run_spvlto(threaded_out, 2)
    if contents(outs[0]) != contents(threaded_out):
        sys.exit(f"error: {folder}: -j 1 and -j 2 wrote different bytes")
    run_spvlto(moved_out, 2, "--move-code")
    peer_seconds = timed(peer, "lto", peer_out, *pipelines)

    sizes = [
        Sizes(
            name,
            original,
            *(measure_pipeline(out / name) for out in (peer_out, outs[0], moved_out)),
        )
        for name, original in originals.items()
    ]
    return Result(folder.resolve().name, sizes, peer_seconds, spvlto_seconds)


def combined(results: list[Result]) -> Result:
    return Result(
        "all",
        [sizes for result in results for sizes in result.sizes],
        sum(result.peer_seconds for result in results),
        sum(result.spvlto_seconds for result in results),
    )


def size_table(
    results: list[Result], sides: tuple[str, ...], left_out: frozenset[str] = frozenset()
) -> Table:
    """`sides` are fields of Sizes."""
    table = [["Set", "Pipelines", *(column.capitalize() for column in COLUMNS)]]
    for result in results:
        kept = [sizes for sizes in result.sizes if sizes.name not in left_out]
        totals = [sum((getattr(sizes, side) for sizes in kept), Counter[str]()) for side in sides]
        cells = (" / ".join(f"{total[column]:,}" for total in totals) for column in COLUMNS)
        table.append([result.name, f"{len(kept):,}", *cells])
    return table


def time_table(results: list[Result]) -> Table:
    return [["Set", "Peer", "spvlto", "Ratio"]] + [
        [name, f"{peer:.3f} s", f"{spvlto:.3f} s", f"{peer / spvlto:.1f}"]
        for name, _, peer, spvlto in results
    ]


def print_markdown(title: str, table: Table) -> None:
    widths = [max(len(cell) for cell in column) for column in zip(*table, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}:\n")
    for name, *figures in (table[0], rule, *table[1:]):
        cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--spvlto", type=Path, required=True)
    parser.add_argument("--peer", type=Path, required=True)
    parser.add_argument("--flags", type=shlex.split, default=[], help="more options for spvlto")
    args = parser.parse_args()

    results = []
    for folder in args.sets:
        print(f"Measuring {folder}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=RAM_DISK if RAM_DISK.is_dir() else None) as scratch:
            results.append(run_set(folder, [args.spvlto, *args.flags], args.peer, Path(scratch)))
    everything = combined(results)
    if len(results) > 1:
        results.append(everything)

    sides = ("original", "peer", "spvlto")
    print_markdown("Sizes, as input / peer / spvlto", size_table(results, sides))
    if any(sizes.name in MISCOMPILED for sizes in everything.sizes):
        print_markdown(
            "Less the pipelines that the peer breaks", size_table(results, sides, MISCOMPILED)
        )
    print_markdown("spvlto without / with --move-code", size_table(results, ("spvlto", "moved")))
    print_markdown("Time on one thread", time_table(results))
    print("\nspvlto wrote the same bytes with -j 1 and -j 2.")


if __name__ == "__main__":
    main()
