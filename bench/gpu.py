#!/usr/bin/env python3
"""Prints what a GPU's compiler makes of sets of pipelines: as they are, after the peer, and after
spvlto. docs/benchmarks.md describes the method.
"""

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from compare import MISCOMPILED, Table, manifests_in, print_markdown
from machine_code import FIGURES, MODES, Compiled, Compiler
from usage import run

SIDES = ("the input", "the peer's output", "spvlto's output")


class Versions(NamedTuple):
    """One pipeline's figures."""

    name: str
    sides: tuple[Compiled, ...]  # as in SIDES

    def growth(self, mode: str, figure: str) -> int:
        """From the input to spvlto's output."""
        return self.sides[-1].figures[mode][figure] - self.sides[0].figures[mode][figure]


def folders_of(manifest: Path, outputs: list[Path]) -> list[Path]:
    """Where a pipeline's modules are, for each of SIDES."""
    return [manifest.parent, *(output / manifest.parent.name for output in outputs)]


def compile_set(
    manifests: list[Path], outputs: list[Path], idle: SimpleQueue[Compiler]
) -> list[Versions]:
    def compile_versions(manifest: Path) -> Versions:
        name = manifest.parent.name
        folders = folders_of(manifest, outputs)
        compiler = idle.get()
        try:
            return Versions(name, tuple(compiler.compile(manifest, folder) for folder in folders))
        finally:
            idle.put(compiler)

    with ThreadPoolExecutor(idle.qsize()) as pool:
        return list(pool.map(compile_versions, manifests))


def exclusion(versions: Versions) -> str | None:
    """Why a pipeline cannot be compared."""
    for side, compiled in zip(SIDES, versions.sides, strict=True):
        if compiled.failure:
            return f"{side} does not compile: {compiled.failure}"
    return "the peer breaks it" if versions.name in MISCOMPILED else None


def time_set(
    manifests: list[Path], outputs: list[Path], pipelines: list[Versions], compiler: Compiler
) -> list[float]:
    """The seconds to create the pipelines, for each of SIDES. The sides take turns, on one core."""
    totals = [0.0] * len(SIDES)
    for manifest, versions in zip(manifests, pipelines, strict=True):
        if not exclusion(versions):
            for side, folder in enumerate(folders_of(manifest, outputs)):
                totals[side] += compiler.seconds(manifest, folder)
    return totals


def time_table(times: dict[str, list[float]]) -> Table:
    everything = [sum(side) for side in zip(*times.values(), strict=True)]
    return [["Set", "Input", "Peer", "spvlto", "Against the input"]] + [
        [name, *(f"{side:.3f} s" for side in sides), f"{sides[-1] / sides[0] - 1:+.1%}"]
        for name, sides in (times | {"all": everything}).items()
        if sides[0]
    ]


def total_table(sets: dict[str, list[Versions]], mode: str) -> Table:
    def cell(pipelines: list[Versions], figure: str) -> str:
        totals = (
            sum(versions.sides[side].figures[mode][figure] for versions in pipelines)
            for side in range(len(SIDES))
        )
        return " / ".join(f"{total:,}" for total in totals)

    return [["Set", "Pipelines", *map(str.capitalize, FIGURES)]] + [
        [name, f"{len(pipelines):,}", *(cell(pipelines, figure) for figure in FIGURES)]
        for name, pipelines in sets.items()
    ]


def change_table(pipelines: list[Versions]) -> Table:
    def cell(mode: str, figure: str) -> str:
        growths = [versions.growth(mode, figure) for versions in pipelines]
        return f"{sum(each < 0 for each in growths)} / {sum(each > 0 for each in growths)}"

    return [["Compiled", *map(str.capitalize, FIGURES)]] + [
        [mode, *(cell(mode, figure) for figure in FIGURES)] for mode in MODES
    ]


def print_worse(pipelines: list[Versions]) -> None:
    print("\nWorse than the input:\n")
    for versions in pipelines:
        for mode in MODES:
            growths = {figure: versions.growth(mode, figure) for figure in FIGURES}
            if max(growths.values()) > 0:
                before = versions.sides[0].figures[mode]
                changes = (f"{figure} {before[figure]}{growths[figure]:+}" for figure in FIGURES)
                print(f"{versions.name}, {mode}: {', '.join(changes)}")


def print_results(sets: dict[str, list[Versions]], list_worse: bool) -> None:
    everything = [versions for pipelines in sets.values() for versions in pipelines]
    compared = {
        name: [versions for versions in pipelines if not exclusion(versions)]
        for name, pipelines in (sets | {"all": everything}).items()
    }
    for mode in MODES:
        title = f"{mode.capitalize()}, as input / peer / spvlto"
        print_markdown(title, total_table(compared, mode))
    title = "Pipelines that spvlto makes better / worse than the input"
    print_markdown(title, change_table(compared["all"]))
    print(f"\nLeft out: {len(everything) - len(compared['all'])} of {len(everything)}")
    for reason, count in Counter(filter(None, map(exclusion, everything))).most_common():
        print(f"{count:6} since {reason}")
    if list_worse:
        print_worse(compared["all"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--spvlto", type=Path, required=True)
    parser.add_argument("--peer", type=Path, required=True)
    parser.add_argument("--listing", type=Path, required=True, help="the gpu-listing program")
    parser.add_argument("--driver", type=Path, required=True, help="RADV's radeon_icd*.json")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for RADV's results")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more options for spvlto")
    parser.add_argument("--worse", action="store_true", help="list what spvlto makes worse")
    args = parser.parse_args()

    sets, times = {}, {}
    with ExitStack() as stack:
        idle = SimpleQueue[Compiler]()
        for _ in range(os.cpu_count() or 1):
            compiler = Compiler(args.listing, args.driver, args.cache)
            idle.put(stack.enter_context(closing(compiler)))
        print(f"Driver: {compiler.driver_name}")
        for folder in args.sets:
            print(f"Compiling {folder}", file=sys.stderr)
            manifests = manifests_in(folder)
            with tempfile.TemporaryDirectory() as scratch:
                outputs = [Path(scratch, "peer"), Path(scratch, "spvlto")]
                run(args.peer, "lto", outputs[0], *(path.parent for path in manifests))
                run(args.spvlto, *args.flags, "-q", "-o", outputs[1], *manifests)
                name = folder.resolve().name
                sets[name] = compile_set(manifests, outputs, idle)
                times[name] = time_set(manifests, outputs, sets[name], compiler)
    print_markdown("The driver's time to create whole pipelines", time_table(times))
    print_results(sets, args.worse)


if __name__ == "__main__":
    main()
