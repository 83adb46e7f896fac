#!/usr/bin/env python3
"""Writes the first inputs of each fuzz target, from the project's own shaders and documents."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import harness
from captures import fossilize
from cases.sources import CASES, build_case
from generated.inputs import write_all
from generated.pipelines import generate

GENERATED = 60
JSON_BLOCK = re.compile(r"^```json.*?\n(.*?)^```", re.M | re.S)


def compile_pipelines(work):
    """Leaves a folder of modules in `work` for each pipeline."""
    for case in CASES:
        build_case(case, work / case.name)
    for source in (harness.ROOT / "examples/shaders").glob("*.[vf]*"):
        module = work / source.stem / f"{source.name}.spv"
        harness.glsl(source.suffix[1:], source.read_text(), module)
    # Two stages, and two entry points of one stage, in one module.
    linked = work / "linked/all.spv"
    second = (harness.ROOT / "examples/shaders/sky.vert").read_text()
    renamed = ("-e", "second", "--source-entrypoint", "main")
    stages = [*sorted(work.glob("sky/*.spv")), harness.glsl("vert", second, linked, *renamed)]
    harness.tool("spirv-link", "--target-env", harness.DEFAULT_TARGET, *stages, "-o", linked)
    jobs = [(generate(seed), work / f"generated-{seed}") for seed in range(GENERATED)]
    for folder, _ in write_all(jobs):
        shutil.rmtree(folder, ignore_errors=True)


def write_seeds(work, corpora):
    for target in ("module", "pipeline", "documents", "capture"):
        (corpora / target).mkdir(parents=True, exist_ok=True)
    for folder in sorted(work.iterdir()):
        modules = sorted(folder.glob("*.spv"))
        (corpora / "pipeline" / folder.name).write_bytes(b"".join(map(Path.read_bytes, modules)))
        for module in modules:
            shutil.copy(module, corpora / "module" / f"{folder.name}-{module.name}")

    documents = corpora / "documents"
    for pattern in (
        "tests/cases/*/pipeline.json",
        "tests/fuzz/*.json",
        "pipelines/*.json",
        "examples/**/*.json",
    ):
        for path in harness.ROOT.glob(pattern):
            shutil.copy(path, documents / f"{path.parent.name}-{path.name}")
    for page in harness.ROOT.glob("docs/*.md"):
        for number, block in enumerate(JSON_BLOCK.findall(page.read_text())):
            (documents / f"{page.stem}-{number}.json").write_text(block)
    (documents / "arguments").write_text("-o 'an output' \"sky.json\" a\\ b\r\n")
    modules = sorted((work / "sky").glob("*.spv"))
    fragment, vertex = map(Path.read_bytes, modules)
    (corpora / "capture/every-kind").write_bytes(fossilize.every_kind(vertex, fragment))
    shutil.copy(fossilize.RECORDED, corpora / "capture")
    harness.tool(
        harness.SPVLTO, *modules, "-o", work / "out", "--report", documents / "report.json"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="gets a folder for each target")
    with tempfile.TemporaryDirectory(prefix="spvlto-seeds-") as work:
        corpora = parser.parse_args().corpora
        compile_pipelines(Path(work))
        write_seeds(Path(work), corpora)


if __name__ == "__main__":
    main()
