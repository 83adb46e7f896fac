"""--budget and --baseline."""

import copy
import json
import os
import random

from cli import fixtures, test_schemas
from cli.fixtures import FRAGMENT, STAGES, VERTEX, compiled, contents

# Reads `fog` too, so that three components are sent.
FOGGY = """
layout(location = 0) in vec2 uv;
layout(location = 3) in float fog;
layout(location = 0) out vec4 color;
void main() { color = uv.xyxy * fog; }
"""
NARROW = FRAGMENT.replace("uv.xyxy", "uv.xxxx")
GEOMETRY = """
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec2 given[];
layout(location = 0) out vec2 uv;
void main() { gl_Position = gl_in[0].gl_Position; uv = given[0]; EmitVertex(); }
"""
SKY = {"stages": STAGES}


def batch(*names):
    return {"defaults": SKY, "pipelines": [{"name": name} for name in names]}


class GateTest(fixtures.TestCase):
    def report(self, manifest=SKY, *args):
        return json.loads(self.optimize(manifest, "--dry-run", "--report", "-", *args).stdout)

    def shade(self, fragment, vertex=VERTEX):
        self.write("sky.vert.spv", compiled("vert", vertex))
        self.write("sky.frag.spv", compiled("frag", fragment))

    def add_geometry(self):
        self.write("sky.geom.spv", compiled("geom", GEOMETRY))
        return {"stages": [*STAGES, "sky.geom.spv"]}

    def assert_bad_file(self, option, content, *fragments):
        self.write("gate.json", content)
        result = self.optimize(SKY, option, "gate.json", "--report", "r.json", status=1)
        for fragment in fragments:
            self.assertIn(fragment, result.stderr)
        self.assertEqual((result.stdout, contents(self.out)), ("", {}))
        self.assertFalse((self.folder / "r.json").exists())


