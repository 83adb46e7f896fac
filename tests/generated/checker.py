"""Takes a batch of pipelines through the optimizer, the validators and the verifier."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generated.flow.tree import FlowPipeline
from generated.inputs import MANIFEST, AnyPipeline, write_all

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench"))

from validate import mismatches, newest_target, validator_error  # noqa: E402

OPTIMIZER = Path(os.environ.get("SPVLTO", ROOT / "build/test/spvlto")).resolve()
VERIFIER = Path(os.environ.get("SPVLTO_VERIFY", ROOT / "build/test/spvlto-verify")).resolve()
OPTIMIZER_TIMEOUT_SECONDS = 60
VERDICT_LINE = re.compile(
    r"^(same|differs|invalid|blank|unsupported) ([^\s:]+)(?:: (.*?))?(?:; see .*)?$", re.M
)

Environment = dict[str, str]
Flags = tuple[str, ...]
FLAG_SETS: tuple[Flags, ...] = ((), ("--move-code",))


class Outcome(NamedTuple):
    """One of the verifier's verdicts, or:

    valid     passed the validators, and was not drawn
    error     the optimizer refused the pipeline, crashed or hung
    unusable  it is not a valid input
    """

    verdict: str
    detail: str = ""
    is_repeat: bool = False  # other flags gave the same bytes, and this is their outcome

    def __str__(self) -> str:
        return f"{self.verdict}: {self.detail}"

    @property
    def failed(self) -> bool:
        return self.verdict in ("differs", "invalid", "error")


@dataclass(frozen=True)
class Checker:
    """Starts each program once per batch and with one thread, so batches can run in parallel."""

    draw: bool = True
    optimizer: Path = OPTIMIZER
    verifier: Path = VERIFIER

    def check(
        self, pipelines: Mapping[str, AnyPipeline], keep: Path | None = None, flags: Flags = ()
    ) -> list[Outcome]:
        """The outcome of each named pipeline. Inputs are left in `keep`, and reused from there."""
        return self.check_each(pipelines, keep, [flags])[flags]

    def check_each(
        self, pipelines: Mapping[str, AnyPipeline], keep: Path | None, flag_sets: Sequence[Flags]
    ) -> dict[Flags, list[Outcome]]:
        """As `check`, for each set of flags. No input is compiled, nor output drawn, twice."""
        results = {}
        judged: dict[tuple[str, tuple[bytes, ...]], Outcome] = {}
        with tempfile.TemporaryDirectory(prefix="spvlto-generated-") as scratch:
            inputs = keep or Path(scratch, "in")
            driver = driver_environment(Path(scratch, "cache"), pipelines.values())
            unusable = _write_inputs(pipelines, inputs)
            usable = [inputs / name for name in pipelines if name not in unusable]
            for number, flags in enumerate(flag_sets):
                outputs = Path(scratch, f"out-{number}")
                outcomes = unusable | self._optimize(flags, usable, outputs)
                keys = {
                    folder: (folder.name, _modules(outputs / folder.name))
                    for folder in usable
                    if folder.name not in outcomes
                }
                new = [folder for folder, key in keys.items() if key not in judged]
                fresh = self.judge(new, outputs, driver)
                for folder, key in keys.items():
                    outcome = judged.get(key) or fresh[folder.name]
                    outcomes[folder.name] = outcome
                    judged[key] = outcome._replace(is_repeat=True)
                results[flags] = [outcomes[name] for name in pipelines]
        return results

    def judge(self, folders: list[Path], outputs: Path, driver: Environment) -> dict[str, Outcome]:
        """Validates what is in `outputs` for each folder, and draws it."""
        invalid = _validate(folders, outputs)
        valid = [folder for folder in folders if folder.name not in invalid]
        if self.draw:
            return invalid | self.verify(valid, outputs, driver)
        return invalid | {folder.name: Outcome("valid") for folder in valid}

    def _optimize(self, flags: Flags, folders: list[Path], outputs: Path) -> dict[str, Outcome]:
        """The outcomes of those that fail, found by halving a batch that does."""
        if not folders:
            return {}
        command: list[str | Path] = [self.optimizer, "-q", "-j", "1", *flags, "-o", outputs]
        try:
            result = _run([*command, *(f / MANIFEST for f in folders)], OPTIMIZER_TIMEOUT_SECONDS)
            if result.returncode == 0:
                return {}
            detail = f"status {result.returncode}: {result.stderr.strip()}"
        except subprocess.TimeoutExpired:
            detail = f"no result in {OPTIMIZER_TIMEOUT_SECONDS} seconds"
        if len(folders) == 1:
            return {folders[0].name: _blame(folders[0], Outcome("error", detail))}
        half = len(folders) // 2
        first, second = (
            self._optimize(flags, f, outputs) for f in (folders[:half], folders[half:])
        )
        return first | second

    def verify(self, folders: list[Path], outputs: Path, driver: Environment) -> dict[str, Outcome]:
        """Draws each folder's pipeline against the one of the same name in `outputs`."""
        if not folders:
            return {}
        manifests = [folder / MANIFEST for folder in folders]
        command: list[str | Path] = [self.verifier, *manifests, "--against", outputs, "-j", "1"]
        result = _run([*command, "--pictures", outputs / "pictures"], environment=driver)
        lines = VERDICT_LINE.findall(result.stdout)
        outcomes = {name: Outcome(verdict, detail) for verdict, name, detail in lines}
        if missing := [folder.name for folder in folders if folder.name not in outcomes]:
            raise RuntimeError(f"the verifier gave no verdict on {missing[0]}:\n{result.stderr}")
        return outcomes


