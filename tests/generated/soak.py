#!/usr/bin/env python3
"""Optimizes, validates and draws random pipelines, and shrinks those that fail.

The environment variables SPVLTO and SPVLTO_VERIFY name the programs. Other tools come from PATH.
"""

import argparse
import functools
import hashlib
import os
import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from generated import compute, families, pipelines
from generated.checker import FLAG_SETS, ROOT, Checker, Flags, Outcome
from generated.flow import programs
from generated.inputs import AnyPipeline, write_input
from generated.shrink import shrink

BATCH = 100
GENERATORS: dict[str, Callable[[int], AnyPipeline]] = {
    "glsl": pipelines.generate,
    "flow": programs.generate,
    "compute": compute.generate,
}
FAMILIES = "families"  # several pipelines for each seed, which are too small to need shrinking


class Tally:
    """The outcomes under one set of flags."""

    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self.repeats = 0

    def add(self, outcome: Outcome) -> None:
        self.verdicts[outcome.verdict] += 1
        self.repeats += outcome.is_repeat

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.verdicts.most_common())
        return counts + f" ({self.repeats} with the bytes of an earlier set)" * bool(self.repeats)


def name_of(generator: str, seed: int) -> str:
    return f"{generator}-{seed}"


def label(flags: Flags) -> str:
    return f" with {shlex.join(flags)}" if flags else ""


def check_seeds(
    checker: Checker, keep: Path | None, flag_sets: Sequence[Flags], generator: str, seeds: range
) -> dict[Flags, list[Outcome]]:
    if generator == FAMILIES:
        return {flags: families.check(checker, seeds, flags) for flags in flag_sets}
    named = {name_of(generator, seed): GENERATORS[generator](seed) for seed in seeds}
    return checker.check_each(named, keep, flag_sets)


def write_shrunk(
    checker: Checker, failures: Path, generator: str, seed: int, flags: Flags, verdict: str
) -> Path:
    """Shrinks a seed's pipeline while it has this verdict, and returns the result's folder."""
    checker = replace(checker, draw=checker.draw and verdict != "error")

    def check(batch: list[AnyPipeline]) -> list[Outcome]:
        named = {f"candidate-{i}": pipeline for i, pipeline in enumerate(batch)}
        return checker.check(named, flags=flags)

    large = GENERATORS[generator](seed)
    small = shrink(large, lambda batch: [o.verdict == verdict for o in check(batch)])
    folder = failures / name_of(generator, seed)
    shutil.rmtree(folder, ignore_errors=True)
    write_input(small, folder)
    (folder / "verdict.txt").write_text(
        f"{check([small])[0]}\nspvlto's options: {shlex.join(flags) or 'none'}\n"
    )
    return folder


def generator_version() -> str:
    """Changes with the generator's code, so that stale inputs are never reused."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--generator",
        choices=[*GENERATORS, FAMILIES],
        help="use only this one (default: each in turn)",
    )
    add("--count", type=int, default=10_000, metavar="N", help="seeds (default: 10000)")
    add("--first", type=int, default=0, metavar="SEED", help="the first seed (default: 0)")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: all cores")
    add("--flags", action="append", metavar="OPTIONS",
        help="a set of options for spvlto; repeatable (default: '' and '--move-code')")  # fmt: skip
    add("--keep", type=Path, metavar="DIR", help="keep compiled inputs here, and reuse them")
    add("--no-draw", action="store_true", help="stop after validation")
    add("--shrink", type=int, default=4, metavar="N", help="failures to shrink (default: 4)")
    add("--failures", type=Path, default=ROOT / "build/soak-failures", metavar="DIR",
        help="where shrunk cases go (default: build/soak-failures)")  # fmt: skip

    # argparse would take the value in `--flags --no-pack` for an option.
    words = sys.argv[1:]
    while "--flags" in words[:-1]:
        at = words.index("--flags")
        words[at : at + 2] = [f"--flags={words[at + 1]}"]
    args = parser.parse_args(words)
    if args.count < 1 or args.jobs < 1 or args.shrink < 0:
        parser.error("--count and --jobs must be positive, and --shrink must not be negative")
    return args


def soak(checker: Checker, generator: str, args: argparse.Namespace) -> bool:
    """Checks one generator's seeds, and returns whether they pass."""
    flag_sets = [*dict.fromkeys(tuple(shlex.split(f)) for f in args.flags or [])] or FLAG_SETS
    keep = args.keep and args.keep.resolve() / generator_version()
    seeds = range(args.first, args.first + args.count)
    size = min(BATCH, -(-args.count // args.jobs))
    batches = [seeds[start : start + size] for start in range(0, args.count, size)]

    tallies = {flags: Tally() for flags in flag_sets}
    failed: dict[int, tuple[Flags, str]] = {}
    with ProcessPoolExecutor(args.jobs) as pool:
        check = functools.partial(check_seeds, checker, keep, flag_sets, generator)
        for batch, result in zip(batches, pool.map(check, batches), strict=True):
            for flags, outcomes in result.items():
                for seed, outcome in zip(batch, outcomes, strict=True):
                    tallies[flags].add(outcome)
                    if outcome.verdict not in ("same", "valid") and not outcome.is_repeat:
                        name = name_of(generator, seed) + label(flags)
                        print(f"{outcome.verdict} {name}: {outcome.detail}", flush=True)
                    if outcome.failed:
                        failed.setdefault(seed, (flags, outcome.verdict))
            if sys.stderr.isatty():
                print(f"{batch.stop - args.first} of {args.count}", end="\r", file=sys.stderr)
        for flags, tally in tallies.items():
            print(f"{args.count} {generator} pipelines{label(flags)}: {tally}", flush=True)

        job = functools.partial(write_shrunk, checker, args.failures, generator)
        to_shrink = [] if generator == FAMILIES else sorted(failed)[: args.shrink]
        for shrinking in [pool.submit(job, s, *failed[s]) for s in to_shrink]:
            print(f"shrunk to {shrinking.result()}", flush=True)
    passed = any(t.verdicts["same"] or t.verdicts["valid"] for t in tallies.values())
    return passed and not failed


def main() -> int:
    args = parse_arguments()
    checker = Checker(draw=not args.no_draw)
    for needed in [checker.optimizer, checker.verifier][: 1 + checker.draw]:
        if not needed.exists():
            sys.exit(f"{needed} does not exist: run `make soak`, or set SPVLTO and SPVLTO_VERIFY")
    generators = [args.generator] if args.generator else [*GENERATORS, FAMILIES]
    passed = [soak(checker, generator, args) for generator in generators]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
