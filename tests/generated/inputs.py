"""Writes a pipeline to a folder, as source text, SPIR-V and a manifest."""

import json
import multiprocessing
import signal
import sys
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path

from generated.flow.module import assembly, baked_values
from generated.flow.tree import FlowPipeline
from generated.glslang import PROGRAM, CompileError, compile_file, run_tool
from generated.resources import PROMISES
from generated.tree import Pipeline, source

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

from spirv import Decoration, Op, instructions

MANIFEST = "pipeline.json"
COMPILE_CPU_SECONDS = 5

AnyPipeline = Pipeline | FlowPipeline


def write_input(pipeline: AnyPipeline, folder: Path) -> None:
    """The pipeline takes the folder's name. The manifest comes last, and marks it as complete."""
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(pipeline, FlowPipeline):
        stages = _assemble(pipeline, folder)
    else:
        stages = _compile(pipeline, folder)
    kinds = {shader.stage for shader in pipeline.shaders}
    manifest: dict[str, object] = {"name": folder.name, "stages": stages}
    if "comp" not in kinds:
        manifest["state"] = {"topology": "patches" if "tesc" in kinds else "triangles"}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def _assemble(pipeline: FlowPipeline, folder: Path) -> list[object]:
    """Returns the manifest's stages."""
    command = "spirv-as", "--target-env", f"vulkan1.{pipeline.vulkan_minor}"
    for shader in pipeline.shaders:
        text, module = folder / f"{shader.stage}.spvasm", folder / f"{shader.stage}.spv"
        recipe = f"; Seed {pipeline.seed}: {' '.join(command)}"
        text.write_text(f"{recipe}\n{assembly(pipeline, shader)}")
        run_tool(*command, str(text), "-o", str(module))
    return [
        _manifest_stage(shader.stage, specialize=baked_values(pipeline, shader))
        for shader in pipeline.shaders
    ]


def _compile(pipeline: Pipeline, folder: Path) -> list[object]:
    """Returns the manifest's stages."""
    target = f"vulkan1.{pipeline.vulkan_minor}"
    recipe = f"// Seed {pipeline.seed}: {PROGRAM} --target-env {target} {pipeline.debug_flag or ''}"
    if pipeline.spirv_opt_flags:
        recipe = f"{recipe.rstrip()}, then spirv-opt {' '.join(pipeline.spirv_opt_flags)}"

    for shader in pipeline.shaders:
        glsl, module = folder / f"shader.{shader.stage}", folder / f"{shader.stage}.spv"
        glsl.write_text(f"{recipe.rstrip()}\n{source(shader)}")
        compile_file(glsl, module, pipeline.vulkan_minor, pipeline.debug_flag)
        if flags := pipeline.spirv_opt_flags:
            run_tool("spirv-opt", f"--target-env={target}", *flags, str(module), "-o", str(module))
    return [
        _manifest_stage(
            shader.stage,
            may_read=[PROMISES[name] for name in shader.may_read],
            specialize=_baked_in(folder / f"{shader.stage}.spv", pipeline),
        )
        for shader in pipeline.shaders
    ]


def _baked_in(module: Path, pipeline: Pipeline) -> dict[str, object]:
    """Only what the module has may be baked, and the compiler may have dropped a constant."""
    present = {
        args[2]
        for op, args in instructions(module)
        if op == Op.DECORATE and args[1] == Decoration.SPEC_ID
    }
    return {str(spec_id): value for spec_id, value in pipeline.baked if spec_id in present}


def _manifest_stage(stage: str, **keys: object) -> object:
    module = f"{stage}.spv"
    given = {key: value for key, value in keys.items() if value}
    return {"module": module, **given} if given else module


def write_all(jobs: Sequence[tuple[AnyPipeline, Path]]) -> Iterator[tuple[Path, str]]:
    """Writes pipelines to their folders, and yields each folder that fails, with the reason.

    A child process does the work, so that a crash or hang of glslang costs only one pipeline.
    """
    while jobs:
        reader, writer = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.Process(target=_write_and_report, args=(jobs, writer))
        child.start()
        writer.close()
        with reader:
            while jobs:
                (_, folder), *jobs = jobs
                try:
                    if error := reader.recv():
                        yield folder, error
                except EOFError:
                    yield folder, "glslang crashed or hung"
                    break
        child.join()


def _write_and_report(jobs: Sequence[tuple[AnyPipeline, Path]], report: Connection) -> None:
    for pipeline, folder in jobs:
        signal.setitimer(signal.ITIMER_PROF, COMPILE_CPU_SECONDS)  # which ends the process
        try:
            write_input(pipeline, folder)
            report.send(None)
        except CompileError as error:
            report.send(str(error))
