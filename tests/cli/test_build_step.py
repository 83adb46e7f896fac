"""What a build system relies on: untouched files, the depfile, lists, @files and headers."""

import contextlib
import os
import pty
import shutil
import signal
import struct
import subprocess
import time

import harness
from cli.fixtures import FRAGMENT, STAGES, TestCase, compiled, contents

SKY = {"stages": STAGES}
OUTPUTS = ["out/sky/vert.spv", "out/sky/frag.spv", "out/sky/pipeline.json"]


class Incremental(TestCase):
    def touched_by(self, *options):
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        for path in files:
            os.utime(path, (1, 1))
        self.spvlto("sky.json", "-o", "out", *options)
        return sorted(path.name for path in files if path.stat().st_mtime != 1)

    def test_only_changed_files_and_the_stamp_are_touched(self):
        options = ("--emit", "c", "--report", "r.json", "--depfile", "d", "--stamp", "stamp")
        self.optimize(SKY, *options)
        self.assertEqual(self.touched_by(*options), ["stamp"])
        self.write(STAGES[1], compiled("frag", FRAGMENT.replace("xyxy", "yxyx")))
        self.assertEqual(self.touched_by(*options), ["frag.spv", "pipeline.h", "r.json", "stamp"])

    def test_a_failed_run_leaves_no_stamp(self):
        self.optimize({"stages": ["missing.spv"]}, "--stamp", "stamp", status=1)
        self.assertFalse((self.folder / "stamp").exists())

    def test_no_input_is_overwritten(self):
        self.write("arguments", "-q")
        for option in ("--depfile", "--stamp", "--report"):
            for victim in ("sky.json", STAGES[0], "arguments"):
                result = self.optimize(SKY, "@arguments", option, victim, status=1)
                self.assertIn("would overwrite an input", result.stderr)

    def test_no_output_is_overwritten(self):
        self.optimize(SKY)
        before = contents(self.out)
        for option in ("--depfile", "--stamp", "--report"):
            for victim in ("out/sky/pipeline.json", "./out/sky/../sky/vert.spv"):
                result = self.optimize(SKY, option, victim, status=1)
                self.assertIn("would overwrite a pipeline's output", result.stderr)
                self.assertEqual(contents(self.out), before)
        self.optimize(SKY, "--report", "out/pipeline.json")

    def test_outputs_do_not_depend_on_the_folder_or_the_environment(self):
        options = (
            "sky.json",
            "-o",
            "out",
            "--emit",
            "c",
            "--report",
            "out/r",
            "--depfile",
            "out/d",
        )
        self.write("sky.json", SKY)
        elsewhere = self.folder / "else where"
        shutil.copytree(self.folder, elsewhere)
        self.spvlto(*options)
        harness.run(*options, cwd=elsewhere, env={"LC_ALL": "tr_TR.UTF-8", "TMPDIR": "/nowhere"})
        self.assertEqual(contents(elsewhere / "out"), contents(self.out))


class Depfile(TestCase):
    def rule(self):
        rule, *phony = (self.folder / "d").read_text().replace("\\\n", "").splitlines()
        targets, _, inputs = rule.partition(": ")
        self.assertEqual(phony, [f"{path}:" for path in inputs.split()])
        return targets.split(), inputs.split()

    def test_one_rule_names_every_output_and_input(self):
        self.write("arguments", "--report r.json")
        self.optimize(SKY, "--depfile", "d", "@arguments")
        inputs = ["arguments", "sky.json", *sorted(STAGES)]
        self.assertEqual(self.rule(), ([*OUTPUTS, "r.json"], inputs))

    def test_a_stamp_is_the_only_target(self):
        self.spvlto(*STAGES, "-o", "out", "--depfile", "d", "--stamp", "stamp")
        self.assertEqual(self.rule(), (["stamp"], STAGES))

    def test_make_reads_awkward_paths(self):
        path = "a b#c$(error)d:e/v.spv"
        module = self.write(path, self.vertex.read_bytes())
        self.spvlto(path, STAGES[1], "-o", "out", "--depfile", "d", "--stamp", "stamp")
        self.write("Makefile", "stamp: ; touch stamp\ninclude d\n")
        question = ("make", "--question")
        options = {"cwd": self.folder, "env": {"PATH": os.environ["PATH"]}}
        self.assertEqual(harness.execute(*question, **options).returncode, 0)
        later = (self.folder / "stamp").stat().st_mtime + 1
        os.utime(module, (later, later))
        self.assertEqual(harness.execute(*question, **options).returncode, 1)

    def test_a_path_that_would_become_a_recipe_is_refused(self):
        self.write("a;b.spv", self.vertex.read_bytes())
        result = self.optimize({"stages": ["a;b.spv", STAGES[1]]}, "--depfile", "d", status=1)
        self.assertIn("a;b.spv: error: a depfile cannot hold", result.stderr)
        self.assertFalse((self.folder / "d").exists())


class ListOutputs(TestCase):
    def test_lists_just_what_a_run_writes_and_writes_nothing(self):
        both = {"pipelines": [{"name": name, "stages": STAGES} for name in "ab"]}
        for options in (
            (),
            ("--dedupe",),
            ("--emit", "c", "--report", "out/r", "--stamp", "out/s"),
        ):
            with self.subTest(options):
                listed = self.optimize(both, "--list-outputs", *options).stdout.splitlines()
                self.assertFalse(self.out.exists())
                self.optimize(both, *options)
                self.assertEqual(sorted(listed), sorted(f"out/{f}" for f in contents(self.out)))
                shutil.rmtree(self.out)

    def test_modules_need_not_exist_where_the_manifest_names_the_stages(self):
        stages = [{"stage": kind, "module": "later.spv"} for kind in ("fragment", "vertex")]
        listed = self.optimize({"stages": stages}, "--list-outputs").stdout
        self.assertEqual(listed.splitlines(), OUTPUTS)
        result = self.optimize({"stages": ["later.spv"]}, "--list-outputs", status=1)
        self.assertIn("cannot read later.spv", result.stderr)


