"""The summary and the JSON report."""

import json
import os
import pty
import subprocess

import harness
from cli import fixtures
from cli.fixtures import STAGES


class Summary(fixtures.TestCase):
    def test_lists_what_each_stage_lost(self):
        summary = self.optimize({"stages": STAGES}).stdout
        sizes = f"{self.vertex.stat().st_size} -> {(self.out / 'sky/vert.spv').stat().st_size}"
        self.assertRegex(summary, rf"vertex +2 -> 1 +3 -> 2 +\d+ -> \d+ +{sizes}\n")
        self.assertRegex(summary, r"vertex -> fragment\n +0  uv +kept\n +3  fog +unread\n")
        self.assertNotIn("depth-only", summary)

    def test_depth_only_in_a_manifest_is_no_warning(self):
        result = self.optimize({"stages": STAGES[:1]})
        self.assertIn("sky (depth-only", result.stdout)
        self.assertEqual(result.stderr, "")

    def test_a_batch_ends_with_totals(self):
        manifest = {"defaults": {"stages": STAGES}, "pipelines": [{"name": "a"}, {"name": "b"}]}
        summary = self.optimize(manifest).stdout
        self.assertRegex(summary, r"Total of 2 pipelines\n +locations +4 -> 2 +-50\.0%")

    def test_a_batch_fits_one_screen_and_ranks_its_pipelines(self):
        pipelines = [{"name": f"p{i}", "stages": STAGES} for i in range(40)]
        pipelines[30]["stages"] = STAGES[:1]
        pipelines[20]["stages"] = [{"module": STAGES[0], "keep": ["fog"]}, STAGES[1]]
        summary = self.optimize({"pipelines": pipelines}).stdout
        self.assertLessEqual(len(summary.splitlines()), 24)
        self.assertRegex(summary, r"1 depth-only.*: p30\n")
        self.assertRegex(summary, r"largest wins\n +2 -> 0 .* p30\n.* p0\n")
        self.assertRegex(summary, r"interfaces\n +2 -> 2 +3 -> 3  p20 \(vertex\)\n")
        self.assertEqual(self.optimize({"pipelines": pipelines}, "-v").stdout.count(" fog "), 41)

    def on_terminal(self, **environment):
        reader, writer = pty.openpty()
        command = [harness.SPVLTO, *STAGES, "--dry-run"]
        subprocess.run(command, stdout=writer, cwd=self.folder, env=environment, check=True)
        output = os.read(reader, 1 << 16)
        os.close(reader)
        os.close(writer)
        return output

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.assertIn(b"\x1b[", self.on_terminal(NO_COLOR=""))
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.on_terminal(TERM="dumb"))
        self.assertNotIn("\x1b", self.spvlto(*STAGES, "--dry-run").stdout)

    def test_quiet(self):
        result = self.optimize({"stages": STAGES}, "-q")
        self.assertEqual((result.stdout, result.stderr), ("", ""))


class Report(fixtures.TestCase):
    def test_shape(self):
        self.optimize({"stages": STAGES[::-1]}, "--report", "report.json")
        report = json.loads((self.folder / "report.json").read_bytes())
        self.assertEqual(report["version"], 1)
        (pipeline,) = report["pipelines"]
        self.assertEqual((pipeline["name"], pipeline["depth_only"]), ("sky", False))
        vertex, fragment = pipeline["stages"]
        self.assertEqual((vertex["stage"], fragment["stage"]), ("vertex", "fragment"))

        before, after = vertex["before"], vertex["after"]
        self.assertEqual((before["locations"], after["locations"]), (2, 1))
        self.assertEqual((before["components"], after["components"]), (3, 2))
        self.assertLess(after["instructions"], before["instructions"])
        self.assertEqual(before["bytes"], self.vertex.stat().st_size)
        self.assertEqual(after["bytes"], (self.out / "sky/vert.spv").stat().st_size)
        fog = {"name": "fog", "location": 3, "components": [0], "reason": "unread"}
        self.assertIn(fog, vertex["eliminated"])

    def test_on_standard_output_it_stands_alone(self):
        result = self.optimize({"stages": STAGES}, "--report", "-")
        self.assertEqual(json.loads(result.stdout)["pipelines"][0]["name"], "sky")
        self.assertIn("fog", result.stderr)

    def test_several_reports_of_a_dry_run_equal_that_of_a_real_one(self):
        dry = self.optimize({"stages": STAGES}, "--dry-run", "--report", "a.json", "--report", "-")
        self.assertFalse(self.out.exists())
        self.assertEqual((self.folder / "a.json").read_text(), dry.stdout)
        self.assertEqual(self.optimize({"stages": STAGES}, "--report", "-").stdout, dry.stdout)

    def test_is_valid_when_nothing_was_written(self):
        result = self.optimize({"stages": ["gone.spv"]}, "--report", "-", status=1)
        self.assertEqual(json.loads(result.stdout)["pipelines"], [])

    def test_is_written_through_a_link(self):
        (self.folder / "link.json").symlink_to(self.write("report.json", ""))
        self.optimize({"stages": STAGES}, "--report", "link.json")
        self.assertEqual(json.loads((self.folder / "report.json").read_bytes())["version"], 1)

    def test_unwritable_report_is_an_error(self):
        result = self.optimize({"stages": STAGES}, "--report", "gone/report.json", status=1)
        self.assertIn("gone/report.json: error: cannot write the report", result.stderr)


class ArbitraryNames(fixtures.TestCase):
    def test_names_from_a_module_stay_text(self):
        name = b'\x1b[2J\xff"\xc3\xa9\xc2\x9b\\</\xf0\x9f\x8c\xb2'
        placeholder = "f" * len(name)
        module = fixtures.compiled("vert", fixtures.VERTEX.replace("fog", placeholder))
        self.write("sky.vert.spv", module.replace(placeholder.encode(), name))

        result = self.optimize({"stages": STAGES}, "--report", "report.json")
        self.assertIn(r'3  \x1b[2J\xff"é\xc2\x9b\</🌲  unread', result.stdout)
        report = json.loads((self.folder / "report.json").read_bytes())
        names = [output.get("name") for output in report["pipelines"][0]["stages"][0]["eliminated"]]
        self.assertIn(name.decode(errors="replace"), names)

    def test_names_from_a_manifest_stay_text(self):
        self.assert_refused({"\x1b[2J\n": 1}, r'unknown key "\x1b[2J\x0a"')
