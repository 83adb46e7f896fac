"""Files that users stored still open, whole.

Commit 09cf5b2 accepted or wrote everything in version-1/, which has every key that it knew. The
files must never change. It made written/ and report.json from batch.json, deduped/ likewise with
--dedupe, moved-report.json from batch.json and single.json with --move-code, and draft.json with
`spvlto init shaders`.
"""

import json
import re
from pathlib import Path

from cli import fixtures
from cli.test_schemas import MANIFEST, REPORT, faults

STORED = Path(__file__).parent / "version-1"
NAMES = ["sky", "tuned", "patches", "grass", "points"]
FILLED = {"topology": "triangles", "polygon_mode": "fill"}
STATES = {
    "sky": FILLED,
    "tuned": {
        "topology": "triangles",
        "polygon_mode": "line",
        "color_write_masks": ["rgba", ""],
        "blend": [True, False],
        "alpha_to_coverage": False,
        "rasterizer_discard": False,
    },
    "patches": FILLED
    | {"topology": "patches", "alpha_to_coverage": True, "rasterizer_discard": True},
    "grass": FILLED | {"topology": "lines", "color_write_masks": []},
    "points": {"topology": "points", "polygon_mode": "point"},
}
STAGES = {
    "patches": ["vertex", "tess_control", "tess_evaluation", "geometry"],
    "grass": ["task", "mesh"],
}
# Larger than the stored "sky" in every count, so that a comparison prints each stored figure.
VARYINGS = "layout(location = 0) IO vec4 uv; layout(location = 4) IO mat4 wind;"
LARGE_VERTEX = f"""{VARYINGS.replace("IO", "out")} layout(location = 0) in vec4 a;
    void main() {{
        gl_Position = a; uv = sin(a);
        wind = mat4(cos(a), tan(a), exp(a), log(a)) * mat4(a + 1, a + 2, a + 3, a + 4) * a.x;
    }}"""
LARGE_FRAGMENT = f"""{VARYINGS.replace("IO", "in")} layout(location = 0) out vec4 color;
    void main() {{ color = wind * uv; {"color = sin(color) * uv + 2;" * 8} }}"""


def stored(name):
    return json.loads((STORED / name).read_bytes())


class Manifests(fixtures.TestCase):
    def run_on(self, *manifests):
        for manifest in manifests:
            self.assertEqual(faults(MANIFEST, stored(manifest)), [])
        paths = (STORED / manifest for manifest in manifests)
        result = self.spvlto(*paths, "-q", "-o", "out", "--report", "-")
        return {each["name"]: each for each in json.loads(result.stdout)["pipelines"]}

    def check_batch(self, *manifests):
        pipelines = self.run_on(*manifests)
        self.assertEqual(list(pipelines), NAMES)
        for name in NAMES:
            manifest = self.written_manifest(name)
            self.assertEqual(manifest["state"], STATES[name])
            self.assertEqual(
                [(stage["stage"], stage["entry"]) for stage in manifest["stages"]],
                [(stage, "main") for stage in STAGES.get(name, ["vertex", "fragment"])],
            )
        vertex, fragment = self.written_manifest("tuned")["stages"]
        self.assertEqual(vertex["keep"], ["wind", 2, "PointSize"])
        self.assertEqual(fragment["may_read"], ["push_constants", {"set": 1, "binding": 2}])
        return pipelines

    def test_one_written_by_hand(self):
        outputs = self.check_batch("batch.json")["tuned"]["stages"][0]["outputs"]
        baked = {each["name"]: each["value"] for each in outputs if "value" in each}
        self.assertEqual(baked, {"gloss": 1.5, "fog": 0.25, "level": -7})

    def test_those_that_spvlto_wrote(self):
        sizes = [
            [s["after"]["bytes"] for s in p["stages"]] for p in stored("report.json")["pipelines"]
        ]
        for folder in ("written", "deduped"):
            with self.subTest(folder):
                pipelines = self.check_batch(*(f"{folder}/{name}/pipeline.json" for name in NAMES))
                read = [[s["before"]["bytes"] for s in p["stages"]] for p in pipelines.values()]
                self.assertEqual(read, sizes)

    def test_a_single_pipeline_and_a_draft(self):
        pipelines = self.run_on("single.json", "draft.json")
        self.assertEqual(list(pipelines), ["single", "sky"])
        for pipeline in pipelines.values():
            self.assertEqual([each["stage"] for each in pipeline["stages"]], ["vertex", "fragment"])


class Budgets(fixtures.TestCase):
    def test_each_limit_reaches_its_pipelines(self):
        gate = ("--dry-run", "-q", "--budget", STORED / "budget.json")
        errors = self.spvlto(STORED / "batch.json", *gate, status=1).stderr
        limits = {name: [] for name in NAMES}
        for name, limit in re.findall(r'pipeline "(\w+)" has .*; the limit is (\d+)', errors):
            limits[name].append(int(limit))
        self.assertEqual(
            limits,
            {
                "sky": [0, 3, 100],
                "tuned": [1, 7, 300],
                "patches": [0, 5, 200],
                "grass": [3, 100],
                "points": [0, 5, 200],
            },
        )


class Reports(fixtures.TestCase):
    def test_the_figures_and_outputs_are_read(self):
        self.write("sky.vert.spv", fixtures.compiled("vert", LARGE_VERTEX))
        self.write("sky.frag.spv", fixtures.compiled("frag", LARGE_FRAGMENT))
        gate = ("--dry-run", "-q", "--baseline", STORED / "report.json")
        growth = self.optimize({"stages": fixtures.STAGES}, *gate).stdout
        self.assertEqual(
            re.sub(r" -> \d+", "", growth).splitlines()[1:],
            [
                "  sky",
                "    vertex: locations 2, components 5, instructions 14, bytes 1104",
                "      uv at location 0: wider, components 2",
                "      wind at location 4: newly sent",
                "    fragment: instructions 16, bytes 696",
                "  4 missing: tuned, patches, grass, points",
            ],
        )

    def test_they_fit_the_schema_and_outlast_a_failed_run_whole(self):
        for name in ("report.json", "moved-report.json"):
            self.assertEqual(faults(REPORT, stored(name)), [])
            result = self.optimize("{", "--baseline", STORED / name, "--report", "-", status=1)
            self.assertEqual(json.loads(result.stdout)["last_good"], stored(name)["pipelines"])
