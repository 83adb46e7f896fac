"""Each allocation fails in turn: the program says so, leaks nothing and writes no partial output.

Leaks show when the tests run under ASan.
"""

import itertools
import os
import shutil

import harness
from cases.sources import CASES, build_case
from cli import fixtures
from cli.fixtures import STAGES, contents

FAILING_SPVLTO = harness.SPVLTO.with_name("spvlto-failing")
LIBRARY_CHUNK_BYTES = 1 << 16
REPORTS = ("--report", "out/report.json", "--report", "out/report.html")


class FailingAllocations(fixtures.TestCase):
    def fail_each(self, *arguments, from_bytes=0):
        arguments = (*arguments, "-j", "1", "-o", "out")
        self.spvlto(*arguments)
        expected = contents(self.out)
        for number in itertools.count():
            shutil.rmtree(self.out, ignore_errors=True)
            env = os.environ | {"FAIL_AT": str(number), "FAIL_FROM_BYTES": str(from_bytes)}
            result = harness.execute(FAILING_SPVLTO, *arguments, cwd=self.folder, env=env)
            with self.subTest(number):
                self.check(result, contents(self.out), expected)
            if "an allocation fails" not in result.stderr:
                self.assertGreater(number, 1)
                return

    def check(self, result, written, expected):
        self.assertIn(result.returncode, (0, 1, 2), result.stderr)
        if result.returncode == 0:
            self.assertEqual(written, expected)
            return
        self.assertRegex(result.stderr, "error: .*out of memory")
        self.assertLessEqual(set(written), set(expected))
        for folder in {name.partition("/")[0] for name in written if "/" in name}:
            whole = {name: data for name, data in expected.items() if name.startswith(folder + "/")}
            self.assertEqual({name: written.get(name) for name in whole}, whole)

    def test_modules_on_the_command_line(self):
        self.fail_each(*STAGES, "--emit", "c", "--depfile", "out/deps", "--stamp", "out/stamp")

    def test_batch_with_duplicates_and_reports(self):
        pipelines = [{"name": "a"}, {"name": "b"}, {"name": "depth", "stages": STAGES[:1]}]
        self.write("sky.json", {"defaults": {"stages": STAGES}, "pipelines": pipelines})
        self.fail_each("sky.json", "-q", "--max-variants", "1", "--report", "out/report.json")

    def check_library(self, case):
        manifest = build_case(case, self.folder / "case")
        options = ("--move-code", "--fast-math", "--drop-unused", "--preserve-bindings")
        self.fail_each(manifest, *options, *REPORTS, from_bytes=LIBRARY_CHUNK_BYTES)


def add_test(case):
    name = f"test_library_on_{case.name.replace('-', '_')}"
    setattr(FailingAllocations, name, lambda self: self.check_library(case))


for each in CASES:
    add_test(each)
