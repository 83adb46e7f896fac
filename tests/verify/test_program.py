"""Options, verdict lines, exit statuses, pictures, and the ways to find an optimized pipeline."""

import array
import json
import os
import pty
import struct
import subprocess
import zlib

import harness
from verify.support import BLANK_FRAGMENT, FRAGMENT, VERTEX, WRONG_FRAGMENT, VerifyTest

UNSUPPORTED_FRAGMENT = "OUT(30) vec4 far; void main() { far = vec4(1); }"
PICTURES = ("before.png", "after.png", "difference.png")


def read_png(path):
    """The width, the height, and the filtered rows of a picture."""
    data = path.read_bytes()
    chunks, at = {}, len(b"\x89PNG\r\n\x1a\n")
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + size]
        at += size + 12
    return *struct.unpack_from(">II", chunks[b"IHDR"]), zlib.decompress(chunks[b"IDAT"])


class Usage(VerifyTest):
    def test_help_lists_the_options(self):
        text = self.verify("--help", status=0).stdout
        for option in ("against", "device", "strict", "seed", "rounds", "timeout", "pictures"):
            self.assertIn(f"  --{option} ", text)

    def test_version(self):
        self.assertRegex(self.verify("--version", status=0).stdout, r"^spvlto-verify \d+\.\d+")

    def test_bad_usage(self):
        for arguments, message in (
            ("--against out", "no input"),
            ("sky.json", "add --against DIR"),
            ("sky.json --against", "--against needs a value"),
            ("sky.json --against a --against b", "--against is given twice"),
            ("--frobnicate", "unknown option --frobnicate"),
            ("--strict=1", "takes no value"),
            ("-j 0", "-j takes a number"),
            ("--rounds 0", "--rounds takes a number"),
            ("--seed -1", "--seed takes a number"),
            ("--seed 18446744073709551616", "--seed takes a number"),
            ("--timeout 1s", "--timeout takes a number"),
        ):
            with self.subTest(arguments):
                result = harness.run_verifier(*arguments.split())
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(message, result.stderr)


class Verdicts(VerifyTest):
    def build_one_of_each(self):
        manifests = [
            self.build("e", vert=VERTEX, frag=FRAGMENT),
            self.build("d", vert=VERTEX, frag=WRONG_FRAGMENT),
            self.build("c", vert=VERTEX, frag=FRAGMENT),
            self.build("b", vert=VERTEX, frag=BLANK_FRAGMENT),
            self.build("a", vert=VERTEX, frag=UNSUPPORTED_FRAGMENT),
        ]
        self.module("changed", "c", "frag").unlink()
        return manifests

    def test_lines_are_in_manifest_order_and_end_in_totals(self):
        lines = self.verify(*self.build_one_of_each(), "-j3", status=1).stdout.splitlines()
        self.assertEqual(
            [line.split(": ")[0] for line in lines[:-1]],
            ["same e", "differs d", "invalid c", "blank b", "unsupported a"],
        )
        self.assertRegex(
            lines[-1], "^5 pipelines on .+: 1 same, 1 differs, 1 invalid, 1 blank, 1 unsupported$"
        )

    def test_quiet_leaves_out_the_same(self):
        output = self.verify(*self.build_one_of_each(), "-q", status=1).stdout
        self.assertEqual(list(harness.verdicts(output)), ["d", "c", "b", "a"])
        self.assertIn("1 same", output)

    def test_blank_and_unsupported_fail_only_under_strict(self):
        for word, fragment in (("blank", BLANK_FRAGMENT), ("unsupported", UNSUPPORTED_FRAGMENT)):
            with self.subTest(word):
                manifest = self.build(vert=VERTEX, frag=fragment)
                self.assert_verdict(manifest, word, ".")
                self.assertIn(" 0 same", self.verify(manifest, "--strict", status=1).stdout)

    def test_same_passes_under_strict_and_writes_nothing(self):
        result = self.verify(self.build(vert=VERTEX, frag=FRAGMENT), "--strict", status=0)
        self.assertEqual((result.stdout.splitlines()[0], result.stderr), ("same sky", ""))
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"original", "changed"})

    def test_the_seed_in_a_verdict_reproduces_it(self):
        manifest = self.build(vert=VERTEX, frag=WRONG_FRAGMENT)
        verdict = self.assert_verdict(manifest, "differs", r"seed 7\d\d\b", "--seed", 700)
        seed = verdict.detail.split("seed ")[1][:3]
        again = self.assert_verdict(manifest, "differs", "", "--seed", seed, "--rounds", 1)
        self.assertEqual(again, verdict)

    def test_names_from_modules_are_escaped(self):
        manifest = self.build(vert=VERTEX, frag=FRAGMENT)
        self.edit("changed", "frag", '%main "main"', '%main "\x1b[2J"')
        listing = json.dumps({"stages": ["vert.spv", "frag.spv"]})
        (self.folder / "changed/sky/pipeline.json").write_text(listing)
        self.assert_verdict(manifest, "invalid", r'entry point is named "\\x1b\[2J", not "main"')

    def test_progress_is_shown_on_a_terminal(self):
        manifest = self.build(vert=VERTEX, frag=FRAGMENT)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        output = subprocess.check_output(
            [harness.SPVLTO_VERIFY, manifest, "--against", self.folder / "changed"],
            stderr=terminal,
            env=harness.verifier_environment(),
        )
        os.set_blocking(screen, False)
        self.assertRegex(os.read(screen, 4096), rb"\[ +\] 0/1")
        self.assertNotIn(b"\x1b", output)


