"""spvlto-opt takes spirv-opt's flags, streams and exit statuses."""

import itertools
import os
import re
import subprocess

import harness
from opt import support

SAMPLE_VALUES = {
    "--loop-fission": "=4",
    "--loop-fusion": "=4",
    "--loop-peeling-threshold": "=4",
    "--loop-unroll-partial": "=4",
    "--max-id-bound": "=4194304",
}


def help_text():
    return harness.tool(harness.SPVLTO_OPT, "--help")


def listed_under(heading):
    names = help_text().partition(heading)[2].partition("\n\n")[0].split()
    assert len(names) > 5
    return [name + SAMPLE_VALUES.get(name, "") for name in names]


class Flags(support.TestCase):
    def setUp(self):
        super().setUp()
        self.compile()

    def test_every_flag_of_spirv_opt_is_known(self):
        theirs = set(re.findall(r"^  (-[\w-]+)", harness.tool("spirv-opt", "--help"), re.M))
        self.assertIn("--merge-return", theirs)
        self.assertEqual(theirs - set(re.findall(r"-[\w-]+", help_text())), set())

    def test_with_no_pass_nothing_changes(self):
        self.assertEqual(self.written(), self.input.read_bytes())
        flags = (*listed_under("no effect:"), "--preserve-bindings", "--target-env=vulkan1.2")
        self.assertEqual(self.written(*flags), self.input.read_bytes())

    def test_a_subsumed_pass_runs_the_optimizer(self):
        self.assertNotIn("OpFunctionCall", self.listing("-O"))
        optimized = self.output.read_bytes()
        for flag in (*listed_under("run the optimizer:"), "--O", "--legalize-hlsl"):
            with self.subTest(flag):
                self.assertEqual(self.written(flag), optimized)
        self.assertEqual(self.written("--loop-unroll-partial", "2"), optimized)

    def test_a_pass_that_changes_meaning_is_refused_by_name(self):
        refused = listed_under("are refused:")
        self.assertIn("--graphics-robust-access", refused)
        for flag in refused:
            self.assert_refused(f"{flag} is not supported", "-O", flag)
        self.assert_refused("--switch-descriptorset is not", "--switch-descriptorset=0:1")

    def test_mistakes(self):
        for message, *flags in (
            ("did you mean --strip-debug?", "--strip-debgu"),
            ("unknown flag -O3", "-O3"),
            ("--strip-debug takes no value", "--strip-debug=false"),
            ("--target-env needs a value, joined to it by =", "--target-env", "vulkan1.2"),
            ('not "vulkan9"', "--target-env=vulkan9"),
            ('a whole number, not "-1"', "--scalar-replacement=-1"),
            ("more than one input", "other.spv"),
            ("-o is given twice", "-o", "other.spv"),
            ("cannot read none.cfg", "-Oconfig=none.cfg"),
            ("inlnie", "-O", "--skip=inlnie"),
        ):
            with self.subTest(flags):
                self.assert_refused(message, *flags)
        result = harness.execute(harness.SPVLTO_OPT, "-O", self.input)
        self.assertEqual(result.returncode, 1)
        self.assertIn("-o is required", result.stderr)

    def test_the_target_environment(self):
        self.assert_refused("SPIR-V 1.5, but --target-env=vulkan1.1", "--target-env=vulkan1.1")
        self.written("--target-env=vulkan1.1", "--skip-validation")
        self.compile(support.FRAGMENT, "frag", "--target-env", "vulkan1.0")
        self.written("--target-env=opengl4.5", "--strip-debug")
        self.assert_refused("opengl4.5 is not supported", "--target-env=opengl4.5", "-O")

    def test_a_config_file_stands_for_its_flags(self):
        expected = self.written("-O", "--strip-debug", "--preserve-bindings")
        config = self.folder / "flags.cfg"
        config.write_bytes(b"\xef\xbb\xbf# --bad\r\n\r\n-O\t--strip-debug \r\n")
        self.assertEqual(self.written("-Oconfig=flags.cfg", "--preserve-bindings"), expected)
        config.write_text("-Oconfig=flags.cfg")
        self.assert_refused("cannot be nested", "-Oconfig=flags.cfg")
        config.write_text("-O", encoding="utf-16")
        self.assert_refused("UTF-16", "-Oconfig=flags.cfg")

    def test_unused_declarations_go_unless_preserved(self):
        for flag, kept in (
            ("-O", set()),
            ("--preserve-bindings", {"idle_texture"}),
            ("--preserve-spec-constants", {"idle_constant"}),
            ("--preserve-interface", {"idle_input", "idle_texture"}),
        ):
            with self.subTest(flag):
                self.assertEqual(set(re.findall(r"idle_\w+", self.listing(flag, "-O"))), kept)

    def test_the_limit_of_scalar_replacement(self):
        self.compile("""layout(location = 0) in vec4 v; layout(location = 0) out float c;
            void main() { float t[120]; t[3] = v.x; if (v.y > 0) t[3] = v.z; c = t[3]; }""")
        self.assertIn("OpTypeArray", self.listing("--scalar-replacement=100"))
        for flag in ("--scalar-replacement", "--scalar-replacement=0", "--scalar-replacement=120"):
            self.assertNotIn("OpTypeArray", self.listing(flag))

    def test_skip_and_print_after(self):
        self.assertIn("OpFunctionCall", self.listing("-O", "--skip", "inline", "--skip=unroll"))
        self.written("-O", "--print-after=inline", warning="(?s)fragment stage after inline.*FAdd")

    def test_the_man_page_has_the_lines_of_the_help(self):
        page = (harness.ROOT / "docs/spvlto-opt.1").read_text().replace("\\-", "-")
        lines = re.findall(r"^  (-.*?)(?:  +|\n {4,})(.*)", help_text(), re.M)
        self.assertIn(("--version", "show the version"), lines)
        self.assertEqual(
            re.findall(r"^\.TP\n\.B (.*)\n(.*)", page.replace("\\(dq", '"'), re.M), lines
        )


