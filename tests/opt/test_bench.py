"""The scripts that set spvlto-opt beside spirv-opt."""

import sys

import harness
from opt import support
from spirv import Module

BENCH = harness.ROOT / "bench"


class Scripts(support.TestCase):
    def test_further_modules_are_copied_and_measured(self):
        clone, modules = self.folder / "clone", self.folder / "modules"
        source = "layout(binding = 0) buffer B { int n; }; void main() { int k = 2; n = k * 3; }"
        for name in ("a.spv", "the same.spv"):
            harness.glsl("comp", source, clone / name)
        harness.glsl("frag", support.FRAGMENT, clone / "graphics.spv")
        harness.tool("git", "init", cwd=clone)
        harness.tool("git", "add", ".", cwd=clone)
        tree = harness.tool("git", "write-tree", cwd=clone).strip()
        harness.tool(sys.executable, BENCH / "further_modules.py", clone, modules, "--commit", tree)
        (self.input,) = modules.iterdir()
        self.assertEqual(self.input.name, "compute-000.spv")

        self.written("-O")
        before, after = (Module(path).instructions for path in (self.input, self.output))
        self.assertLess(after, before)
        command = (BENCH / "compare_opt.py", "--spvlto-opt", harness.SPVLTO_OPT, modules)
        table = harness.tool(sys.executable, *command)
        self.assertRegex(table, rf"all +\| +1 \| +{before} / \d+ / {after} \|")
