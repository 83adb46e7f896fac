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
    user_seconds: float  # the part of cpu_seconds that is not the kernel's
    peak_bytes: int


def run(*command: str | Path, cwd: Path | None = None) -> Usage:
    """GNU time finds the peak, since a child of this process would count Python's memory too."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(
        ["time", "--format=%M", *command],
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode != 0:
        sys.exit(f"{result.stderr}error: {command[0]} exited with {result.returncode}")
    user, system = after.ru_utime - before.ru_utime, after.ru_stime - before.ru_stime
    return Usage(seconds, user + system, user, int(result.stderr.splitlines()[-1]) * 1024)
