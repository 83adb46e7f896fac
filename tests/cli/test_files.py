"""A run replaces only files of the kind that it writes, and removes only what it wrote earlier."""

import json
import os
import subprocess

import harness
from cli.fixtures import STAGES, TestCase, compiled, contents

SKY = {"stages": STAGES}
SIDE_FILES = ("--report", "--stamp", "--depfile")
GEOMETRY = """layout(triangles) in; layout(points, max_vertices = 1) out;
    void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }"""

# As commit 09cf5b2 wrote them.
FIRST_MANIFEST = """{
  "version": 1,
  "name": "sky",
  "stages": [
    {
      "stage": "vertex",
      "module": "vert.spv",
      "entry": "main",
      "keep": [
        "fog"
      ]
    },
    {
      "stage": "fragment",
      "module": "frag.spv",
      "entry": "main"
    }
  ],
  "state": {
    "blend": []
  }
}
"""
FIRST_DEPFILE = "out/a/vert.spv \\\n  out/a/pipeline.json: \\\n  a.json \\\n  a.vert.spv\n"
FIRST_REPORT = """{"version": 1, "pipelines": [
{"name": "a", "stages": [{"stage": "vertex", "before": {"bytes": 8}, "after": {"bytes": 4}}]}
]}
"""


class SideFiles(TestCase):
    def test_a_file_of_another_kind_is_never_replaced(self):
        listed = json.dumps({"version": 1, "pipelines": [{"name": "a", "stages": STAGES}]})
        victims = {
            "lone.json": SKY,
            "listed.json": listed.replace("[{", "[\n{"),
            "budget.json": {"version": 1, "pipelines": {"sky": {}}},
            "other.spv": self.vertex.read_bytes(),
            "index.html": "<!doctype html><title>mine</title>",
            "Makefile": "all: \\\n  sky.json\n\tspvlto $^ -o out\n",
        }
        for name, content in victims.items():
            self.write(name, content)
        (self.folder / "soft").symlink_to("lone.json")
        os.link(self.folder / "other.spv", self.folder / "hard")
        self.optimize(SKY)
        before = contents(self.folder)
        for option in SIDE_FILES:
            for name in (*victims, "soft", "hard"):
                with self.subTest(option=option, name=name):
                    result = self.optimize(SKY, option, name, status=1)
                    self.assertRegex(result.stderr, f"{name}: error: .*a file of another kind")
                    self.assertEqual(contents(self.folder), before)

    def test_each_replaces_its_own_kind_and_an_empty_file(self):
        options = ("--report", "r.json", "--report", "r.html", "--depfile", "d", "--stamp", "s")
        for name in options[1::2]:
            self.write(name, "")
        self.optimize(SKY, *options)
        before = contents(self.folder)
        self.spvlto(*STAGES, "--name", "sea", "-o", "out", *options)
        for name in ("r.json", "r.html", "d"):
            self.assertNotEqual((self.folder / name).read_bytes(), before[name])
        for option, name in (("--stamp", "d"), ("--depfile", "r.json"), ("--report", "d")):
            self.assertIn("another kind", self.optimize(SKY, option, name, status=1).stderr)

    def test_those_of_the_first_release_and_reformatted_reports_are_replaced(self):
        reformatted = json.dumps(json.loads(FIRST_REPORT), indent=4, sort_keys=True)
        for option, text in (
            ("--depfile", FIRST_DEPFILE),
            ("--report", FIRST_REPORT),
            ("--report", reformatted),
            ("--report", '{"version": 1, "pipelines": [\n]}\n'),
        ):
            file = self.write("earlier", text)
            self.optimize(SKY, option, "earlier")
            self.assertIn("sky", file.read_text())

    def test_devices_take_anything_and_a_redirected_stream_loses_nothing(self):
        self.optimize(SKY, *(word for option in SIDE_FILES for word in (option, "/dev/null")))
        log = self.write("log", "earlier\n")
        command = [harness.SPVLTO, "-q", *STAGES, "-o", "out", "--report", "/dev/stdout"]
        with log.open("a") as stream:
            subprocess.run(command, cwd=self.folder, stdout=stream, check=True)
        first, report = log.read_text().split("\n", 1)
        self.assertEqual((first, json.loads(report)["version"]), ("earlier", 1))

    def test_two_spellings_of_one_path_are_refused(self):
        (self.folder / "here").symlink_to(".")
        for depfile, stamp in (
            ("z", "./z"),
            ("z", "here/z"),
            ("z", self.folder / "z"),
            ("out/z", "./out/.//z"),
        ):
            with self.subTest(stamp):
                result = self.optimize(SKY, "--depfile", depfile, "--stamp", stamp, status=2)
                self.assertIn("--stamp would overwrite the depfile", result.stderr)
                self.assertFalse(self.out.exists())

    def test_a_clash_that_shows_late_loses_nothing(self):
        (self.folder / "dangling").symlink_to("z")
        self.optimize(SKY, "--depfile", "z", "--stamp", "dangling", status=1)
        self.assertIn("sky.json", (self.folder / "z").read_text())


