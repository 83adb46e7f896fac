"""Takes a batch of pipelines through the optimizer, the validators and the verifier."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from generated.inputs import MANIFEST, write_all
from generated.tree import Pipeline

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench"))

from validate import mismatches, newest_target, validator_error  # noqa: E402

OPTIMIZER = Path(os.environ.get("SPVLTO", ROOT / "build/test/spvlto")).resolve()
VERIFIER = Path(os.environ.get("SPVLTO_VERIFY", ROOT / "build/test/spvlto-verify")).resolve()
OPTIMIZER_TIMEOUT_SECONDS = 60
VERDICT_LINE = re.compile(r"^(same|differs|invalid|blank|unsupported) ([^\s:]+)(?:: (.*))?$", re.M)


class Outcome(NamedTuple):
    """One of the verifier's verdicts, or:

    valid     passed the validators, and was not drawn
    error     the optimizer refused the pipeline, crashed or hung
    unusable  glslang or spirv-opt made no valid input of it
    """

    verdict: str
    detail: str = ""

    @property
    def failed(self) -> bool:
        return self.verdict in ("differs", "invalid", "error")


@dataclass(frozen=True)
class Checker:
    """Starts each program once per batch and with one thread, so batches can run in parallel."""

    flags: tuple[str, ...] = ()
    draw: bool = True
    optimizer: Path = OPTIMIZER
    verifier: Path = VERIFIER

    def check(self, pipelines: Mapping[str, Pipeline], keep: Path | None = None) -> list[Outcome]:
        """The outcome of each named pipeline. Inputs are left in `keep`, and reused from there."""
        with tempfile.TemporaryDirectory(prefix="spvlto-generated-") as scratch:
            inputs, outputs = keep or Path(scratch, "in"), Path(scratch, "out")
            outcomes = _write_inputs(pipelines, inputs)

            def remaining() -> list[Path]:
                return [inputs / name for name in pipelines if name not in outcomes]

            outcomes |= self._optimize(remaining(), outputs)
            outcomes |= _validate(remaining(), outputs)
            if self.draw:
                outcomes |= self._verify(remaining(), outputs)
        return [outcomes.get(name, Outcome("valid")) for name in pipelines]

    def _optimize(self, folders: list[Path], outputs: Path) -> dict[str, Outcome]:
        """The outcomes of those that fail, found by halving a batch that does."""
        if not folders:
            return {}
        command: list[str | Path] = [self.optimizer, "-q", "-j", "1", *self.flags, "-o", outputs]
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
        return self._optimize(folders[:half], outputs) | self._optimize(folders[half:], outputs)

    def _verify(self, folders: list[Path], outputs: Path) -> dict[str, Outcome]:
        if not folders:
            return {}
        manifests = [folder / MANIFEST for folder in folders]
        result = _run([self.verifier, *manifests, "--against", outputs, "-j", "1"])
        lines = VERDICT_LINE.findall(result.stdout)
        outcomes = {name: Outcome(verdict, detail) for verdict, name, detail in lines}
        if missing := [folder.name for folder in folders if folder.name not in outcomes]:
            raise RuntimeError(f"the verifier gave no verdict on {missing[0]}:\n{result.stderr}")
        return outcomes


def _run(
    command: list[str | Path], timeout: float | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=timeout, check=False
    )


def _write_inputs(pipelines: Mapping[str, Pipeline], inputs: Path) -> dict[str, Outcome]:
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
