"""The pipelines that `make demo` shows."""

import json

import harness


class Examples(harness.TestCase):
    def setUp(self):
        super().setUp()
        sources = harness.ROOT / "pipelines"
        self.manifests, modules = [], set()
        for path in sorted(sources.glob("*.json")):
            self.manifests.append(self.folder / path.name)
            self.manifests[-1].write_text(path.read_text())
            modules.update(json.loads(path.read_text())["stages"])
        for module in modules:
            source = sources / module.removesuffix(".spv")
            harness.glsl(
                source.suffix[1:], source.read_text(), self.folder / module, f"-I{sources}"
            )

    def optimize(self, name, *options):
        out = self.folder / name
        result = harness.run(*self.manifests, "-o", out, "--report", "-", "-q", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return out, json.loads(result.stdout)

    def test_each_is_valid_and_loses_an_output(self):
        out, report = self.optimize("out")
        self.assertEqual(len(report["pipelines"]), len(self.manifests))
        for pipeline in report["pipelines"]:
            with self.subTest(pipeline["name"]):
                harness.validate_pipeline(out / pipeline["name"])
                self.assertTrue(any(stage["eliminated"] for stage in pipeline["stages"]))

    def test_thread_count_changes_no_byte(self):
        def files(threads):
            out, _ = self.optimize(threads, "-j", threads)
            return {path.relative_to(out): path.read_bytes() for path in out.glob("*/*")}

        serial = files("1")
        self.assertTrue(serial)
        self.assertEqual(serial, files("2"))
