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
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

from generated.checker import ROOT, Checker, Outcome
from generated.inputs import write_input
from generated.pipelines import generate
from generated.shrink import shrink
from generated.tree import Pipeline

BATCH = 100


def name_of(seed: int) -> str:
    return f"seed-{seed}"


def check_seeds(checker: Checker, keep: Path | None, seeds: range) -> list[Outcome]:
    return checker.check({name_of(seed): generate(seed) for seed in seeds}, keep)


def write_shrunk(checker: Checker, failures: Path, seed: int, verdict: str) -> Path:
    """Shrinks a seed's pipeline while it has this verdict, and returns the result's folder."""
    checker = replace(checker, draw=checker.draw and verdict != "error")

    def check(pipelines: list[Pipeline]) -> list[Outcome]:
        return checker.check({f"candidate-{i}": pipeline for i, pipeline in enumerate(pipelines)})

    small = shrink(generate(seed), lambda batch: [o.verdict == verdict for o in check(batch)])
    folder = failures / name_of(seed)
    shutil.rmtree(folder, ignore_errors=True)
    write_input(small, folder)
    (folder / "verdict.txt").write_text(": ".join(check([small])[0]) + "\n")
    return folder


def generator_version() -> str:
    """Changes with the generator's code, so that stale inputs are never reused."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=10_000, metavar="N", help="pipelines (default: 10000)")
    add("--first", type=int, default=0, metavar="SEED", help="the first seed (default: 0)")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: all cores")
    add("--flags", default="", help="options for spvlto, as in --flags='--no-pack'")
    add("--keep", type=Path, metavar="DIR", help="keep compiled inputs here, and reuse them")
    add("--no-draw", action="store_true", help="stop after validation")
    add("--shrink", type=int, default=4, metavar="N", help="failures to shrink (default: 4)")
    add("--failures", type=Path, default=ROOT / "build/soak-failures", metavar="DIR",
        help="where shrunk cases go (default: build/soak-failures)")  # fmt: skip

    # argparse would take the value in `--flags --no-pack` for an option.
    words = sys.argv[1:]
    if "--flags" in words[:-1]:
        at = words.index("--flags")
        words[at : at + 2] = [f"--flags={words[at + 1]}"]
    args = parser.parse_args(words)
    if args.count < 1 or args.jobs < 1 or args.shrink < 0:
        parser.error("--count and --jobs must be positive, and --shrink must not be negative")
    return args


def main() -> int:
    args = parse_arguments()
    checker = Checker(tuple(shlex.split(args.flags)), draw=not args.no_draw)
    for needed in [checker.optimizer, checker.verifier][: 1 + checker.draw]:
        if not needed.exists():
            sys.exit(f"{needed} does not exist: run `make soak`, or set SPVLTO and SPVLTO_VERIFY")
    keep = args.keep and args.keep.resolve() / generator_version()
    seeds = range(args.first, args.first + args.count)
    size = min(BATCH, -(-args.count // args.jobs))
    batches = [seeds[start : start + size] for start in range(0, args.count, size)]

    totals: Counter[str] = Counter()
    failed = {}
    with ProcessPoolExecutor(args.jobs) as pool:
        results = pool.map(functools.partial(check_seeds, checker, keep), batches)
        for batch, outcomes in zip(batches, results, strict=True):
            for seed, outcome in zip(batch, outcomes, strict=True):
                totals[outcome.verdict] += 1
                if outcome.verdict not in ("same", "valid"):
                    print(f"{outcome.verdict} {name_of(seed)}: {outcome.detail}", flush=True)
                if outcome.failed:
                    failed[seed] = outcome.verdict
            if sys.stderr.isatty():
                print(f"{totals.total()} of {args.count}", end="\r", file=sys.stderr)
        summary = ", ".join(f"{count} {verdict}" for verdict, count in totals.most_common())
        print(f"{args.count} pipelines: {summary}", flush=True)

        job = functools.partial(write_shrunk, checker, args.failures)
        for folder in pool.map(job, list(failed)[: args.shrink], failed.values()):
            print(f"shrunk to {folder}", flush=True)
    return 0 if not failed and (totals["same"] or totals["valid"]) else 1


if __name__ == "__main__":
    sys.exit(main())