def _run(
    command: list[str | Path],
    timeout: float | None = None,
    environment: Environment | None = None,
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        env=environment,
        check=False,
    )


def driver_environment(cache: Path, pipelines: Iterable[AnyPipeline]) -> Environment:
    has_any_flow = any(isinstance(pipeline, FlowPipeline) for pipeline in pipelines)
    return {
        # Mesa's usual reader of control flow loses an arm's early branch to its merge block if the
        # arm also branches into the other arm. Its reader for OpenCL kernels follows every branch.
        "MESA_SPIRV_FORCE_UNSTRUCTURED": "true" if has_any_flow else "false",
        # At 256 bits, LLVM 23 aborts on about one pipeline in 75 on some processors.
        "LP_NATIVE_VECTOR_WIDTH": "128",
        **os.environ,
        # Nearly all of the time is the driver's compiler. With its cache, the next set of flags
        # pays neither for the original nor for a stage that those flags leave as it was.
        "MESA_SHADER_CACHE_DISABLE": "false",
        "MESA_SHADER_CACHE_DIR": str(cache),
    }


def _modules(folder: Path) -> tuple[bytes, ...]:
    return tuple(module.read_bytes() for module in sorted(folder.glob("*.spv")))


def _write_inputs(pipelines: Mapping[str, AnyPipeline], inputs: Path) -> dict[str, Outcome]:
    """The outcomes of those that do not compile."""
    missing = [
        (p, inputs / n) for n, p in pipelines.items() if not (inputs / n / MANIFEST).exists()
    ]
    return {folder.name: Outcome("unusable", error) for folder, error in write_all(missing)}


def _validate(folders: list[Path], outputs: Path) -> dict[str, Outcome]:
    """The outcomes of those whose output is not valid."""
    # spirv-val passes a whole folder in one run. Only a failure needs a look at each module.
    command: list[str | Path] = ["spirv-val", "--target-env", newest_target(), outputs]
    all_valid = _run(command).returncode == 0
    outcomes = {}
    for folder in folders:
        if fault := _fault(outputs / folder.name, all_valid):
            outcomes[folder.name] = _blame(folder, Outcome("invalid", fault))
    return outcomes


def _blame(original: Path, outcome: Outcome) -> Outcome:
    """A failure is the optimizer's only if its input was valid."""
    fault = _fault(original, known_valid=False)
    return Outcome("unusable", fault) if fault else outcome


def _fault(folder: Path, known_valid: bool) -> str | None:
    for module in [] if known_valid else sorted(folder.glob("*.spv")):
        if error := validator_error(module):
            return f"{module.name}: {error}"
    return next(mismatches(folder), None)
