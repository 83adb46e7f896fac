"""Remembers the results of slow tools, by the content of all that went into them."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any


class Cache:
    """One file for each result. Any number of threads and processes may share the folder."""

    def __init__(self, folder: Path, tools: Iterable[Path]) -> None:
        """A change to one of `tools` outdates every result."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.tools = digest(tool.read_bytes() for tool in tools).encode()

    def get(self, inputs: Iterable[bytes], compute: Callable[[], Any]) -> Any:
        """The result of `compute`, which must depend only on `inputs` and be fit for JSON."""
        path = self.folder / digest((self.tools, *inputs))
        if not path.exists():
            result = compute()
            with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as partial:
                json.dump(result, partial)
            os.replace(partial.name, path)
        return json.loads(path.read_text())


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
