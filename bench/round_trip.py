"""Takes a pipeline to Vulkan GLSL and back, and draws the result against the original SPIR-V."""

import json
import os
import re
import subprocess
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cache import Cache
from sets import MANIFEST, Pipeline, Stage
from spirv import Op, instructions, with_instructions
from translators import Attempt, Translators, find_program

VULKAN_GLSL = ("--vulkan-semantics", "--no-es", "--version", "460")
DRIVER_VARIABLES = ("VK_DRIVER_FILES", "LP_NATIVE_VECTOR_WIDTH")
VERDICT_LINE = re.compile(r"(same|differs|invalid|blank|unsupported) [^:\n]+(?:: ([^;\n]*))?")
TIMED_OUT = re.compile(r"timed out after (\d+) s")
# In the order in which a module declares them.
FEATURE_OPS = (Op.CAPABILITY, Op.EXTENSION)


class Verdict(NamedTuple):
    word: str  # one of spvlto-verify's, "untranslated" or "uncompiled"
    detail: str

    @property
    def failed(self) -> bool:
        return self.word not in ("same", "blank", "unsupported")

    def __str__(self) -> str:
        return f"{self.word}: {self.detail}"


def write_reference(original: Pipeline, translated: list[Path], folder: Path) -> None:
    """Copies the original, and makes it declare the features that the translated modules do.

    spvlto-verify refuses a pipeline that needs more features than its original. That is a rule for
    optimizers: glslang may spell the same shader with other capabilities and extensions.
    """
    features = {
        each for path in translated for each in instructions(path) if each[0] in FEATURE_OPS
    }
    folder.mkdir(parents=True, exist_ok=True)
    for kind, stage in original.stages.items():
        own = list(instructions(stage.module))
        declared = features | {each for each in own if each[0] in FEATURE_OPS}
        head = sorted(declared, key=lambda each: (FEATURE_OPS.index(Op(each[0])), each))
        body = [each for each in own if each[0] not in FEATURE_OPS]
        (folder / f"{kind}.spv").write_bytes(with_instructions(stage.module, head + body))
    stages = [
        each.description | {"module": f"{each.kind}.spv"} for each in original.stages.values()
    ]
    manifest = original.manifest | {"name": "translated", "stages": stages}
    (folder / MANIFEST).write_text(json.dumps(manifest))


class RoundTrip:
    def __init__(self, translators: Translators, verifier: str, timeout: int, cache: Path) -> None:
        self.translators = translators
        self.verifier = find_program(verifier)
        self.timeout = str(timeout)
        self.drawings = Cache(cache, [self.verifier])

    def judge(self, pipeline: Pipeline, original: Pipeline, folder: Path) -> Verdict:
        """Leaves the GLSL and its modules in folder/translated, and the original beside that."""
        translated = folder / "translated"
        translated.mkdir(parents=True, exist_ok=True)
        modules = []
        for kind, stage in pipeline.stages.items():
            source = self._translate(stage)
            if not source.succeeded:
                return Verdict("untranslated", f"{kind}: {source.text}".splitlines()[0])
            (translated / f"shader.{kind}").write_text(source.text)
            module = self.translators.compile(source.text, like=stage)
            if not module.succeeded:
                errors = re.findall("ERROR: (.*)", module.text)
                return Verdict("uncompiled", errors[0] if errors else f"{kind}: {module.text}")
            modules.append(translated / f"{kind}.spv")
            modules[-1].write_bytes(bytes.fromhex(module.text))

        reference = folder / "reference"
        write_reference(original, modules, reference)
        driver = [os.environ.get(name, "").encode() for name in DRIVER_VARIABLES]
        inputs = driver + [path.read_bytes() for path in (*sorted(reference.iterdir()), *modules)]
        draw = partial(self._draw, folder)
        verdict = Verdict(*self.drawings.get(inputs, draw))
        # Only a drawing that ran out of time is worth repeating with another limit.
        if (limit := TIMED_OUT.match(verdict.detail)) and limit[1] != self.timeout:
            return Verdict(*self.drawings.get([*inputs, self.timeout.encode()], draw))
        return verdict

    def _translate(self, stage: Stage) -> Attempt:
        source = self.translators.translate(stage, *VULKAN_GLSL)
        # SPIRV-Cross uses these builtins without asking for their extension.
        if stage.kind in ("vert", "tese") and re.search("gl_Layer|gl_ViewportIndex", source.text):
            extension = ("--extension", "GL_ARB_shader_viewport_layer_array")
            return self.translators.translate(stage, *VULKAN_GLSL, *extension)
        # Older versions declare any invariant position so, but a mesh stage has no gl_Position.
        if stage.kind == "mesh":
            return source._replace(text=source.text.replace("\ninvariant gl_Position;", ""))
        return source

    def _draw(self, folder: Path) -> Verdict:
        options = ("--against", ".", "-j", "1", "--timeout", self.timeout)
        command = (self.verifier, f"reference/{MANIFEST}", *options)
        result = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
        )
        if not (line := VERDICT_LINE.match(result.stdout)):
            raise SystemExit(f"error: {self.verifier} gave no verdict:\n{result.stderr}")
        return Verdict(line[1], line[2] or "")
