"""Runs SPIRV-Cross and glslang, and remembers what they answer."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cache import Cache
from sets import Stage

GLSLANG = "glslangValidator"
# The oldest Vulkan that takes each minor version of SPIR-V.
VULKAN_OF_SPIRV = ("1.0", "1.1", "1.1", "1.1", "1.1", "1.2", "1.3")


class Attempt(NamedTuple):
    succeeded: bool
    text: str  # the tool's output, or its complaint


def run(*command: str | Path, folder: str | None = None) -> Attempt:
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    if result.returncode == 0:
        return Attempt(True, result.stdout)
    return Attempt(False, (result.stderr or result.stdout).strip())


def find_program(name: str) -> Path:
    return Path(shutil.which(name) or name).absolute()


class Translators:
    def __init__(self, spirv_cross: str, cache: Path) -> None:
        self.spirv_cross = find_program(spirv_cross)
        self.translations = Cache(cache, [self.spirv_cross])
        self.compilations = Cache(cache, [find_program(GLSLANG)])

    def translate(self, stage: Stage, *language: str) -> Attempt:
        """The source of a stage, in the language that SPIRV-Cross's options select."""
        options = ("--stage", stage.kind, "--entry", stage.entry, *language)
        inputs = (*map(str.encode, options), stage.module.read_bytes())
        compute = partial(run, self.spirv_cross, stage.module, *options)
        return Attempt(*self.translations.get(inputs, compute))

    def link(self, sources: dict[str, str]) -> Attempt:
        """Links OpenGL sources, which are keyed by stage."""
        return self._run_glslang(sources, "-l")

    def compile(self, source: str, like: Stage) -> Attempt:
        """Compiles Vulkan GLSL to a module, in hexadecimal, with a stage's entry and version."""
        minor = like.module.read_bytes()[5]
        return self._run_glslang(
            {like.kind: source},
            *("--target-env", f"vulkan{VULKAN_OF_SPIRV[minor]}", "--target-env", f"spirv1.{minor}"),
            *("-e", like.entry, "--source-entrypoint", "main", "--quiet", "-o", "module"),
        )

    def _run_glslang(self, sources: dict[str, str], *options: str) -> Attempt:
        files = {f"shader.{kind}": source for kind, source in sources.items()}

        def compute() -> Attempt:
            with tempfile.TemporaryDirectory(prefix="spvlto-glslang-") as folder:
                for name, source in files.items():
                    Path(folder, name).write_text(source)
                attempt = run(GLSLANG, *options, *files, folder=folder)
                module = Path(folder, "module")
                return Attempt(True, module.read_bytes().hex()) if module.exists() else attempt

        inputs = map(str.encode, (*options, *files, *files.values()))
        return Attempt(*self.compilations.get(inputs, compute))
