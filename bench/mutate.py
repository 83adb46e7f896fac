#!/usr/bin/env python3
"""Breaks optimized pipelines on purpose, and counts how many of them spvlto-verify catches.

A set holds one folder per pipeline, with its modules and a pipeline.json that is named like the
folder. docs/verify.md describes the method.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mutants import KINDS
from validate import validator_error

VERDICT_LINE = re.compile(r"^(same|differs|invalid|blank|unsupported) ([^:\n]+)(?:: (.*))?$", re.M)
CAUGHT = ("differs", "invalid")


class Mutant(NamedTuple):
    name: str
    kind: str
    description: str
    manifest: Path  # of the original, under the mutant's name


def verify(args: argparse.Namespace, manifests: list[Path], against: Path) -> dict[str, str]:
    """The verdict word of each pipeline."""
    if not manifests:
        return {}
    command = [args.verifier, *manifests, "--against", against]
    command += ["--pictures", against.with_name("pictures")]
    command += ["-j", str(args.jobs)] if args.jobs else []
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    verdicts = {name: word for word, name, _ in VERDICT_LINE.findall(output)}
    if len(verdicts) != len(manifests):
        sys.exit(f"error: {args.verifier} judged {len(verdicts)} of {len(manifests)} pipelines")
    return verdicts


def write_renamed(manifest: Path, name: str, folder: Path) -> Path:
    """A manifest in `folder` for the same modules, under another name."""
    pipeline = json.loads(manifest.read_text())
    stages = [{"module": s} if isinstance(s, str) else s for s in pipeline["stages"]]
    for stage in stages:
        stage["module"] = str(manifest.parent.resolve() / stage["module"])
    path = folder / f"{name}.json"
    folder.mkdir(exist_ok=True)
    path.write_text(json.dumps(pipeline | {"name": name, "stages": stages}))
    return path


def write_mutants(args: argparse.Namespace, manifest: Path, work: Path) -> Iterator[Mutant]:
    """Up to `args.each` mutants of each kind that the pipeline has a place for."""
    optimized = work / "optimized" / manifest.parent.name
    modules = sorted(optimized.glob("*.spv"))
    for kind in args.kind or KINDS:
        mutations = [mutation for module in modules for mutation in KINDS[kind](module)]
        random.Random(f"{args.seed} {optimized.name}.{kind}").shuffle(mutations)
        for number, mutation in enumerate(mutations[: args.each]):
            name = f"{optimized.name}.{kind}{number}"
            folder = work / "mutants" / name
            shutil.copytree(optimized, folder, dirs_exist_ok=True)
            module = folder / mutation.module.name
            mutation.write(module)
            if (error := validator_error(module)) and not validator_error(mutation.module):
                sys.exit(f"error: the mutant {name} is not valid: {error}")
            renamed = write_renamed(manifest, name, work / "manifests")
            yield Mutant(name, kind, f"{module.stem}: {mutation.description}", renamed)


def print_results(mutants: list[Mutant], verdicts: dict[str, str]) -> None:
    for mutant in mutants:
        if verdicts[mutant.name] not in CAUGHT:
            print(f"survived as {verdicts[mutant.name]}: {mutant.name}: {mutant.description}")
    print("\n| Kind | Mutants | differs | invalid | Survived | Caught |")
    print("|---|---|---|---|---|---|")
    for kind in dict.fromkeys(mutant.kind for mutant in mutants):
        counts = Counter(verdicts[mutant.name] for mutant in mutants if mutant.kind == kind)
        total, caught = counts.total(), sum(counts[word] for word in CAUGHT)
        rate = f"{caught / total:.1%}"
        row = (kind, total, counts["differs"], counts["invalid"], total - caught, rate)
        print("|", " | ".join(map(str, row)), "|")


def run(args: argparse.Namespace, manifests: list[Path], work: Path) -> None:
    optimized = work / "optimized"
    if args.originals:
        for manifest in manifests:
            shutil.copytree(manifest.parent, optimized / manifest.parent.name, dirs_exist_ok=True)
    elif subprocess.run([args.spvlto, "-q", *manifests, "-o", optimized], check=False).returncode:
        sys.exit(f"error: {args.spvlto} failed")
    unmutated = verify(args, manifests, optimized)
    usable = [manifest for manifest in manifests if unmutated[manifest.parent.name] == "same"]
    print(f"{len(usable)} of {len(manifests)} pipelines are the same before mutation", flush=True)

    mutants = [mutant for manifest in usable for mutant in write_mutants(args, manifest, work)]
    print_results(mutants, verify(args, [mutant.manifest for mutant in mutants], work / "mutants"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument("--spvlto", type=Path, default=Path("build/spvlto"))
    parser.add_argument("--verifier", type=Path, default=Path("build/spvlto-verify"))
    parser.add_argument("--sample", type=int, default=100, help="how many pipelines to mutate")
    parser.add_argument("--kind", action="append", choices=KINDS, help="repeatable (default: all)")
    parser.add_argument("--each", type=int, default=1, help="mutants of a kind for each pipeline")
    parser.add_argument("--originals", action="store_true", help="mutate without optimizing")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample and the mutants")
    parser.add_argument("--jobs", type=int, help="the verifier's -j")
    parser.add_argument("--keep", type=Path, help="leave the mutants in this folder")
    args = parser.parse_args()

    manifests = sorted(path for folder in args.sets for path in folder.glob("*/pipeline.json"))
    if not manifests or args.sample < 1:
        parser.error("there is no pipeline to mutate")
    sample = sorted(random.Random(args.seed).sample(manifests, min(args.sample, len(manifests))))
    with tempfile.TemporaryDirectory(prefix="spvlto-mutants-") as scratch:
        run(args, sample, args.keep or Path(scratch))


if __name__ == "__main__":
    main()