class ArgumentFiles(TestCase):
    def test_as_editors_and_build_systems_write_them(self):
        self.write("it's a.json", SKY)
        for text in (
            '"it\'s a.json" -o out',
            "'it'\\''s a.json'\n-o\tout\n",
            "it\\'s\\ a.json -o out",
            '\ufeff"it\'s a.json"\r\n-o\r\nout\r\n\r\n',
        ):
            with self.subTest(text):
                self.write("arguments", text)
                self.spvlto("@arguments")
                self.assertTrue((self.out / "it's a/vert.spv").exists())
                shutil.rmtree(self.out)

    def test_bad_ones_name_the_cause(self):
        for content, cause in (("-q".encode("utf-16"), "UTF-16"), ("'a.json", "quote")):
            self.write("arguments", content)
            self.assertRegex(self.spvlto("@arguments", status=2).stderr, f"^arguments:.*{cause}")

    def test_an_apostrophe_is_itself(self):
        self.write("sky.json", SKY)
        self.write("arguments", "sky.json -o bob's/out\r\n--report bob's/r.json\r\n")
        self.spvlto("@arguments")
        self.assertEqual(sorted(contents(self.folder / "bob's")), sorted([*OUTPUTS, "r.json"]))

    def test_apostrophes_that_could_be_quotes_are_refused(self):
        for line, column in (
            ("-o bob's/out --report bob's/r.json", 7),
            ("-o '90s/out --report '90s/r.json", 4),
        ):
            self.write("arguments", f"sky.json\n{line}")
            errors = self.spvlto("@arguments", status=2).stderr
            self.assertRegex(errors, f"^arguments:2:{column}: error: .*apostrophe.*double quotes")

    def test_quotes_may_start_inside_an_argument(self):
        self.write("sky.json", SKY)
        self.write("arguments", "sky.json -o'a b' --report='a b/r' --stamp ./'a b'/s")
        self.spvlto("@arguments")
        self.assertLessEqual({"sky/vert.spv", "r", "s"}, set(contents(self.folder / "a b")))

    def test_two_dashes_end_their_expansion(self):
        self.write("@sky.json", SKY)
        self.spvlto("-o", "out", "--", "@sky.json")


class Header(TestCase):
    def test_a_program_gets_the_modules_and_entry_names(self):
        entry = 'a"\\??/\n*/é'
        text = harness.disassemble(self.fragment).replace('"main"', '"a\\"\\\\??/\n*/é"', 1)
        harness.assemble(text, self.fragment)
        self.optimize({"name": "1 é-sky", "stages": STAGES}, "--emit", "c")
        self.write(
            "main.c",
            """#include <stdio.h>
            #include "pipeline.h"
            #include "pipeline.h"
            int main(void) {
                for (size_t i = 0; i < sizeof spv_1_c3a9_sky_frag / sizeof(uint32_t); i++)
                    printf("%lu ", (unsigned long)spv_1_c3a9_sky_frag[i]);
                return printf("|%s", spv_1_c3a9_sky_frag_entry) < 0;
            }""",
        )
        folder = self.out / "1 é-sky"
        flags = ("-std=c11", "-Wall", "-Werror", "-pedantic", "-I", folder)
        harness.tool("cc", *flags, "main.c", cwd=self.folder)
        numbers, _, name = harness.tool(self.folder / "a.out").partition("|")
        words = [int(word) for word in numbers.split()]
        self.assertEqual(struct.pack(f"={len(words)}I", *words), (folder / "frag.spv").read_bytes())
        self.assertEqual(name, entry)

    def test_names_that_are_one_in_c_are_refused(self):
        both = {"pipelines": [{"name": name, "stages": STAGES} for name in ("a-b", "a_b")]}
        self.optimize(both)
        self.assertIn("same name in C", self.optimize(both, "--emit", "c", status=1).stderr)


class Progress(TestCase):
    def errors_of_a_long_run(self, reader, writer):
        """Stopping the program once it has begun to write makes a run as long as is needed."""
        pipelines = [
            {"name": f"p{i}", "stages": [{"module": STAGES[0], "may_read": [binding]}, STAGES[1]]}
            for i in range(2000)
            for binding in [{"set": 0, "binding": i}]
        ]
        command = [harness.SPVLTO, self.write("sky.json", {"pipelines": pipelines}), "-j", "1"]
        shutil.rmtree(self.out, ignore_errors=True)
        options = {"stdout": subprocess.DEVNULL, "stderr": writer}
        with subprocess.Popen([*command, "-o", self.out], **options) as process:
            os.close(writer)
            while not (self.out / "p0").exists() and process.poll() is None:
                pass
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.6)
            process.send_signal(signal.SIGCONT)
            errors = b""
            with contextlib.suppress(OSError):  # how a terminal says that the other side is gone
                while chunk := os.read(reader, 4096):
                    errors += chunk
        os.close(reader)
        return errors

    def test_a_terminal_gets_a_bar_that_is_cleared_in_the_end(self):
        # A run that ends before it can be stopped shows nothing.
        runs = (self.errors_of_a_long_run(*pty.openpty()) for _ in range(5))
        self.assertRegex(next(filter(None, runs), b""), rb"\] \d+/2000\r\x1b\[K$")

    def test_a_log_gets_none(self):
        self.assertEqual(self.errors_of_a_long_run(*os.pipe()), b"")
