#!/usr/bin/env python3
"""Runs spvlto and the peer on sets of pipelines, and prints their sizes and times side by side.

A set holds one folder per pipeline, with its modules and a pipeline.json that is named like the
folder. docs/benchmarks.md describes the method.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from measure import measure_pipeline
from usage import RAM_DISK, Usage, run

MISCOMPILED = frozenset((Path(__file__).parent / "peer-miscompiles.txt").read_text().split())
COLUMNS = ("locations", "instructions", "bytes")
ROUNDS = 5
# The peer drops unused declarations, and adds no decoration.
LIKE_THE_PEER = ("--drop-unused", "--no-invariant-position")
FOR_DOWNLOAD = ("-Os", "--strip-debug", "--canonicalize-ids")
THREADS = max(2, os.cpu_count() or 1)

Table = list[list[str]]


class Sizes(NamedTuple):
    """One pipeline's figures."""

    name: str
    original: Counter[str]
    peer: Counter[str]
    spvlto: Counter[str]  # with LIKE_THE_PEER
    default: Counter[str]
    moved: Counter[str]  # with --move-code
    small_peer: Counter[str]
    small: Counter[str]  # with -Os


class LibraryTime(NamedTuple):
    """What bench/library prints. Times are in nanoseconds."""

    instructions: int
    copying: int
    optimizing: int


class Programs(NamedTuple):
    spvlto: Path
    baseline: Path | None
    flags: list[str]  # for both of those
    peer: Path
    library: Path


class Result(NamedTuple):
    """One set's figures."""

    name: str
    sizes: list[Sizes]
    peer: Usage
    spvlto: Usage
    threaded: Usage
    copy: Usage  # cp -r of the set
    baseline: Usage | None  # another build of spvlto, run as `spvlto` is
    library: LibraryTime
    download: tuple[int, int]  # compressed bytes with --strip-debug, and with FOR_DOWNLOAD


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


def compressed_size(folder: Path) -> int:
    """Of the distinct modules, in one stream."""
    modules = dict.fromkeys(path.read_bytes() for path in sorted(folder.glob("*/*.spv")))
    return len(subprocess.check_output(["zstd", "-19", "--stdout"], input=b"".join(modules)))


def manifests_in(folder: Path) -> list[Path]:
    manifests = sorted(folder.glob("*/pipeline.json"))
    if not manifests:
        sys.exit(f"error: {folder} holds no */pipeline.json")
    return manifests


def median(runs: list[Usage]) -> Usage:
    """Of each figure by itself."""
    return Usage(*map(statistics.median_low, zip(*runs, strict=True)))


def run_set(given: Path, programs: Programs, scratch: Path) -> Result:
    # Every program reads from where it writes, so that the copy is a fair limit.
    folder = scratch / "set"
    for manifest in manifests_in(given):
        shutil.copytree(manifest.parent, folder / manifest.parent.name)
    manifests = manifests_in(folder)
    pipelines = [manifest.parent for manifest in manifests]
    originals = {pipeline.name: measure_pipeline(pipeline) for pipeline in pipelines}
    peer, library = programs.peer, programs.library

    def run_spvlto(out: Path, threads: int, *options: str, build: Path = programs.spvlto) -> Usage:
        return run(
            build, *programs.flags, *options, "-q", "-j", str(threads), "-o", out, *manifests
        )

    def run_round(out: Path) -> dict[str, Usage]:
        out.mkdir()
        usages = {
            "peer": run(peer, "lto", out / "peer", *pipelines),
            "single": run_spvlto(out / "single", 1, *LIKE_THE_PEER),
            "threaded": run_spvlto(out / "threaded", THREADS, *LIKE_THE_PEER),
            "copy": run("cp", "-r", folder, out / "copy"),
        }
        if programs.baseline:
            usages["baseline"] = run_spvlto(
                out / "baseline", 1, *LIKE_THE_PEER, build=programs.baseline
            )
        return usages

    # In turns, so that a slow spell of the machine falls on them all.
    rounds = [run_round(scratch / str(index)) for index in range(ROUNDS)]
    usage = {name: median([each[name] for each in rounds]) for name in rounds[0]}
    peer_out, spvlto_out, moved_out = scratch / "0/peer", scratch / "0/single", scratch / "moved"
    if contents(spvlto_out) != contents(scratch / "0/threaded"):
        sys.exit(f"error: {given}: -j 1 and -j {THREADS} wrote different bytes")
    default_out = scratch / "default"
    run_spvlto(default_out, THREADS)
    run_spvlto(moved_out, THREADS, "--move-code")
    small_peer_out, small_out = scratch / "small-peer", scratch / "small"
    run(peer, "small", small_peer_out, *pipelines)
    run_spvlto(small_out, THREADS, "-Os")
    run_spvlto(scratch / "stripped", THREADS, "--strip-debug")
    run_spvlto(scratch / "download", THREADS, *FOR_DOWNLOAD)
    download = compressed_size(scratch / "stripped"), compressed_size(scratch / "download")
    library_time = LibraryTime(*map(int, subprocess.check_output([library, *pipelines]).split()))

    sizes = [
        Sizes(
            name,
            original,
            *(
                measure_pipeline(out / name)
                for out in (peer_out, spvlto_out, default_out, moved_out, small_peer_out, small_out)
            ),
        )
        for name, original in originals.items()
    ]
    return Result(
        given.resolve().name,
        sizes,
        usage["peer"],
        usage["single"],
        usage["threaded"],
        usage["copy"],
        usage.get("baseline"),
        library_time,
        download,
    )