class OptionValues(TestCase):
    def test_an_option_is_no_value(self):
        before = sorted(self.folder.iterdir())
        options = [
            "-o",
            "-qo",
            "-j",
            "--name",
            "--budget",
            "--baseline",
            "--why",
            "--emit",
            "--max-variants",
        ]
        for option in (*options, *SIDE_FILES, "--scalar-replacement"):
            for value in ("--dry-run", "-q", "--"):
                result = self.spvlto(*STAGES, option, value, status=2)
                self.assertIn(f"{option} needs a value, but {value} is an option", result.stderr)
        self.assertIn("is an option", self.spvlto("init", ".", "-o", "-h", status=2).stderr)
        self.assertIn("does not take -", self.optimize(SKY, "--depfile", "-", status=2).stderr)
        (self.folder / "sky.json").unlink()
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_joined_value_may_start_with_a_dash(self):
        self.spvlto(*STAGES, "-o-out", "--report=-r")
        self.assertLessEqual({"-out/sky/vert.spv", "-r"}, set(contents(self.folder)))


class Names(TestCase):
    def test_a_pipeline_is_named_after_all_its_stems(self):
        for vertex, fragment, name in (
            ("quad.vert.spv", "blur.frag.spv", "quad+blur"),
            ("quad.vert.spv", "tone.frag.spv", "quad+tone"),
            ("blur.vert.spv", "quad.frag.spv", "blur+quad"),
            ("rain/vert.spv", "rain/frag.spv", "rain"),
            ("rain/vert.spv", "fx/snow/./frag.spv", "rain+snow"),
            ("sea_vs.spv", "sea_ps.spv", "sea"),
            ("mesh.vert.spv", "mesh.frag.spv", "mesh"),
            ("vert.spv", "frag.spv", self.folder.name),
        ):
            with self.subTest(name):
                self.write(vertex, self.vertex.read_bytes())
                self.write(fragment, self.fragment.read_bytes())
                self.spvlto(fragment, vertex, "-o", "out")
                self.assertEqual(self.written_manifest(name)["name"], name)

    def test_name_overrides_the_stems(self):
        self.assertIn(
            "--name", self.spvlto(*STAGES, "--name", "../a", "-o", "out", status=2).stderr
        )
        self.spvlto(*STAGES, "--name", "dusk", "-o", "out")
        self.assertEqual(os.listdir(self.out), ["dusk"])

    def test_a_missing_fragment_stage_must_be_meant(self):
        result = self.spvlto(STAGES[0], "-o", "out", status=2)
        self.assertIn("add the fragment stage, or --depth-only", result.stderr)
        self.spvlto(*STAGES, "--depth-only", "-o", "out", status=2)
        self.assertFalse(self.out.exists())
        self.assertEqual(self.spvlto(STAGES[0], "--depth-only", "-o", "out").stderr, "")
        self.assertEqual(set(contents(self.out)), {"sky/vert.spv", "sky/pipeline.json"})

    def test_a_manifest_takes_neither_option(self):
        for option in ("--depth-only", "--name=dusk"):
            self.assertIn("without a manifest", self.optimize(SKY, option, status=2).stderr)
        self.assertEqual(self.optimize({"stages": STAGES[:1]}).stderr, "")


