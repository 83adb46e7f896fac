"""Runs a command, and says what it cost."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

RAM_DISK = Path("/dev/shm") if os.path.isdir("/dev/shm") else None


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: str | Path, cwd: Path | None = None) -> Usage:
    """GNU time finds the peak, since a child of this process would count Python's memory too."""
    start, cpu_start = time.perf_counter(), children_cpu_seconds()
    result = subprocess.run(
        ["time", "--format=%M", *command],
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    seconds, cpu_seconds = time.perf_counter() - start, children_cpu_seconds() - cpu_start
    if result.returncode != 0:
        sys.exit(f"{result.stderr}error: {command[0]} exited with {result.returncode}")
    return Usage(seconds, cpu_seconds, int(result.stderr.splitlines()[-1]) * 1024)
