"""Has RADV compile pipelines for a GPU that need not be there, and counts what it makes of them."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from cache import Cache

RADV_ENVIRONMENT = {
    "RADV_FORCE_FAMILY": "navi21",
    "RADV_PERFTEST": "gpl",
    # RADV would add triangle culling to whole pipelines, which can dwarf their own code. And it
    # would take a pipeline that is timed a second time from its cache in memory.
    "RADV_DEBUG": "nonggc,nocache",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
MODES = ("unlinked", "whole")
# By RADV's names. It has no statistic for exports, so those are counted in the assembly.
STATISTICS = {"Instructions": "instructions", "VGPRs": "registers"}
STATISTIC_LINE = re.compile(rf"({'|'.join(STATISTICS)}): (\d+)")
FIGURES = (*STATISTICS.values(), "exports")


class Compiled(NamedTuple):
    """One version of a pipeline, with its machine programs' figures summed."""

    failure: str | None
    figures: dict[str, dict[str, int]]  # by mode and figure


def count(listing: list[str]) -> Compiled:
    figures = {mode: Counter(dict.fromkeys(FIGURES, 0)) for mode in MODES}
    current = Counter[str]()
    for line in listing:
        if line.startswith("== failed: "):
            return Compiled(line.removeprefix("== failed: "), {})
        if line.startswith("== "):
            current = figures[line.split()[1]]
        elif line.startswith("\texp "):
            current["exports"] += 1
        elif match := STATISTIC_LINE.fullmatch(line):
            current[STATISTICS[match[1]]] += int(match[2])
    if not all(each["instructions"] and each["exports"] for each in figures.values()):
        return Compiled("the driver gives no statistics or no assembly", {})
    return Compiled(None, {mode: dict(each) for mode, each in figures.items()})


class Compiler:
    """A running gpu-listing, which serves one thread at a time."""

    def __init__(self, program: Path, driver: Path, cache: Path) -> None:
        self.cache = Cache(cache, (program, Path(__file__)))
        self.process = subprocess.Popen(
            program.resolve(),
            env=os.environ | RADV_ENVIRONMENT | {"VK_DRIVER_FILES": str(driver)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self.driver_name = self._read_line()

    def close(self) -> None:
        self.process.communicate()

    def _read_line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            sys.exit(f"error: gpu-listing exited with {self.process.wait()}")
        return line.rstrip("\n")

    def _ask(self, kind: str, manifest: Path, folder: Path) -> list[str]:
        print(kind, manifest, folder, sep="\n", file=self.process.stdin, flush=True)
        return list(iter(self._read_line, "== end"))

    def listing(self, manifest: Path, folder: Path) -> list[str]:
        """The statistics and assembly of the modules in `folder`, as a version of `manifest`."""
        return self._ask("list", manifest, folder)

    def seconds(self, manifest: Path, folder: Path) -> float:
        """The driver's time to create the whole pipeline, which must be one that compiles."""
        reply = self._ask("time", manifest, folder)[-1]
        if reply.startswith("== failed: "):
            sys.exit(f"error: cannot time {folder}: {reply.removeprefix('== failed: ')}")
        return float(reply)

    def compile(self, manifest: Path, folder: Path) -> Compiled:
        description = json.loads(manifest.read_bytes()) | {"name": self.driver_name}
        modules = (*sorted(manifest.parent.glob("*.spv")), *sorted(folder.glob("*.spv")))
        inputs = (json.dumps(description).encode(), *(module.read_bytes() for module in modules))
        return Compiled(*self.cache.get(inputs, lambda: count(self.listing(manifest, folder))))