class Budget(GateTest):
    def check(self, budget, manifest=SKY, *args, status):
        self.write("budget.json", {"version": 1, **budget})
        return self.optimize(manifest, "-q", "--budget", "budget.json", *args, status=status).stderr

    def test_locations_are_of_one_stage_and_the_rest_of_all(self):
        manifest = self.add_geometry()
        after = [stage["after"] for stage in self.report(manifest)["pipelines"][0]["stages"]]
        self.assertEqual([each["locations"] for each in after], [1, 1, 0])
        for figure, join in {"locations": max, "instructions": sum, "bytes": sum}.items():
            with self.subTest(figure):
                size = join(each[figure] for each in after)
                self.assertEqual(self.check({"all": {figure: size}}, manifest, status=0), "")
                errors = self.check({"all": {figure: size - 1}}, manifest, "--dry-run", status=1)
                self.assertRegex(errors, rf'"sky" has {size} {figure[:-1]}.*limit is {size - 1}\n')
                self.assertIn(f"geometry stage has {after[1][figure]}, and sends uv in", errors)
                self.assertNotIn("color", errors)

    def test_names_the_varyings_and_what_was_left_alone(self):
        manifest = {"stages": [{"module": STAGES[0], "keep": ["fog"]}, STAGES[1]]}
        lines = self.check({"all": {"locations": 1}}, manifest, status=1).splitlines()
        self.assertEqual(
            lines[:2],
            [
                'budget.json:1:37: error: pipeline "sky" has 2 locations after its vertex stage; '
                "the limit is 1",
                "budget.json:1:37: note: the vertex stage has 2, and sends uv in 0.xy, fog in 3.x",
            ],
        )
        self.assertIn("note: fog was left alone: ", lines[2])

    def test_an_excess_withholds_only_the_stamp_and_depfile(self):
        files = ["--report", "r.json", "--stamp", "stamp", "--depfile", "d"]
        self.check({"all": {"bytes": 0}}, SKY, *files, status=1)
        self.assertIn("sky/vert.spv", contents(self.out))
        written = json.loads((self.folder / "r.json").read_bytes())
        self.assertEqual(written["pipelines"], self.report()["pipelines"])
        self.assertFalse({"stamp", "d"} & set(os.listdir(self.folder)))
        self.check({}, SKY, *files, status=0)
        self.assertRegex((self.folder / "d").read_text(), r"(?s)^stamp:.* budget\.json")

    def test_a_name_overrides_patterns_and_they_override_all(self):
        manifest = batch("a", "ab", "abab", "abc", "b", "ca")
        rules = {
            "a*": {"bytes": 3},
            "*a*b": {"bytes": 2},
            "ab": {"bytes": 4},
            "abc": {"locations": 9},
            "c*a**": {"bytes": 10**6},
        }
        for ordered in (rules, dict(reversed(rules.items()))):
            errors = self.check({"pipelines": ordered, "all": {"bytes": 1}}, manifest, status=1)
            lines = [line.split() for line in errors.splitlines() if "error" in line]
            self.assertEqual(
                {words[3].strip('"'): int(words[-1]) for words in lines},
                {"a": 3, "ab": 4, "abab": 2, "abc": 3, "b": 1},
            )

    def test_the_nearest_name_may_be_long_or_in_capitals(self):
        names = ["SKY", "sea", "forest-" * 10, "x" * 1000]
        manifest = {"pipelines": [SKY | {"name": name} for name in names]}
        for name in names:
            errors = self.check({"pipelines": {name[:-1] + "?": {}}}, manifest, status=1)
            self.assertIn(f'did you mean "{name}"?', errors)

    def test_a_bad_one_writes_nothing(self):
        for content, message in (
            ('{"version": 1,\n "all": {"location": 1}}', '2:10: error: unknown key "location"; d'),
            ({"version": 1, "all": {"bytes": -1}}, "expected a whole number from 0 up"),
            ({"version": 1, "pipelines": {"ski": {}}}, 'no pipeline; did you mean "sky"?'),
            ({"version": 1, "pipelines": {"sky*a": {}}}, '"sky*a" matches no pipeline'),
            ({"version": 2}, "budgets of version 1 only"),
            ({"all": {}}, 'add "version": 1'),
            ('{"version": 1,}', "no trailing comma"),
            ("", "empty; expected a budget"),
            ("bytes: 3", "not a budget"),
            ("{}".encode("utf-16"), "save the budget as UTF-8"),
        ):
            with self.subTest(message):
                self.assert_bad_file("--budget", content, "gate.json:", message)
        errors = self.optimize(SKY, "--budget", "absent.json", status=1).stderr
        self.assertEqual(errors.count("absent.json: error: cannot read it"), 1)

    def test_a_mistake_in_the_manifest_is_not_blamed_on_the_budget(self):
        errors = self.check({"pipelines": {"sky": {}}}, {**SKY, "stat": {}}, status=1)
        self.assertNotIn("budget.json", errors)

    def test_is_never_overwritten(self):
        self.assertIn(
            "overwrite an input", self.check({}, SKY, "--report", "budget.json", status=1)
        )
        self.assertEqual(json.loads((self.folder / "budget.json").read_bytes()), {"version": 1})

    def test_the_list_of_outputs_needs_neither_file(self):
        gates = ["--budget", "absent.json", "--baseline", "absent.json"]
        listed = self.optimize(SKY, "--list-outputs").stdout
        self.assertEqual(self.optimize(SKY, "--list-outputs", *gates).stdout, listed)

    def test_the_schema_and_the_reader_agree(self):
        schema = test_schemas.load("budget")
        limits = {"locations": 4, "instructions": 1000, "bytes": 10000}
        whole = {"$schema": "", "version": 1, "all": limits, "pipelines": {"s*": dict(limits)}}
        self.assertEqual(test_schemas.described_keys(schema), test_schemas.keys(whole) - {"s*"})
        generator = random.Random(1)
        verdicts = []
        for _ in range(80):
            budget = copy.deepcopy(whole)
            test_schemas.mutate(budget, generator)
            self.write("budget.json", json.dumps(budget))
            # With a mistake in the manifest, only the budget's form is checked.
            errors = self.optimize({}, "--budget", "budget.json", status=1).stderr
            verdicts.append("budget.json" in errors)
            self.assertEqual(verdicts[-1], bool(test_schemas.faults(schema, budget)), budget)
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), 10)


