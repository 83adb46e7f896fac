#!/usr/bin/env python3
"""Checks that optimized pipelines survive translation wherever their originals do.

draw: SPIRV-Cross translates each stage to Vulkan GLSL, glslang compiles that, and spvlto-verify
draws the result against the original SPIR-V. A pipeline is harmed if this round trip fails for the
optimized version and not for the original.

languages: wherever SPIRV-Cross translates an original module to MSL, HLSL or ESSL, it must
translate the optimized one. Wherever glslang links the originals' vertex and fragment ESSL, it must
link that of the optimized ones.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import sets
from round_trip import RoundTrip
from sets import Pipeline
from translators import Attempt, Translators

# ESSL 3.0 matches varyings by name, and 3.2 by location.
ESSL = {
    "ESSL 3.0": ("--es", "--version", "300"),
    "ESSL 3.2": ("--es", "--version", "320"),
}
LANGUAGES = {
    "MSL": ("--msl", "--msl-version", "30000"),
    "HLSL": ("--hlsl", "--shader-model", "62"),
    **ESSL,
}
LINKED_STAGES = ("vert", "frag")
DRAW = "draw the same after translation"


class Outcome(NamedTuple):
    check: str
    result: str  # "passed", "undrawn", "excused" if the original fails too, or "harmed"
    message: str | None = None


Check = Callable[[Pipeline, Pipeline], Iterator[Outcome]]


def check_languages(
    translators: Translators, original: Pipeline, optimized: Pipeline
) -> Iterator[Outcome]:
    def translate(language: str, kind: str, pipeline: Pipeline) -> Attempt:
        return translators.translate(pipeline.stages[kind], *LANGUAGES[language])

    def link(language: str, pipeline: Pipeline) -> Attempt:
        sources = {}
        for kind in LINKED_STAGES:
            translation = translate(language, kind, pipeline)
            if not translation.succeeded:
                return translation
            sources[kind] = translation.text
        return translators.link(sources)

    def compare(check: str, subject: str, attempt: Callable[[Pipeline], Attempt]) -> Outcome:
        after = attempt(optimized)
        if after.succeeded:
            return Outcome(check, "passed")
        if not attempt(original).succeeded:
            return Outcome(check, "excused")
        return Outcome(check, "harmed", f"{subject} does not {check}: {after.text}")

    for language in LANGUAGES:
        for kind in original.stages:
            if language == "ESSL 3.0" and kind not in LINKED_STAGES:
                continue  # it has no other stages
            attempt = partial(translate, language, kind)
            yield compare(f"translate to {language}", f"{original.name}/{kind}.spv", attempt)
    if tuple(original.stages) == LINKED_STAGES:
        for language in ESSL:
            yield compare(f"link as {language}", original.name, partial(link, language))


def check_drawing(
    trip: RoundTrip, keep: Path | None, original: Pipeline, optimized: Pipeline
) -> Iterator[Outcome]:
    name = original.name
    with tempfile.TemporaryDirectory(prefix="spvlto-round-trip-") as scratch:
        after = trip.judge(optimized, original, Path(scratch, "optimized"))
        if after.word == "same":
            yield Outcome(DRAW, "passed")
        elif not after.failed:
            yield Outcome(DRAW, "undrawn", f"{name} cannot be drawn: {after}")
        elif (before := trip.judge(original, original, Path(scratch, "original"))).failed:
            yield Outcome(DRAW, "excused", f"{name} never survived: {before}")
        else:
            if keep:
                shutil.copytree(scratch, keep / name, dirs_exist_ok=True)
            yield Outcome(DRAW, "harmed", f"{name} is harmed: {after}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    sets.add_arguments(parser)
    parser.add_argument("--only", choices=("draw", "languages"), help="run one check of the two")
    parser.add_argument("--verifier", default="build/spvlto-verify", help="the program that draws")
    parser.add_argument("--timeout", type=int, default=120, help="for one drawing, in seconds")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="pipelines at a time")
    parser.add_argument("--cache", type=Path, help="keep the tools' results in this folder")
    parser.add_argument("--keep", type=Path, help="keep harmed pipelines' GLSL in this folder")
    return parser.parse_args()


def choose_checks(args: argparse.Namespace, cache: Path) -> Iterator[Check]:
    translators = Translators(args.spirv_cross, cache)
    if args.only != "draw":
        yield partial(check_languages, translators)
    if args.only != "languages":
        trip = RoundTrip(translators, args.verifier, args.timeout, cache)
        yield partial(check_drawing, trip, args.keep)


def main() -> int:
    args = parse_arguments()
    counts: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        checks = list(choose_checks(args, args.cache or Path(scratch)))
        for outcomes in pool.map(
            lambda pair: [outcome for check in checks for outcome in check(*pair)],
            list(sets.pairs(args.original, args.optimized)),
        ):
            for check, result, message in outcomes:
                counts.setdefault(check, Counter())[result] += 1
                if message:
                    print(message, flush=True)
    for check, count in counts.items():
        line = f"{count['passed']} {check}, {count['excused']} never did"
        line += f", {count['harmed']} no longer do"
        print(f"{line}, {count['undrawn']} cannot be drawn" if check == DRAW else line)
    return 1 if any(count["harmed"] for count in counts.values()) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"error: cannot find {error.filename}")
