"""The JSON report tells what went wrong first, and a failure erases no baseline."""

import json

from cli.fixtures import STAGES, VERTEX, compiled
from cli.test_gates import FOGGY, GateTest, batch

GATE = ("--dry-run", "-q", "--baseline", "r.json", "--report", "r.json")


class Problems(GateTest):
    def test_a_clean_run_has_none(self):
        self.assertEqual(self.report()["problems"], [])

    def test_failures_then_budgets_then_warnings(self):
        self.write("buggy.spv", compiled("vert", VERTEX.replace("uv = position.xy;", "")))
        self.write("budget.json", {"version": 1, "pipelines": {"buggy": {"bytes": 1}}})
        self.write("broken.json", "{")
        manifest = batch("buggy", "fine", "lost")
        manifest["pipelines"][0]["stages"] = ["buggy.spv", STAGES[1]]
        manifest["pipelines"][2]["stages"] = ["gone.spv"]
        options = ("broken.json", "-q", "--budget", "budget.json", "--report", "-")
        result = self.optimize(manifest, *options, status=1)
        report = json.loads(result.stdout)
        self.assertEqual(list(report), ["version", "problems", "pipelines"])
        self.assertEqual([each["name"] for each in report["pipelines"]], ["buggy", "fine"])
        expected = [
            ("failure", None, "^broken.json:1:.*error"),
            ("failure", "lost", "error: cannot read gone.spv"),
            ("budget", "buggy", "^budget.json:.*the limit is 1$"),
            ("warning", "buggy", "^buggy.spv: .*warning: .* is never written"),
        ]
        for problem, (kind, name, pattern) in zip(report["problems"], expected, strict=True):
            self.assertEqual((problem["kind"], problem.get("pipeline")), (kind, name))
            self.assertRegex(problem["messages"][0], pattern)
        lines = [line for problem in report["problems"] for line in problem["messages"]]
        self.assertCountEqual(lines, result.stderr.splitlines())

    def test_each_pipeline_that_lacks_one_module_has_its_failure(self):
        self.vertex.unlink()
        result = self.optimize(batch("a", "b"), "--report", "-", status=1)
        problems = json.loads(result.stdout)["problems"]
        self.assertEqual([each["pipeline"] for each in problems], ["a", "b"])
        for problem in problems:
            self.assertIn("sky.vert.spv", problem["messages"][0])


class LastGood(GateTest):
    def setUp(self):
        super().setUp()
        self.first = self.report(batch("sea", "sky"))
        self.write("r.json", self.first)

    def saved(self):
        return json.loads((self.folder / "r.json").read_bytes())

    def check(self, failing, kept):
        for _ in range(2):
            self.optimize(failing, *GATE, status=1)
            self.assertEqual(self.saved()["last_good"], kept)
        self.shade(FOGGY)
        growth = self.optimize(batch("sea", "sky"), *GATE).stdout
        self.assertIn("  sky\n    vertex: components 2 -> 3", growth)
        self.assertNotIn("last_good", self.saved())

    def test_a_pipeline_that_fails(self):
        manifest = batch("sea", "sky")
        manifest["pipelines"][1]["stages"] = ["gone.spv"]
        self.check(manifest, self.first["pipelines"][1:])

    def test_a_mistake_in_its_entry(self):
        manifest = batch("sea", "sky")
        manifest["pipelines"][1]["stat"] = {}
        self.check(manifest, self.first["pipelines"][1:])

    def test_a_manifest_that_does_not_parse(self):
        self.check("{", self.first["pipelines"])

    def test_two_pipelines_of_one_name_leave_a_report_that_opens(self):
        for _ in range(2):
            errors = self.optimize(batch("sky", "sky", "sky"), *GATE, status=1).stderr
            self.assertNotIn("not a report", errors)

    def test_a_pipeline_that_was_removed_is_forgotten(self):
        self.assertIn("1 missing: sea", self.optimize(batch("sky"), *GATE).stdout)
        self.assertNotIn("last_good", self.saved())

    def test_a_reformatted_entry_stays_data_in_the_page(self):
        self.first["pipelines"][0]["later"] = "</script>"
        self.write("r.json", json.dumps(self.first, indent=2))
        self.optimize("{", *GATE, "--report", "r.html", status=1)
        self.assertEqual(self.saved()["last_good"], self.first["pipelines"])
        self.assertEqual((self.folder / "r.html").read_text().count("</script>"), 2)
