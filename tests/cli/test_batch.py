"""Many pipelines in one run, and the files that a run may and may not touch."""

import resource
import signal

import harness
from cli import fixtures
from cli.fixtures import STAGES, contents


def batch(*pipelines):
    return {"defaults": {"stages": STAGES}, "pipelines": list(pipelines)}


class Batches(fixtures.TestCase):
    def written_names(self):
        return sorted(path.name for path in self.out.iterdir())

    def test_bad_pipelines_do_not_stop_the_others(self):
        self.write("broken.json", "{")
        manifest = batch(
            {"name": "first"},
            {"name": "typo", "stat": {}},
            {"name": "missing", "stages": ["gone.spv"]},
            {"name": "text", "stages": ["broken.json"]},
            {"name": "last"},
        )
        result = self.optimize(manifest, "broken.json", status=1)
        self.assertEqual(result.stderr.count(": error: "), 4)
        self.assertEqual(self.written_names(), ["first", "last"])

    def test_bad_defaults_stop_their_manifest(self):
        manifest = {"defaults": {"stat": {}}, "pipelines": [{"stages": STAGES}]}
        self.assert_refused(manifest, 'unknown key "stat"')

    def test_names_are_unique_across_manifests(self):
        for name in ("sky", "SKY"):
            with self.subTest(name):
                self.write("other.json", {"name": name, "stages": STAGES[:1]})
                errors = self.optimize({"stages": STAGES}, "other.json", status=1).stderr
                self.assertIn(f'other.json:1:10: error: two pipelines are named "{name}"', errors)
                self.assertIn("sky.json:1:1: note: the first one is here", errors)
                self.assertEqual(self.written_names(), ["sky"])
                self.assertEqual(len(self.written_manifest()["stages"]), 2)

    def test_thread_count_changes_nothing(self):
        self.write("empty.spv", b"")
        choices = (STAGES, STAGES[:1], ["empty.spv"])
        self.write(
            "all.json", batch(*({"name": f"p{i}", "stages": choices[i % 3]} for i in range(60)))
        )

        def outcome(threads):
            folder = self.folder / f"out{threads}"
            result = self.spvlto("all.json", "-j", threads, "-o", folder, "--report", "-", status=1)
            return result.stdout, result.stderr, contents(folder)

        expected = outcome(1)
        self.assertEqual(len(expected[2]), 20 * 3 + 20 * 2)
        self.assertEqual(outcome(7), expected)


class Files(fixtures.TestCase):
    def test_output_folder_is_created_with_its_parents(self):
        self.spvlto(*STAGES, "-o", "out/a/b/")
        harness.validate_pipeline(self.out / "a/b/sky")

    def test_output_folder_is_a_file(self):
        result = self.spvlto(*STAGES, "-o", "sky.vert.spv", status=1)
        self.assertIn("cannot create the output folder", result.stderr)

    def test_earlier_outputs_are_replaced(self):
        self.optimize({"stages": STAGES})
        expected = contents(self.out)
        self.write("out/sky/vert.spv", b"stale")
        self.optimize({"stages": STAGES})
        self.assertEqual(contents(self.out), expected)

    def test_own_input_is_not_overwritten(self):
        self.optimize({"stages": STAGES})
        (self.folder / "link").symlink_to("out")
        before = contents(self.out)
        result = self.spvlto("out/sky/pipeline.json", "-o", "link", "--strip-debug", status=1)
        self.assertIn("would overwrite an input", result.stderr)
        self.assertEqual(contents(self.out), before)

    def test_input_of_another_pipeline_is_not_overwritten(self):
        self.write("out/a/frag.spv", self.fragment.read_bytes())
        manifest = batch({"name": "a"}, {"name": "b", "stages": [STAGES[0], "out/a/frag.spv"]})
        result = self.optimize(manifest, status=1)
        self.assertIn("out/a/frag.spv: error: ", result.stderr)
        self.assertEqual(contents(self.out / "a"), {"frag.spv": self.fragment.read_bytes()})
        harness.validate_pipeline(self.out / "b")

    def test_report_does_not_overwrite_an_input(self):
        module = self.vertex.read_bytes()
        result = self.optimize({"stages": STAGES}, "--report", "sky.vert.spv", status=1)
        self.assertIn("would overwrite an input", result.stderr)
        self.assertEqual(self.vertex.read_bytes(), module)

    def test_failed_write_leaves_the_earlier_pipeline(self):
        self.optimize({"stages": STAGES})
        before = contents(self.out)

        def allow_only_the_modules():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        self.write("sky.json", {"stages": STAGES, "state": {"blend": [True] * 1000}})
        arguments = ("sky.json", "-o", "out", "--strip-debug")
        result = harness.run(*arguments, cwd=self.folder, preexec_fn=allow_only_the_modules)
        self.assertEqual(result.returncode, 1)
        self.assertIn("out/sky/pipeline.json: error: cannot write it", result.stderr)
        self.assertEqual(contents(self.out), before)