class Pictures(VerifyTest):
    def setUp(self):
        super().setUp()
        self.manifest = self.build(vert=VERTEX, frag=WRONG_FRAGMENT)

    def test_a_difference_is_pictured(self):
        self.assert_verdict(self.manifest, "differs", "see spvlto-differences/sky/.*png")
        before, after, difference = (
            read_png(self.folder / "spvlto-differences/sky" / name) for name in PICTURES
        )
        self.assertEqual({before[:2], after[:2]}, {difference[:2]})
        self.assertGreaterEqual(min(before[:2]), 256)
        self.assertNotEqual(before, after)
        self.assertGreater(len(set(difference[2])), 10)

    def test_the_folder_can_be_chosen(self):
        self.assert_verdict(self.manifest, "differs", "see a/b/sky/", "--pictures", "a/b")
        self.assertCountEqual(os.listdir(self.folder / "a/b/sky"), PICTURES)

    def test_an_unwritable_folder_keeps_the_verdict(self):
        detail = "no pictures: cannot create"
        self.assert_verdict(self.manifest, "differs", detail, "--pictures", self.manifest)


class Inputs(VerifyTest):
    def setUp(self):
        super().setUp()
        self.manifest = self.build(vert=VERTEX, frag=FRAGMENT)
        self.changed = self.folder / "changed/sky"

    def list_stages(self, manifest, *stages):
        manifest.write_text(json.dumps({"name": "sky", "stages": stages}))

    def assert_bad_input(self, message, *args, **options):
        result = self.verify(*args, status=1, **options)
        self.assertRegex(result.stderr, f"error: .*{message}")
        return harness.verdicts(result.stdout)

    def test_a_manifest_in_dir_names_the_modules_in_any_order(self):
        (self.changed / "frag.spv").rename(self.changed / "pixel.bin")
        self.list_stages(self.changed / "pipeline.json", "pixel.bin", "vert.spv")
        self.list_stages(self.manifest, "frag.spv", "vert.spv")
        self.assert_verdict(self.manifest, "same")

    def test_without_a_manifest_the_entry_names_are_the_originals(self):
        self.edit("original", "frag", '%main "main"', '%main "shade"')
        self.assert_verdict(self.manifest, "invalid", "frag.spv: no entry point")
        self.edit("changed", "frag", '%main "main"', '%main "shade"')
        self.assert_verdict(self.manifest, "same")

    def test_either_byte_order_is_read(self):
        words = array.array("I", (self.changed / "frag.spv").read_bytes())
        words.byteswap()
        (self.changed / "frag.spv").write_bytes(words)
        self.assert_verdict(self.manifest, "same")

    def test_specialize_is_applied(self):
        manifest = self.build(
            vert=VERTEX,
            frag="""
                layout(constant_id = 3) const bool red = false; IN(0) vec4 v;
                void main() { color = CHANGE(red, true) ? v.rrrr : v; }""",
        )
        fragment = {"module": "frag.spv", "specialize": {"3": True}}
        self.list_stages(manifest, "vert.spv", fragment)
        self.assert_verdict(manifest, "same")

    def test_an_unreadable_optimized_module_is_invalid(self):
        module = self.changed / "frag.spv"
        whole = module.read_bytes()
        for contents, detail in (
            (b"", "not a SPIR-V module"),
            (whole[:-1], "not a multiple of 4"),
            (whole[:24], "truncated"),
        ):
            with self.subTest(detail):
                module.write_bytes(contents)
                self.assert_verdict(self.manifest, "invalid", detail)
        module.unlink()
        self.assert_verdict(self.manifest, "invalid", "cannot read changed/sky/frag.spv")

    def test_a_broken_optimized_manifest_is_invalid(self):
        for text, detail in (("{", "pipeline.json:1:"), ('{"pipelines": []}', "pipeline")):
            with self.subTest(text):
                (self.changed / "pipeline.json").write_text(text)
                self.assert_verdict(self.manifest, "invalid", detail)

    def test_an_unreadable_original_is_bad_input_and_stops_no_other(self):
        other = self.build("sea", vert=VERTEX, frag=FRAGMENT)
        self.module("original", "sky", "vert").write_text("void main() {}\n ")
        verdicts = self.assert_bad_input("vert.spv: not a SPIR-V module", self.manifest, other)
        self.assertEqual(verdicts, {"sea": ("same", "")})

    def test_stages_that_form_no_pipeline_are_bad_input(self):
        self.list_stages(self.manifest, "frag.spv")
        self.assert_bad_input("form no pipeline", self.manifest)
        self.list_stages(self.manifest, "vert.spv", "vert.spv")
        self.assert_bad_input("a second vertex stage", self.manifest)

    def test_bad_arguments_are_bad_input(self):
        self.assert_bad_input("cannot read it", "absent.json")
        self.assert_bad_input("two pipelines are named", self.manifest, self.manifest)
        self.assert_bad_input("--against takes the folder", self.manifest, against="absent")

    def test_an_unknown_device_is_an_error_that_lists_the_devices(self):
        verdicts = self.assert_bad_input("llvmpipe", self.manifest, "--device", "abacus")
        self.assertEqual(verdicts, {})
        self.assert_verdict(self.manifest, "same", "", "--device", "llvmpipe")
