"""Includes point one way, and folders stay small, as docs/architecture.md says."""

import collections
import re
import unittest

import harness

SOURCE = harness.ROOT / "src"
MAX_SOURCES = 20
INCLUDE = re.compile(r'^\s*#\s*include\s*"(.*)"', re.M)
PUBLIC_HEADERS = {path.name for path in (harness.ROOT / "include").glob("*.h")}

# Each list starts at the bottom. A part may include itself and the parts before it.
LIBRARY = ["ir", "analysis", "liveness", "passes", "link", "facts", "api"]
SHARED_BY_PROGRAMS = ["support", "manifest"]
PARTS_OF_PROGRAM = {
    "cli": "arguments question transformations options batch report output gates init deliver main",
    "opt": "request spec_defaults flags options streams main",
    "verify": "time_limit verification read instrument draw compare options worklist "
    "check_pipeline summary worker workers main",
}


def layers_open_to(layer):
    """A program sees the library only through its public headers, and never another program."""
    if layer in PARTS_OF_PROGRAM:
        return [*SHARED_BY_PROGRAMS, layer]
    layers = LIBRARY if layer in LIBRARY else SHARED_BY_PROGRAMS
    return layers[: layers.index(layer) + 1]


def may_include(path, header):
    if header in PUBLIC_HEADERS:
        return True
    layer, part, *_ = re.split("[/.]", path)
    header_layer, header_part, *_ = re.split("[/.]", header)
    if layer == header_layer and layer in PARTS_OF_PROGRAM:
        parts = PARTS_OF_PROGRAM[layer].split()
        return parts.index(header_part) <= parts.index(part)
    return header_layer in layers_open_to(layer) and ".." not in header


class Layers(unittest.TestCase):
    def test_a_stray_include_is_found(self):
        for path, header in (
            ("passes/fold/fold.c", "link/pack.h"),
            ("passes/fold/fold.c", "passes/../link/pack.h"),
            ("link/pack.c", "facts/fates.h"),
            ("link/pack.c", "support/text.h"),
            ("support/file.c", "manifest/pipeline.h"),
            ("manifest/manifest.c", "cli/options.h"),
            ("cli/main.c", "ir/module.h"),
            ("cli/batch/job.c", "cli/gates/gates.h"),
            ("verify/main.c", "cli/options.h"),
            ("verify/read/module.c", "ir/module.h"),
            ("verify/read/module.c", "verify/draw/device.h"),
        ):
            with self.subTest(path=path, header=header):
                self.assertFalse(may_include(path, header))

    def test_includes_point_one_way(self):
        includes = [
            (path.relative_to(SOURCE).as_posix(), header)
            for path in sorted(SOURCE.rglob("*.[ch]"))
            for header in INCLUDE.findall(path.read_text(encoding="utf-8"))
        ]
        self.assertIn(("cli/main.c", "cli/options.h"), includes)
        self.assertEqual([pair for pair in includes if not may_include(*pair)], [])

    def test_folders_stay_small(self):
        counts = collections.Counter(path.parent for path in SOURCE.rglob("*.c"))
        self.assertIn(SOURCE / "cli", counts)
        self.assertEqual({path: n for path, n in counts.items() if n > MAX_SOURCES}, {})