def in_turn(runs: list[Usage]) -> Usage:
    seconds, cpu_seconds, user_seconds, peaks = zip(*runs, strict=True)
    return Usage(sum(seconds), sum(cpu_seconds), sum(user_seconds), max(peaks))


def combined(results: list[Result]) -> Result:
    baselines = [result.baseline for result in results if result.baseline]
    return Result(
        "all",
        [sizes for result in results for sizes in result.sizes],
        in_turn([result.peer for result in results]),
        in_turn([result.spvlto for result in results]),
        in_turn([result.threaded for result in results]),
        in_turn([result.copy for result in results]),
        in_turn(baselines) if baselines else None,
        LibraryTime(*map(sum, zip(*(result.library for result in results), strict=True))),
        (
            sum(result.download[0] for result in results),
            sum(result.download[1] for result in results),
        ),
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


def download_table(results: list[Result]) -> Table:
    return [["Set", "--strip-debug", shlex.join(FOR_DOWNLOAD)]] + [
        [result.name, *(f"{size:,}" for size in result.download)] for result in results
    ]


def compared(slower: Usage, faster: Usage, digits: int) -> list[str]:
    ratio = slower.seconds / faster.seconds
    return [f"{slower.seconds:.3f} s", f"{faster.seconds:.3f} s", f"{ratio:.{digits}f}"]


def time_table(results: list[Result]) -> Table:
    table = [["Set", "Peer", "spvlto", "Ratio", "cp -r", "spvlto / cp -r"]]
    for result in results:
        _, copy, over_copy = compared(result.spvlto, result.copy, 2)
        table.append([result.name, *compared(result.peer, result.spvlto, 1), copy, over_copy])
    return table


def baseline_table(results: list[Result]) -> Table:
    table = [["Set", "Baseline", "spvlto", "spvlto / baseline"]]
    for result in results:
        if result.baseline:
            old, new = result.baseline.user_seconds, result.spvlto.user_seconds
            ratio = f"{new / old:.2f}" if old else ""
            table.append([result.name, f"{old:.3f} s", f"{new:.3f} s", ratio])
    return table


def thread_table(results: list[Result]) -> Table:
    return [["Set", "-j 1", f"-j {THREADS}", "Ratio"]] + [
        [result.name, *compared(result.spvlto, result.threaded, 2)] for result in results
    ]


def memory_table(results: list[Result]) -> Table:
    return [["Set", "Peer", "-j 1", f"-j {THREADS}"]] + [
        [name, *(f"{usage.peak_bytes / 2**20:.1f} MiB" for usage in (peer, spvlto, threaded))]
        for name, _, peer, spvlto, threaded, *_ in results
    ]


def library_table(results: list[Result]) -> Table:
    table = [["Set", "Instructions", "Read and write", "Optimize", "Ratio"]]
    for result in results:
        count, copying, optimizing = result.library
        times = (f"{time / count:.0f} ns" for time in (copying, optimizing))
        table.append([result.name, f"{count:,}", *times, f"{optimizing / copying:.1f}"])
    return table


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
    parser.add_argument("--library", type=Path, required=True, help="bench/library, built")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more options for spvlto")
    parser.add_argument(
        "--baseline", type=Path, metavar="PROGRAM", help="another spvlto, to compare user times"
    )
    args = parser.parse_args()
    programs = Programs(args.spvlto, args.baseline, args.flags, args.peer, args.library)

    results = []
    for folder in args.sets:
        print(f"Measuring {folder}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=RAM_DISK) as scratch:
            results.append(run_set(folder, programs, Path(scratch)))
    everything = combined(results)
    if len(results) > 1:
        results.append(everything)

    sides = ("original", "peer", "spvlto")
    print(f"Beside the peer, spvlto runs with {shlex.join([*LIKE_THE_PEER, *args.flags])}.")
    print_markdown("Sizes, as input / peer / spvlto", size_table(results, sides))
    if any(sizes.name in MISCOMPILED for sizes in everything.sizes):
        print_markdown(
            "Less the pipelines that the peer breaks", size_table(results, sides, MISCOMPILED)
        )
    print_markdown(
        "spvlto by default / with --move-code", size_table(results, ("default", "moved"))
    )
    print_markdown(
        "With -Os, less what the peer breaks, as peer / spvlto",
        size_table(results, ("small_peer", "small"), MISCOMPILED),
    )
    print_markdown("Bytes of the distinct modules under zstd -19", download_table(results))
    print_markdown("Time on one thread", time_table(results))
    if args.baseline:
        print_markdown("User time on one thread", baseline_table(results))
    print_markdown("The library alone, per input instruction", library_table(results))
    print_markdown("One thread against all cores", thread_table(results))
    print_markdown("Peak memory", memory_table(results))
    print(f"\nspvlto wrote the same bytes with -j 1 and -j {THREADS}.")


if __name__ == "__main__":
    main()
