"""What a manifest may say, and where each mistake in one is reported."""

import json
import re

import harness
from cli import fixtures
from cli.fixtures import STAGES, contents


def with_vertex(**keys):
    return {"stages": [{"module": "sky.vert.spv", **keys}, "sky.frag.spv"]}


class Accepted(fixtures.TestCase):
    def test_every_key_reaches_the_written_manifest(self):
        state = {
            "topology": "triangles",
            "polygon_mode": "line",
            "color_write_masks": ["rgba", "", "ga"],
            "blend": [True, False],
            "alpha_to_coverage": True,
            "rasterizer_discard": False,
        }
        vertex = {"stage": "vertex", "entry": "main", "keep": ["fog", 0, "Position"]}
        vertex["may_read"] = [{"set": 2, "binding": 4294967295}, "push_constants"]
        stages = ["sky.frag.spv", {**vertex, "module": "sky.vert.spv"}]
        self.optimize({"$schema": "s", "version": 1, "name": "a", "stages": stages, "state": state})
        written_stages = [
            {**vertex, "module": "vert.spv"},
            {"stage": "fragment", "module": "frag.spv", "entry": "main"},
        ]
        self.assertEqual(
            self.written_manifest("a"),
            {"version": 1, "name": "a", "stages": written_stages, "state": state},
        )

    def test_written_manifest_is_an_input(self):
        self.optimize({"stages": STAGES, "state": {"color_write_masks": []}})
        self.spvlto("out/sky/pipeline.json", "-o", "again")
        again = json.loads((self.folder / "again/sky/pipeline.json").read_bytes())
        self.assertEqual(again, self.written_manifest())
        self.assertEqual(again["state"], {"color_write_masks": []})

    def test_keep_keeps_an_unread_output(self):
        for output in ("fog", 3):
            with self.subTest(output):
                self.optimize(with_vertex(keep=[output]))
                self.assertIn("%fog Location 3", harness.disassemble(self.out / "sky/vert.spv"))

    def test_paths_are_relative_to_the_manifest(self):
        self.write("sub/night.sky.json", {"stages": ["../sky.vert.spv", str(self.fragment)]})
        self.spvlto("sub/night.sky.json", "-o", "out")
        harness.validate_pipeline(self.out / "night.sky")

    def test_defaults_lie_under_each_pipeline(self):
        own = {"name": "own", "stages": STAGES[:1], "state": {"topology": "points"}}
        defaults = {"stages": STAGES, "state": {"topology": "lines", "blend": [True]}}
        self.optimize({"pipelines": [own, {"name": "plain"}], "defaults": defaults})
        own, plain = self.written_manifest("own"), self.written_manifest("plain")
        self.assertEqual(own["state"], {"topology": "points", "blend": [True]})
        self.assertEqual(plain["state"], defaults["state"])
        self.assertEqual((len(own["stages"]), len(plain["stages"])), (1, 2))

    def test_as_a_windows_editor_saves_it(self):
        self.vertex.rename(self.folder / "空 é.spv")
        manifest = {"name": "forêt", "stages": ["空 é.spv", "sky.frag.spv"]}
        self.optimize(json.dumps(manifest))
        expected = contents(self.out)
        text = json.dumps(manifest, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
        self.write("saved.json", text.encode("utf-8-sig"))
        self.spvlto("saved.json", "-o", "saved")
        self.assertIn("forêt/vert.spv", expected)
        self.assertEqual(contents(self.folder / "saved"), expected)


class Refused(fixtures.TestCase):
    def assert_points_at(self, marked, message):
        """The error is placed at the character that follows the ^ in the manifest's text."""
        lines = marked[: marked.index("^")].split("\n")
        place = f"sky.json:{len(lines)}:{len(lines[-1]) + 1}: error: "
        with self.subTest(marked):
            self.assert_refused(marked.replace("^", ""), place + message)

    def test_unknown_keys_name_the_nearest(self):
        for marked, key, nearest in (
            ('{^"stagse": []}', "stagse", "stages"),
            ('{^"pipeline": []}', "pipeline", "pipelines"),
            ('{"pipelines": [], ^"default": {}}', "default", "defaults"),
            ('{"pipelines": [{^"Name": "a"}]}', "Name", "name"),
            ('{"stages": [{^"modul": "a"}]}', "modul", "module"),
            ('{"stages": [{"may_read": [{^"bind": 0}]}]}', "bind", "binding"),
            ('{"state": {^"polygonMode": "fill"}}', "polygonMode", "polygon_mode"),
        ):
            self.assert_points_at(marked, f'unknown key "{key}"; did you mean "{nearest}"?')

    def test_places_count_lines_and_characters(self):
        marked = '{\r\n\t"$schema": "\\"}]\\\\",\r\n"stages": [{"keep": [1 , 2]},\n"é空", ^true]}'
        self.assert_points_at(marked, 'in "stages": expected a module\'s path, found a boolean')

    def test_wrong_values(self):
        for marked, message in (
            ("^[]", "expected an object, found an empty list"),
            ("^{}", 'this pipeline has no "stages"'),
            ('{"name": ^7}', 'in "name": expected a name'),
            ('{"version": ^2}', "this spvlto reads manifests of version 1 only"),
            ('{"$schema": ^null}', 'in "$schema": expected a string'),
            ('{^"defaults": {}}', '"defaults" applies to nothing'),
            ('{"pipelines": ^{}}', 'in "pipelines": expected a list'),
            ('{"stages": ^[]}', 'in "stages": expected a list of one or more'),
            ('{"stages": [^{}]}', 'this stage has no "module"'),
            ('{"stages": [{"stage": ^"frament"}]}', 'unknown stage "frament"; did you mean "frag'),
            ('{"stages": [{"entry": ^""}]}', 'in "entry": expected an entry point'),
            ('{"stages": [{"keep": [0, ^-1]}]}', 'in "keep": expected a name'),
            ('{"stages": [{"keep": [^4294967296]}]}', 'in "keep": expected a name'),
            ('{"stages": [{"specialize": {"3": ^"on"}}]}', 'in "3": expected true, false or'),
            ('{"stages": [{"specialize": {^"4294967296": 1}}]}', '"4294967296" selects no'),
            ('{"stages": [{"may_read": ^"push_constants"}]}', 'in "may_read": expected a list'),
            ('{"stages": [{"may_read": [^1]}]}', 'in "may_read": expected "push_constants" or'),
            ('{"stages": [{"may_read": [^"push"]}]}', 'unknown may_read "push"; did you mean'),
            ('{"stages": [{"may_read": [^{"set": 0}]}]}', 'this uniform buffer has no "binding"'),
            ('{"stages": [{"may_read": [^{"binding": 0}]}]}', 'this uniform buffer has no "set"'),
            ('{"stages": [{"may_read": [{"set": ^-1}]}]}', 'in "set": expected a whole number'),
            ('{"stages": [{"may_read": [{"binding": ^1.5}]}]}', 'in "binding": expected a whole'),
            ('{"state": {"topology": ^"quads"}}', 'unknown topology "quads" (known here: '),
            ('{"state": {"blend": [true, ^1]}}', 'in "blend": expected true or false'),
            ('{"state": {"color_write_masks": [^"rgbx"]}}', '"rgbx" is not a write mask'),
            ('{"state": {"color_write_masks": [^"rr"]}}', '"rr" is not a write mask'),
        ):
            self.assert_points_at(marked, message)

    def test_syntax_errors_name_their_cause(self):
        for marked, message in (
            ("^", "the file is empty"),
            ("^// sky\n{}", "JSON has no comments"),
            ('{"name": "a", ^/* sky */ "stages": []}', "JSON has no comments"),
            ('{"stages": ["a"^,\n]}', "JSON allows no trailing comma"),
            ('{"name": "a"^, }', "JSON allows no trailing comma"),
            ('{"name": "a",\n ^"name": "b"}', 'duplicate key "name"'),
            ('{"stages": ["shaders^\\sky.spv"]}', "a backslash starts an escape"),
            ('{"name": "a\\u0000^"}', "this string holds \\u0000"),
            ('{"name" ^= "a"}', "invalid JSON"),
        ):
            self.assert_points_at(marked, message)

    def test_other_encodings(self):
        text = '{"name": "forêt"}'
        self.assert_refused(text.encode("utf-16"), "sky.json:1:1: error: this is UTF-16")
        self.assert_refused(text.encode("latin-1"), "sky.json:1:14: error: this is not UTF-8")

    def test_specialize_names_a_missing_constant(self):
        manifest = with_vertex(specialize={"3": False, "steps": 4, "scale": 0.5})
        self.assert_refused(manifest, "cannot bake specialization constant", "the module has none")

    def test_names_stay_inside_the_output_folder(self):
        before = set(contents(self.folder)) | {"sky.json"}
        for name in ("..", ".", "../up", str(self.folder / "abs"), "a/b", "..\\up", "c:d", "a\nb"):
            with self.subTest(name):
                self.assert_refused({"name": name, "stages": STAGES}, "cannot name a folder")
                self.assertEqual(set(contents(self.folder)), before)

    def test_missing_module(self):
        self.assert_points_at('{"stages": ["sky.vert.spv", ^"gone.spv"]}', "cannot read gone.spv")

    def test_a_bad_module_of_many_pipelines_is_one_error(self):
        self.write("empty.spv", b"")
        for module in ("gone.spv", "empty.spv"):
            names = [f"p{i}" for i in range(48)]
            for name in names:
                stages = ["../sky.vert.spv", f"../{module}"]
                self.write(f"{name}/m.json", {"name": name, "stages": stages})
            self.write("good.json", {"stages": STAGES})
            manifests = [f"{name}/m.json" for name in names]
            result = self.spvlto(
                *manifests, "good.json", "-o", "out", "--report", "-", "-q", status=1
            )
            problems = json.loads(result.stdout)["problems"]
            self.assertEqual([each["pipeline"] for each in problems], names)
            self.assertTrue(all(module in each["messages"][0] for each in problems))
            error, note = result.stderr.splitlines()
            self.assertIn(f"p0/../{module}", error)
            self.assertIn('in 48 pipelines, which were not written: "p0", "p1", "p2", ...', note)
            self.assertEqual([path.name for path in self.out.iterdir()], ["good"])

    def test_each_missing_module_is_named_once(self):
        stages = {"a": ["x", "x"], "b": ["x", "../x"], "c": ["y/x", "./x"]}
        pipelines = [{"name": name, "stages": each} for name, each in stages.items()]
        errors = self.optimize({"pipelines": pipelines}, status=1).stderr
        self.assertEqual(re.findall(r"cannot read (\S+):", errors), ["x", "../x", "y/x"])
        self.assertIn("in 3 pipelines", errors)

    def test_bad_modules(self):
        module = self.fragment.read_bytes()
        for content, message in (
            (b"", "word 0: error: the file is empty"),
            (fixtures.FRAGMENT, "word 0: error: not a SPIR-V module"),
            (module[:42], "word 10: error: the size, 42 bytes, is not a multiple of 4"),
            (module[:20] + bytes(4) + module[24:], "word 5: error: "),
        ):
            with self.subTest(message):
                self.write("sky.frag.spv", content)
                self.assert_refused({"stages": STAGES}, f"sky.frag.spv: {message}", '"sky"')