class Baseline(GateTest):
    NOTHING = "Nothing grew since base.json\n"

    def compare(self, baseline, manifest=SKY, *args):
        self.write("base.json", baseline)
        return self.optimize(manifest, "-q", "--baseline", "base.json", *args).stdout

    def varyings(self, baseline, *args):
        lines = self.compare(baseline, SKY, *args).splitlines()
        return [line.strip() for line in lines if line.startswith(" " * 6)]

    def test_says_what_grew_and_not_what_shrank(self):
        self.shade(NARROW)
        small = self.report()
        self.shade(FOGGY)
        large = self.report()
        old, new = (each["pipelines"][0]["stages"][1]["after"]["bytes"] for each in (small, large))
        self.assertRegex(
            self.compare(small, SKY, "--dry-run"),
            r"^What grew since base.json\n  sky\n    vertex: components 1 -> 3, .*\n"
            r"      uv at location 0: wider, components 1 -> 2\n"
            r"      fog at location 3: newly sent\n"
            rf"    fragment: .*bytes {old} -> {new}\n$",
        )
        self.assertEqual(self.compare(large), self.NOTHING)
        self.shade(NARROW)
        self.assertNotIn("vertex", self.compare(large))

    def test_matches_by_name_and_else_by_location(self):
        baseline = self.report()
        for old, new in (("location = 0) out vec2", "location = 1) out vec2"), ("uv", "st")):
            fragment = FOGGY.replace(old.replace("out", "in"), new.replace("out", "in"))
            self.shade(fragment, VERTEX.replace(old, new))
            self.assertEqual(self.varyings(baseline), ["fog at location 3: newly sent"])
        for output in baseline["pipelines"][0]["stages"][0]["outputs"]:
            output["name"] = None
        self.assertEqual(self.varyings(baseline), ["fog at location 3: newly sent"])

    def test_more_locations_for_the_same_varyings(self):
        self.shade(FOGGY)
        lines = self.varyings(self.report(), "--no-pack")
        self.assertEqual(lines, ["now sends uv in 0.xy, fog in 3.x"])

    def test_a_new_stage(self):
        text = self.compare(self.report(), self.add_geometry())
        self.assertRegex(text, r"geometry \(new\): locations 0 -> 1.*\n +uv at location 0: newly")

    def test_new_missing_and_failed_pipelines(self):
        baseline = self.report(batch("bad", "both", *"abcdefg"))
        self.assertEqual(
            self.compare(baseline, batch("both", "x")),
            self.NOTHING + "  1 new: x\n  8 missing: bad, a, b, c, d, ...\n",
        )
        manifest = {"name": "bad", "stages": ["absent.spv"]}
        text = self.optimize(manifest, "--baseline", "base.json", status=1).stdout
        self.assertIn("8 missing: both,", text)
        self.assertIn("1 failed, and not compared: bad\n", text)

    def test_a_report_with_only_the_first_keys(self):
        (pipeline,) = self.report()["pipelines"]
        keys = ("stage", "before", "after", "eliminated")
        stages = [{key: stage[key] for key in keys} for stage in pipeline["stages"]]
        baseline = {"version": 1, "pipelines": [{"name": "sky", "stages": stages}]}
        self.assertEqual(self.compare(baseline), self.NOTHING)
        self.shade(FOGGY)
        self.assertEqual(self.varyings(baseline), ["fog at location 3: sends what was eliminated"])

    def test_however_it_was_saved(self):
        baseline = self.report()
        self.shade(FOGGY)
        expected = self.compare(baseline)
        for container, _ in list(test_schemas.members(baseline)):
            if isinstance(container, dict):
                container["later"] = [{"pipelines": '"]}'}, 1.5]
        text = json.dumps({**baseline, "zeal": 7}, indent="\t", sort_keys=True)
        self.assertEqual(self.compare("\ufeff" + text.replace("\n", "\r\n")), expected)

    def test_anything_else_writes_nothing(self):
        good = self.report()
        text = json.dumps(good)
        for content, message in (
            (SKY, 'not a report: it has no list of "pipelines"'),
            ({"version": 1, "pipelines": [SKY]}, "1:30: error: this is not a report: it lists mod"),
            ("<!doctype html>", "not a JSON report"),
            ({"pipelines": [3], "version": 2}, "reports of version 1 only"),
            ({"pipelines": []}, 'no "version"'),
            ([], "does not start with {"),
            ({**good, "pipelines": good["pipelines"] * 2}, "the name of an earlier one"),
            (text.replace('"after"', '"later"'), 'counts of "after"'),
            (text.replace('"vertex"', '"miss"'), 'no "stage"'),
            (text[:-2], "the file ends here"),
            (text[:-9], "invalid JSON"),
            (text + text, "expected the end of the file"),
            (text.encode("utf-16"), "save the report as UTF-8"),
            ("", "empty; expected a JSON report"),
        ):
            with self.subTest(message):
                self.assert_bad_file("--baseline", content, "gate.json:", message)

    def test_the_report_may_replace_it(self):
        baseline = self.report()
        self.shade(FOGGY)
        self.assertIn("newly sent", self.compare(baseline, SKY, "--report", "base.json"))
        self.assertEqual(json.loads((self.folder / "base.json").read_bytes()), self.report())

    def test_stays_out_of_a_report_on_standard_output(self):
        self.write("base.json", self.report())
        result = self.optimize(SKY, "-q", "--baseline", "base.json", "--report", "-")
        self.assertEqual((json.loads(result.stdout), result.stderr), (self.report(), self.NOTHING))

    def test_names_stay_text(self):
        self.vertex.write_bytes(self.vertex.read_bytes().replace(b"fog\0", b"\x1b\xff%\0"))
        baseline = self.report()
        self.write("sky.frag.spv", compiled("frag", FOGGY))
        self.assertEqual(self.varyings(baseline), ["\\x1b\ufffd% at location 3: newly sent"])
        self.assertEqual(self.compare(self.report()), self.NOTHING)
        self.write("budget.json", {"version": 1, "all": {"locations": 0}})
        self.assertIn(
            "\\x1b\\xff% in ", self.optimize(SKY, "--budget=budget.json", status=1).stderr
        )
        baseline["pipelines"][0]["name"] = "\x1b[2J"
        self.assertIn("1 missing: \\x1b[2J\n", self.compare(baseline))
