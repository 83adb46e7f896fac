"""A compute pipeline, through everything that a batch offers."""

import json

import harness
from cli import fixtures
from cli.fixtures import STAGES, compiled, contents
from cli.test_schemas import MANIFEST, REPORT, faults

BLUR = """
layout(local_size_x = 8) in;
layout(constant_id = 0) const bool sharpen = true;
layout(binding = 0) buffer Data { float data[]; };
layout(binding = 1) uniform Sharpening { float amount; };
void main() {
    float value = data[gl_GlobalInvocationID.x];
    if (sharpen) value = sinh(value * amount);
    data[gl_GlobalInvocationID.x] = value * 3;
}"""
MODULE = "blur.comp.spv"
SOFT = {"module": MODULE, "specialize": {"sharpen": False}}


def renderer(blur=MODULE, **others):
    pipelines = {"sky": STAGES, "blur": [blur], **others}
    return {"pipelines": [{"name": name, "stages": each} for name, each in pipelines.items()]}


class ComputeTest(fixtures.TestCase):
    def setUp(self):
        super().setUp()
        self.write(MODULE, compiled("comp", BLUR))

    def files(self, name="blur"):
        return sorted(contents(self.out / name))

    def code(self, name="blur"):
        return harness.disassemble(self.out / name / "comp.spv")


class Outputs(ComputeTest):
    def test_output_reads_back(self):
        self.optimize(renderer())
        stage = {"stage": "compute", "module": "comp.spv", "entry": "main"}
        self.assertEqual(self.written_manifest("blur")["stages"], [stage])
        self.assertIn("Sinh", self.code())
        self.assertNotRegex(self.code(), r"OpVariable \S+ Function")
        self.spvlto("out/blur/pipeline.json", "-o", "again")
        self.assertEqual(sorted(contents(self.folder / "again/blur")), self.files())

    def test_spellings(self):
        for word in ("compute", "comp", "CS", "csh", "VK_SHADER_STAGE_COMPUTE_BIT"):
            manifest = renderer({"module": MODULE, "stage": word})
            self.assertEqual(faults(MANIFEST, manifest), [])
            self.optimize(manifest, "--dry-run")

    def test_state_changes_nothing(self):
        self.optimize(renderer())
        plain = self.code()
        self.optimize({**renderer(), "defaults": {"state": {"rasterizer_discard": True}}})
        self.assertEqual(self.code(), plain)

    def test_there_is_nothing_to_keep(self):
        self.assert_refused({"stages": [{"module": MODULE, "keep": ["data"]}]}, MODULE, '"data"')

    def test_header_depfile_and_listing(self):
        for blur in (MODULE, {"module": MODULE, "stage": "compute"}):
            listed = self.optimize(renderer(blur), "--emit", "c", "--list-outputs").stdout.split()
            self.optimize(renderer(blur), "--emit", "c", "--depfile", "sky.d")
            self.assertCountEqual(listed, [f"out/{path}" for path in contents(self.out)])
        self.assertIn("spv_blur_comp[]", (self.out / "blur/pipeline.h").read_text())
        self.assertRegex((self.folder / "sky.d").read_text(), f"(?s)out/blur/comp.spv.*:.*{MODULE}")

    def test_stale_modules_go(self):
        for stages, files in (([MODULE], ["comp.spv"]), (STAGES, ["frag.spv", "vert.spv"])) * 2:
            self.optimize({"stages": stages})
            self.assertCountEqual(self.files("sky"), [*files, "pipeline.json"])

    def test_sharing_keeps_specializations_apart(self):
        self.optimize(renderer(twin=[MODULE], soft=[SOFT]), "--dedupe", "--max-variants", "1")
        blur, twin, soft = (
            self.out / name / self.written_manifest(name)["stages"][0]["module"]
            for name in ("blur", "twin", "soft")
        )
        self.assertEqual(blur.resolve(), twin.resolve())
        self.assertIn("Sinh", harness.disassemble(blur))
        self.assertNotIn("Sinh", harness.disassemble(soft))

    def test_init_skips_the_output(self):
        self.optimize(renderer())
        drafted = json.loads(self.spvlto("init", ".").stdout)["pipelines"]
        self.assertEqual([each["name"] for each in drafted], ["blur", "sky"])


class WithoutManifest(ComputeTest):
    def test_one_module(self):
        self.assertNotIn("depth-only", self.spvlto(MODULE, "-o", "out").stdout)
        self.assertEqual(self.files(), ["comp.spv", "pipeline.json"])

    def test_it_comes_alone(self):
        errors = self.spvlto(MODULE, MODULE, "-o", "out", status=1).stderr
        self.assertRegex(errors, "a second compute stage.* separate pipelines in a manifest")

    def test_it_is_not_depth_only(self):
        errors = self.spvlto(MODULE, "--depth-only", "-o", "out", status=2).stderr
        self.assertIn("leave out --depth-only", errors)


class Reports(ComputeTest):
    def test_report(self):
        result = self.optimize(renderer(SOFT), "--report", "report.json")
        self.assertNotIn("depth-only", result.stdout)
        report = json.loads((self.folder / "report.json").read_bytes())
        self.assertEqual(faults(REPORT, report), [])
        (blur,) = (each for each in report["pipelines"] if each["name"] == "blur")
        self.assertFalse(blur["depth_only"])
        self.assertEqual([each["stage"] for each in blur["stages"]], ["compute"])
        self.assertEqual([each["binding"] for each in blur["unused_bindings"]], [1])

    def test_baseline(self):
        self.optimize(renderer(SOFT), "--report", "report.json")
        result = self.optimize(renderer(), "--baseline", "report.json")
        self.assertRegex(result.stdout, r"compute.*instructions \d+ -> \d+")

    def test_budget(self):
        self.write("budget.json", {"version": 1, "all": {"instructions": 1}})
        errors = self.spvlto(MODULE, "--dry-run", "--budget", "budget.json", status=1).stderr
        self.assertRegex(errors, r"the compute stage has \d+\n")

    def test_why(self):
        self.assertIn("uv", self.optimize(renderer(), "-q", "--why", "vertex:uv").stdout)
        errors = self.optimize(renderer(), "--why", "comp:0", status=1).stderr
        self.assertIn("no pipeline has a compute stage with outputs", errors)