class Files(support.TestCase):
    def setUp(self):
        super().setUp()
        self.compile()
        self.expected = self.written("-O")

    def test_standard_streams(self):
        for source in ([], ["-"], ["/dev/stdin"]):
            command = [harness.SPVLTO_OPT, "-O", *source, "-o", "-"]
            piped = subprocess.check_output(command, input=self.input.read_bytes())
            self.assertEqual(piped, self.expected)

    def test_in_place(self):
        self.output = self.input
        self.assertEqual(self.written("-O"), self.expected)
        self.assertEqual(sorted(os.listdir(self.folder)), ["in.spv", "out.spv"])

    def test_bad_input(self):
        self.input.write_bytes(self.input.read_bytes()[:-8])
        self.assert_refused("truncated", "-O")
        self.input.write_text("#version 460\nvoid main() {}\n")
        self.assert_refused("compile", "--strip-debug")
        self.input.write_text("")
        self.assert_refused("empty")
        self.input.unlink()
        self.assert_refused(f"cannot read {self.input}")

    def test_an_output_that_cannot_be_written(self):
        self.output = self.folder / "none/out.spv"
        result = self.run_opt("-O")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"cannot write {self.output}", result.stderr)

    def test_each_allocation_fails_in_turn(self):
        (self.folder / "flags.cfg").write_text("--set-spec-const-default-value 5:2 --skip=unroll")
        flags = ("-Oconfig=flags.cfg", "--freeze-spec-const", "-O", "--compact-ids")
        expected = self.written(*flags)
        program = harness.SPVLTO_OPT.with_name("spvlto-opt-failing")
        for number in itertools.count():
            self.output.write_bytes(b"old")
            options = {"cwd": self.folder, "env": os.environ | {"FAIL_AT": str(number)}}
            result = harness.execute(program, *flags, "in.spv", "-o", "out.spv", **options)
            outcome = (result.returncode, self.output.read_bytes())
            if "an allocation fails" not in result.stderr:
                self.assertEqual(outcome, (0, expected))
                self.assertGreater(number, 5)
                return
            self.assertEqual(outcome, (1, b"old"), result.stderr)
            self.assertRegex(result.stderr, "error: .*out of memory")
