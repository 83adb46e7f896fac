"""What the black-box tests share: compiling shaders, running spvlto and checking its output.

The environment variables SPVLTO and SPVLTO_VERIFY name the programs under test. The other tools
come from PATH.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "bench"))

from validate import mismatches, validator_error  # noqa: E402

SPVLTO = Path(os.environ.get("SPVLTO", ROOT / "build/test/spvlto")).resolve()
SPVLTO_OPT = Path(os.environ.get("SPVLTO_OPT", SPVLTO.with_name("spvlto-opt"))).resolve()
SPVLTO_VERIFY = Path(os.environ.get("SPVLTO_VERIFY", ROOT / "build/test/spvlto-verify")).resolve()
DEFAULT_TARGET = "vulkan1.2"
TIMEOUT_SECONDS = 120
VERDICT_LINE = re.compile(r"^(same|differs|invalid|blank|unsupported) ([^:\n]+)(?:: (.*))?$", re.M)
LACKS = ("the device lacks", "the tool lacks")
VALIDATION_LAYER = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}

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


class Verdict(NamedTuple):
    word: str
    detail: str


def verifier_environment(**variables):
    # The driver's compiler allocates so often that a stack trace for each would dominate the time.
    asan_options = os.environ["ASAN_OPTIONS"] + ":malloc_context_size=0"
    # With wider vectors, lavapipe's compiler aborts on some valid shaders on some processors.
    defaults = {"LP_NATIVE_VECTOR_WIDTH": "128"}
    return defaults | dict(os.environ) | {"ASAN_OPTIONS": asan_options} | variables


def run_verifier(*args, environment=None, **options):
    """Runs spvlto-verify. A crash, or a sanitizer's report from a worker, fails the test."""
    env = verifier_environment(**(environment or {}))
    result = execute(SPVLTO_VERIFY, *args, env=env, **options)
    if result.returncode not in (0, 1, 2) or re.search("Sanitizer|runtime error", result.stderr):
        raise AssertionError(f"spvlto-verify failed, status {result.returncode}:\n{result.stderr}")
    return result


def verdicts(output):
    """The verdict of each pipeline in spvlto-verify's output, by name and in order."""
    return {name: Verdict(word, detail) for word, name, detail in VERDICT_LINE.findall(output)}


def draw(manifest, against, environment=None):
    """Fails unless a pipeline draws what its version under `against` does, without any message.

    Where the device or the verifier lacks a feature, the test is skipped. So draw last.
    """
    with tempfile.TemporaryDirectory(prefix="spvlto-pictures-") as pictures:
        arguments = (manifest, "--against", against, "--pictures", pictures)
        result = run_verifier(*arguments, environment=environment)
    given = verdicts(result.stdout).values()
    refused = [each for each in given if each.word != "same"]
    if refused and all(each.detail.startswith(LACKS) for each in refused):
        raise unittest.SkipTest(f"not drawn: {refused[0].detail}")
    if refused or result.stderr or result.returncode != 0:
        raise AssertionError(f"drawing {manifest}:\n{result.stdout}{result.stderr}")


def draw_against_itself(manifest):
    """Also fails if the validation layer complains. The modules lie beside the manifest."""
    name = json.loads(manifest.read_text()).get("name", manifest.stem)
    with tempfile.TemporaryDirectory(prefix="spvlto-copy-") as against:
        copy = Path(against, name)
        copy.mkdir()
        shutil.copy(manifest, copy / "pipeline.json")
        for module in manifest.parent.glob("*.spv"):
            shutil.copy(module, copy)
        draw(manifest, against, environment=VALIDATION_LAYER)


class TestCase(unittest.TestCase):
    """A test with an empty folder of its own, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="spvlto-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
