#!/usr/bin/env python3
"""Checks that optimized pipelines still translate to other shading languages.

Wherever SPIRV-Cross translates an original module, it must translate the optimized one. Wherever
glslang links the originals' vertex and fragment ESSL, it must link that of the optimized ones.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cache import Cache

TOOLS = ("spirv-cross", "glslangValidator")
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


class Attempt(NamedTuple):
    succeeded: bool
    text: str  # the tool's output, or its complaint


class Outcome(NamedTuple):
    check: str
    subject: str
    original_fails_too: bool
    complaint: str | None


def run(*command: str | Path, folder: str | None = None) -> Attempt:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    succeeded = result.returncode == 0
    return Attempt(succeeded, result.stdout if succeeded else result.stderr or result.stdout)


def open_cache(folder: Path) -> Cache:
    return Cache(folder, (Path(shutil.which(tool) or tool) for tool in TOOLS))


def translate(cache: Cache, language: str, file_name: str, pipeline: Path) -> Attempt:
    module, options = pipeline / file_name, LANGUAGES[language]
    inputs = (*map(str.encode, options), module.read_bytes())
    return Attempt(*cache.get(inputs, lambda: run("spirv-cross", module, *options)))


def link(cache: Cache, language: str, pipeline: Path) -> Attempt:
    sources = {}
    for stage in LINKED_STAGES:
        translation = translate(cache, language, f"{stage}.spv", pipeline)
        if not translation.succeeded:
            return translation
        sources[f"shader.{stage}"] = translation.text

    def run_glslang() -> Attempt:
        with tempfile.TemporaryDirectory(prefix="spvlto-essl-") as folder:
            for name, source in sources.items():
                Path(folder, name).write_text(source)
            return run("glslangValidator", "-l", *sources, folder=folder)

    return Attempt(*cache.get(map(str.encode, sources.values()), run_glslang))


def outcomes(cache: Cache, original: Path, optimized: Path) -> Iterator[Outcome]:
    """Compares two folders of one pipeline. The original is tried only where that matters."""

    def compare(check: str, subject: str, attempt: Callable[[Path], Attempt]) -> Outcome:
        after = attempt(optimized)
        if after.succeeded:
            return Outcome(check, subject, False, None)
        return Outcome(check, subject, not attempt(original).succeeded, after.text.strip())

    modules = sorted(original.glob("*.spv"))
    for language in LANGUAGES:
        for module in modules:
            attempt = partial(translate, cache, language, module.name)
            yield compare(f"translate to {language}", f"{original.name}/{module.name}", attempt)
    if {module.stem for module in modules} == set(LINKED_STAGES):
        for language in ESSL:
            yield compare(f"link as {language}", original.name, partial(link, cache, language))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path, help="a folder with one folder per pipeline")
    parser.add_argument("optimized", type=Path, help="the folder that spvlto wrote")
    parser.add_argument("--cache", type=Path, help="keep the tools' results in this folder")
    args = parser.parse_args()
    originals = sorted({path.parent for path in args.original.glob("*/*.spv")})
    if not originals:
        parser.error(f"{args.original} holds no pipeline")

    passed, excused, lost = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        cache = open_cache(args.cache or Path(scratch))
        for results in pool.map(
            lambda original: list(outcomes(cache, original, args.optimized / original.name)),
            originals,
        ):
            for check, subject, original_fails_too, complaint in results:
                if complaint is None:
                    passed[check] += 1
                elif original_fails_too:
                    excused[check] += 1
                else:
                    lost[check] += 1
                    print(f"{subject} does not {check}: {complaint}", flush=True)
    for check in passed + excused + lost:
        print(f"{passed[check]} {check}, {excused[check]} never did, {lost[check]} no longer do")
    return 1 if lost else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"error: cannot find {error.filename}")
