#!/usr/bin/env python3
"""Copies the modules that are no lone graphics stage out of a git clone, as a set for `make bench`.

Those are compute and ray-tracing modules, and modules with several entry points. Each distinct one
that passes spirv-val is written once, as KIND-NUMBER.spv.
"""

import argparse
import subprocess
from pathlib import Path

from spirv import Op, instructions
from validate import validator_error

MAGIC = b"\x03\x02\x23\x07"
COMPUTE = 5
RAY_TRACING = range(5313, 5319)


def kind_of(module: Path) -> str | None:
    models = [args[0] for op, args in instructions(module) if op == Op.ENTRY_POINT]
    if len(models) != 1:
        return "several" if models else None
    return "compute" if models[0] == COMPUTE else "ray" if models[0] in RAY_TRACING else None


def distinct_blobs(git: list[str], commit: str) -> list[str]:
    """The ids of the files that may be modules. Each entry is MODE TYPE ID, a tab and a path."""
    entries = subprocess.check_output([*git, "ls-tree", "-r", "-z", commit]).split(b"\0")
    ids = (entry.split()[2].decode() for entry in entries if entry.endswith((b".spv", b".cso")))
    return list(dict.fromkeys(ids))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("folder", type=Path, help="receives the modules")
    parser.add_argument("--commit", default="HEAD")
    args = parser.parse_args()

    git = ["git", "-C", str(args.clone)]
    args.folder.mkdir(parents=True, exist_ok=True)
    candidate = args.folder / "candidate.partial"
    count = 0
    for blob in distinct_blobs(git, args.commit):
        data = subprocess.check_output([*git, "cat-file", "blob", blob])
        if not data.startswith(MAGIC) or len(data) % 4:
            continue
        candidate.write_bytes(data)
        if (kind := kind_of(candidate)) and not validator_error(candidate):
            candidate.replace(args.folder / f"{kind}-{count:03}.spv")
            count += 1
    candidate.unlink(missing_ok=True)
    print(f"{count} modules written to {args.folder}")


if __name__ == "__main__":
    main()
