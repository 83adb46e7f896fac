"""Includes point one way, as docs/architecture.md says."""

import re
import unittest

import harness

LIBRARY = ["ir", "liveness", "passes", "link"]
MAY_INCLUDE = {layer: set(LIBRARY[: i + 1]) for i, layer in enumerate(LIBRARY)} | {
    "cli": {"cli"},
    "verify": {"verify", "cli"},
}
INCLUDE = re.compile(r'^\s*#\s*include\s*"(.*)"', re.M)


def stray_includes(layer, text):
    """Any layer may include the public header."""
    paths = INCLUDE.findall(text)
    return [p for p in paths if p != "spvlto.h" and p.split("/")[0] not in MAY_INCLUDE[layer]]


class Layers(unittest.TestCase):
    def test_a_stray_include_is_found(self):
        text = '#include "ir/cfg.h"\n#include "link/pack.h"\n#include "../cli/file.h"\n'
        self.assertEqual(stray_includes("passes", text), ["link/pack.h", "../cli/file.h"])

    def test_includes_point_one_way(self):
        source = harness.ROOT / "src"
        files = [path.relative_to(source) for path in sorted(source.rglob("*.[ch]"))]
        self.assertEqual({path.parts[0] for path in files}, set(MAY_INCLUDE))
        for path in files:
            with self.subTest(str(path)):
                text = (source / path).read_text(encoding="utf-8")
                self.assertEqual(stray_includes(path.parts[0], text), [])