class PipelineFolder(TestCase):
    def names(self):
        return sorted(os.listdir(self.out / "sky"))

    def test_a_hand_written_manifest_or_header_is_refused(self):
        written = json.loads(FIRST_MANIFEST)
        for name, text in (
            ("pipeline.json", json.dumps(SKY)),
            ("pipeline.json", json.dumps(written)),
            ("pipeline.json", FIRST_MANIFEST.replace("vert.spv", "sky.vert.spv")),
            ("pipeline.json", FIRST_MANIFEST.replace("keep", "specialize")),
            ("pipeline.json", FIRST_MANIFEST.replace('"sky"', '"sea"')),
            ("pipeline.json", "// notes"),
            ("pipeline.h", "#pragma once\n"),
        ):
            with self.subTest(text):
                file = self.write(f"out/sky/{name}", text)
                result = self.spvlto(*STAGES, "-o", "out", "--emit", "c", status=1)
                self.assertRegex(result.stderr, f"{name}: error: .*spvlto did not write")
                self.assertEqual(contents(self.out / "sky"), {name: text.encode()})
                file.unlink()

    def test_a_manifest_of_the_first_release_is_replaced(self):
        for text in (FIRST_MANIFEST, FIRST_MANIFEST.replace("\n", "\r\n"), ""):
            self.write("out/sky/pipeline.json", text)
            self.optimize(SKY)
            self.assertNotIn("state", self.written_manifest())

    def test_what_is_no_longer_an_output_goes(self):
        self.optimize(SKY, "--emit", "c")
        self.write("out/sky/geom.spv", compiled("geom", GEOMETRY))
        self.write("out/sky/notes.txt", "mine")
        self.optimize(SKY, "--dedupe", "--dry-run")
        mine = ["geom.spv", "notes.txt", "pipeline.json"]
        self.assertEqual(self.names(), sorted([*mine, "frag.spv", "pipeline.h", "vert.spv"]))
        self.optimize(SKY)
        self.assertEqual(self.names(), ["frag.spv", *mine, "vert.spv"])
        self.optimize({"stages": STAGES[:1]})
        self.assertEqual(self.names(), [*mine, "vert.spv"])
        self.optimize(SKY, "--dedupe")
        self.assertEqual(self.names(), mine)
        self.optimize(SKY)
        self.assertEqual(len(contents(self.out / "modules")), 2)

    def test_an_edited_manifest_cannot_have_another_file_removed(self):
        for path in ("../../sky.frag.spv", str(self.fragment), "mine.spv", "./frag.spv"):
            self.write("out/sky/mine.spv", self.fragment.read_bytes())
            self.write("out/sky/pipeline.json", FIRST_MANIFEST.replace("frag.spv", path))
            before = contents(self.folder)
            self.spvlto(STAGES[0], "--depth-only", "-o", "out", status=1)
            self.assertEqual(contents(self.folder), before)

    def test_a_listed_name_that_holds_something_else_stays(self):
        stale = self.out / "sky/frag.spv"
        for put_there in (
            lambda: stale.write_text("mine"),
            lambda: stale.write_bytes(compiled("geom", GEOMETRY)),
            lambda: stale.symlink_to(self.fragment),
        ):
            self.optimize(SKY)
            stale.unlink()
            put_there()
            self.write("out/sky/pipeline.h", "#pragma once\n")
            self.optimize({"stages": STAGES[:1]})
            self.assertEqual(self.names(), ["frag.spv", "pipeline.h", "pipeline.json", "vert.spv"])

    def test_an_earlier_output_that_is_now_an_input_stays(self):
        self.optimize(SKY)
        self.optimize({"stages": ["out/sky/vert.spv", "out/sky/frag.spv"]}, "--dedupe")
        self.assertEqual(self.names(), ["frag.spv", "pipeline.json", "vert.spv"])
