"""Make and Ninja each read a path in a depfile as that path, or spvlto refuses it."""

import os
import re
import string

import harness
from cli import fixtures
from cli.fixtures import STAGES

# All letters and digits share a path, since neither tool gives any a meaning.
PIECES = [*(string.punctuation + " ").replace("/", ""), string.ascii_letters + string.digits, "é"]
COMBINED = ["a[b]c", "a(b)", "a (b) c", "+=a", "!=a", "a =b", "a:=b", "a:/b", "./~/a", "a\\\\ b"]
COMBINED += [f"a\\{letter}b" for letter in " #$:%="]
PATHS = [form.format(piece) for piece in PIECES for form in ("{}x", "x{}x", "x{}")] + COMBINED

NEVER = set("\"&'*;<>?^`|")
MISPLACED = {"=x", "~x", "x ", "x:", "x\\", "x)", "a[b]c", "a(b)", "+=a", "!=a", "./~/a"}
MISPLACED |= {"a\\#b", "a\\$b", "a\\:b", "a\\=b"}
EMPTY_MANIFEST = {"pipelines": []}
FUTURE = 4_000_000_000


class Characters(fixtures.TestCase):
    """Each path has a depfile and a stamp of its own, and one run of a tool judges them all."""

    def is_accepted(self, path, arguments, never):
        result = harness.run("-q", "-o", "out", *arguments, cwd=self.folder)
        if path in MISPLACED or never & set(path):
            self.assertIn("a depfile cannot hold", result.stderr, path)
            self.assertEqual(result.returncode, 1)
        else:
            self.assertEqual(result.returncode, 0, result.stderr)
        return result.returncode == 0

    def tool(self, *command):
        return harness.tool(*command, cwd=self.folder, env={"PATH": os.environ["PATH"]})

    def write_builds(self, stamps):
        """`stamps` maps numbers to paths. A rule prints its number, and touches nothing."""
        make = ninja = ""
        for number, stamp in stamps.items():
            for_make = re.sub(r"(\\+) ", r"\1\1 ", stamp.replace("$", "$$"))
            for_make = for_make.translate({ord(letter): f"\\{letter}" for letter in " #:"})
            make += f"all: {for_make}\n{for_make}:\n\t@echo ran {number}\ninclude {number}.d\n"
            for_ninja = stamp.translate({ord(letter): f"${letter}" for letter in " $:"})
            ninja += f"build {for_ninja}: echo\n  number = {number}\n"
        self.write("Makefile", make)
        rule = "rule echo\n  command = echo ran $number\n  depfile = $number.d\n  generator = 1\n"
        self.write("build.ninja", rule + ninja)

    def assert_rebuilt(self, expected, tools=("make", "ninja")):
        for tool in tools:
            lines = self.tool(*(("make", "-r") if tool == "make" else ("ninja", "-n")))
            ran = {int(line.split()[-1]) for line in lines.splitlines() if "ran " in line}
            self.assertEqual({PATHS[number] for number in ran ^ set(expected)}, set(), tool)

    def assert_inputs_work(self, arguments_for):
        self.write("plain", EMPTY_MANIFEST)
        inputs = {}
        for number, path in enumerate(PATHS):
            file = self.write(path, EMPTY_MANIFEST)
            outputs = ("--depfile", f"{number}.d", "--stamp", f"{number}.stamp")
            if self.is_accepted(path, (*outputs, "--", *arguments_for(path)), NEVER):
                inputs[number] = file
        self.write_builds({number: f"{number}.stamp" for number in inputs})
        self.assert_rebuilt([])
        for file in inputs.values():
            os.utime(file, (FUTURE, FUTURE))
        self.assert_rebuilt(inputs)

        # Make has no spelling for a phony target with these.
        for number, file in inputs.items():
            if not set("=%") & set(PATHS[number]):
                file.unlink()
        self.assert_rebuilt(inputs)

    def test_first_input(self):
        self.assert_inputs_work(lambda path: (path, "plain"))

    def test_last_input(self):
        self.assert_inputs_work(lambda path: ("plain", path))

    def test_target(self):
        stamps = {}
        for number, path in enumerate(PATHS):
            (self.folder / path).parent.mkdir(exist_ok=True)
            arguments = (*STAGES, "--depfile", f"{number}.d", f"--stamp={path}")
            if self.is_accepted(path, arguments, NEVER | set("=%")):
                stamps[number] = path
        self.write_builds(stamps)
        self.assert_rebuilt([])
        os.utime(self.vertex, (FUTURE, FUTURE))
        self.assert_rebuilt(stamps)

    def test_inputs_that_all_look_like_assignments_are_refused(self):
        modules = [
            self.write(f"FOG=1/{name}", (self.folder / name).read_bytes()) for name in STAGES
        ]
        result = self.spvlto(*modules, "-o", "out", "--depfile", "d", "--stamp", "s", status=1)
        self.assertIn("only inputs with '='", result.stderr)
