"""Includes point one way, as docs/architecture.md says."""

import re
import unittest

import harness

LIBRARY = ["ir", "analysis", "liveness", "passes", "link"]
MAY_INCLUDE = {layer: set(LIBRARY[: i + 1]) for i, layer in enumerate(LIBRARY)} | {
    "cli": {"cli"},
    "verify": {"verify", "cli"},
}
CLI = "base json manifest arguments question transformations options batch report output gates init deliver main"
INCLUDE = re.compile(r'^\s*#\s*include\s*"(.*)"', re.M)


def stray_includes(layer, text):
    """Any layer may include the public header."""
    paths = INCLUDE.findall(text)
    return [p for p in paths if p != "spvlto.h" and p.split("/")[0] not in MAY_INCLUDE[layer]]


def rank_in_cli(path):
    """By the folder or the file that comes after "cli/"."""
    return CLI.split().index(re.split("[/.]", path)[1])


def upward_includes(path, text):
    paths = [p for p in INCLUDE.findall(text) if p.startswith("cli/")]
    return [p for p in paths if rank_in_cli(p) > rank_in_cli(path)]


class Layers(unittest.TestCase):
    def test_a_stray_include_is_found(self):
        text = '#include "ir/cfg.h"\n#include "link/pack.h"\n#include "../cli/file.h"\n'
        self.assertEqual(stray_includes("passes", text), ["link/pack.h", "../cli/file.h"])

    def test_an_upward_include_is_found(self):
        text = '#include "cli/options.h"\n#include "cli/gates/gates.h"\n'
        self.assertEqual(upward_includes("cli/batch/job.c", text), ["cli/gates/gates.h"])

    def test_includes_point_one_way(self):
        source = harness.ROOT / "src"
        files = [path.relative_to(source) for path in sorted(source.rglob("*.[ch]"))]
        self.assertEqual({path.parts[0] for path in files}, set(MAY_INCLUDE))
        for path in files:
            with self.subTest(str(path)):
                text = (source / path).read_text(encoding="utf-8")
                self.assertEqual(stray_includes(path.parts[0], text), [])
                if path.parts[0] == "cli":
                    self.assertEqual(upward_includes(path.as_posix(), text), [])
