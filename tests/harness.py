"""What the black-box tests share: compiling shaders, running spvlto and checking its output.

The environment variable SPVLTO names the program under test. The other tools come from PATH.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "bench"))

from validate import mismatches, validator_error  # noqa: E402

SPVLTO = Path(os.environ.get("SPVLTO", ROOT / "build/test/spvlto")).resolve()
DEFAULT_TARGET = "vulkan1.2"
TIMEOUT_SECONDS = 120

# By default a sanitizer exits with 1, which would pass for a diagnosed input.
for sanitizer in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[sanitizer] = os.environ.get(sanitizer, "") + ":exitcode=99"


def execute(*command, **options):
    """Runs a command and returns its CompletedProcess, with the output as text."""
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
        **options,
    )


def tool(*command, **options):
    """Returns the standard output of a command that must succeed."""
    result = execute(*command, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def run(*args, **options):
    """Runs spvlto. Any exit status but 0, 1 and 2 fails the test."""
    result = execute(SPVLTO, *args, **options)
    if result.returncode not in (0, 1, 2):
        raise AssertionError(f"spvlto crashed with status {result.returncode}:\n{result.stderr}")
    return result


def glsl(stage, source, path, *flags):
    """Compiles `source` for a stage such as "vert", and returns `path`. #version is optional."""
    if "#version" not in source:
        source = "#version 460\n" + source
    if "--target-env" not in flags:
        flags = ("--target-env", DEFAULT_TARGET, *flags)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    tool("glslangValidator", "--stdin", "-S", stage, "-V", *flags, "-o", path, input=source)
    return path


def assemble(text, path, target=DEFAULT_TARGET):
    """Assembles SPIR-V text, and returns `path`."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    tool("spirv-as", "--target-env", target, "-o", path, "-", input=text)
    return path


def disassemble(path, *flags):
    return tool("spirv-dis", "--no-color", *flags, path)


def validate(path):
    """Fails unless spirv-val accepts the module."""
    if error := validator_error(Path(path)):
        raise AssertionError(f"{path} is invalid: {error}")


def validate_pipeline(folder):
    """Fails unless the folder holds valid modules whose interfaces match."""
    modules = sorted(Path(folder).glob("*.spv"))
    if not modules:
        raise AssertionError(f"{folder} holds no module")
    for module in modules:
        validate(module)
    if faults := list(mismatches(Path(folder))):
        raise AssertionError("\n".join(faults))


class TestCase(unittest.TestCase):
    """A test with an empty folder of its own, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spvlto-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
