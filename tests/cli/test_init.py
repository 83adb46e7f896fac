"""spvlto init: what it pairs, what it refuses to guess, and where the draft goes."""

import json
import os
import struct

import harness
from cli import fixtures
from cli.fixtures import compiled

SOURCES = {
    "vert": fixtures.VERTEX,
    "frag": fixtures.FRAGMENT,
    "comp": "void main() {}",
    "tesc": """layout(vertices = 3) out;
        void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }""",
    "tese": "layout(triangles) in; void main() { gl_Position = gl_in[0].gl_Position; }",
    "geom": """layout(triangles) in; layout(points, max_vertices = 1) out;
        layout(location = 0) out vec2 uv;
        void main() { uv = gl_in[0].gl_Position.xy; EmitVertex(); }""",
    "task": """#extension GL_EXT_mesh_shader : require
        void main() { EmitMeshTasksEXT(1, 1, 1); }""",
    "mesh": """#extension GL_EXT_mesh_shader : require
        layout(points, max_vertices = 1, max_primitives = 1) out;
        layout(location = 0) out vec2 uv[];
        void main() { SetMeshOutputsEXT(1, 1); uv[0] = vec2(1); }""",
}


def module(kind):
    return compiled(kind, SOURCES[kind])


class InitTest(fixtures.TestCase):
    """The modules go into the folder "in"."""

    def put(self, **names):
        """Takes a file name, or a list of them, for each stage."""
        for kind, each in names.items():
            for name in [each] if isinstance(each, str) else each:
                self.write(f"in/{name}", module(kind))

    def put_pair(self, stem):
        self.put(vert=f"{stem}.vert.spv", frag=f"{stem}.frag.spv")

    def put_entry_points(self, name, **models):
        lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
        lines += [f'OpEntryPoint {model} %{entry} "{entry}"' for entry, model in models.items()]
        modes = {"Fragment": "OriginUpperLeft", "GLCompute": "LocalSize 1 1 1"}
        lines += [f"OpExecutionMode %{e} {modes[m]}" for e, m in models.items() if m in modes]
        lines += ["%void = OpTypeVoid", "%type = OpTypeFunction %void"]
        body = "%{0} = OpFunction %void None %type\n%{0}_start = OpLabel\nOpReturn\nOpFunctionEnd"
        lines += [body.format(entry) for entry in models]
        harness.assemble("\n".join(lines), self.folder / "in" / name)

    def draft(self):
        """The stages by pipeline, of a draft that spvlto then accepts. Sets `self.messages`."""
        result = self.spvlto("init", "in")
        self.messages = result.stderr
        self.write("draft.json", result.stdout)
        self.spvlto("draft.json", "-o", "out")
        return {each["name"]: each["stages"] for each in json.loads(result.stdout)["pipelines"]}

    def files(self):
        return {
            name: [stage["module"].removeprefix("in/") for stage in stages]
            for name, stages in self.draft().items()
        }

    def assert_left_out(self, *fragments):
        """Nothing but a sound pair that this adds is listed, and the messages say why."""
        self.put_pair("sound")
        self.assertEqual(list(self.draft()), ["sound"])
        for fragment in fragments:
            self.assertIn(fragment, self.messages)


class Pairing(InitTest):
    def test_names_as_projects_write_them(self):
        pairs = {
            "a": ["a.vert.spv", "a.frag.spv"],
            "b": ["b_vs.spv", "b_fs.spv"],
            "c": ["cVS.spv", "cPS.spv"],
            "d": ["d.vs.hlsl.spv", "d.hlsl.ps.spv"],
            "e": ["e-vertex.spirv", "e-fragment.spirv"],
            "f": ["vs_f.bin", "fs_f.bin"],
            "g_prepass": ["gVS_prepass.cso", "gPS_prepass.cso"],
            "H": ["H.VERT.SPV", "h.frag"],
            "i.v2": ["i.v2.vert.spv", "i.v2.frag.spv"],
            "FXAA": ["FXAAVS.spv", "FXAAPS.spv"],
            "Shader": ["VertexShader.spv", "PixelShader.spv"],
            "mesh": ["mesh.vert.spv", "mesh.frag.spv"],
            "pixel_art": ["pixel_art_vs.spv", "pixel_art_ps.spv"],
            "steps": ["steps.vert.spv", "steps.spv"],
            "sub-dir": ["sub/dir/vert.spv", "sub/dir/frag.spv"],
            "sub-a": ["sub/a.vert.spv", "sub/a.frag.spv"],
            "pipeline": ["vert.spv", "frag.spv"],
            "天空": ["天空.vert.spv", "天空.frag.spv"],
        }
        for vertex, fragment in pairs.values():
            self.put(vert=vertex, frag=fragment)
        self.write("in/a.vert", fixtures.VERTEX)
        self.write("in/empty", "")
        self.assertEqual(list(self.files().items()), sorted(pairs.items()))
        self.assertEqual(self.messages, "")

    def test_every_stage(self):
        self.put(vert="aVS", tesc="aHS", tese="aDS", geom="aGS", frag="aPS")
        self.put(task="mesh.task.spv", mesh="mesh.mesh.spv", frag="mesh.frag.spv")
        self.assertEqual(
            {name: [each["stage"] for each in stages] for name, stages in self.draft().items()},
            {
                "a": ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment"],
                "mesh": ["task", "mesh", "fragment"],
            },
        )

    def test_contents_tell_the_stage_in_either_byte_order(self):
        words = struct.iter_unpack("<I", module("vert"))
        self.write("in/a.frag.spv", b"".join(struct.pack(">I", *word) for word in words))
        self.put(frag="a.vert.spv")
        expected = [
            {"stage": "vertex", "module": "in/a.frag.spv"},
            {"stage": "fragment", "module": "in/a.vert.spv"},
        ]
        self.assertEqual(self.draft(), {"a": expected})

    def test_one_module_with_both_stages(self):
        self.put_entry_points("a.spv", place="Vertex", shade="Fragment", cull="GLCompute")
        expected = [{"stage": kind, "module": "in/a.spv"} for kind in ("vertex", "fragment")]
        compute = [{"stage": "compute", "module": "in/a.spv"}]
        self.assertEqual(self.draft(), {"a": expected, "a-comp": compute})

    def test_compute_modules_never_take_a_graphics_name(self):
        self.put_pair("b")
        self.put_pair("b-comp")
        self.put_pair("c-d")
        self.put(comp=["a.comp.spv", "b.comp.spv", "c/d.spv", "eCS.spv", "f/compute.spv"])
        self.assertEqual(
            {name: files[0] for name, files in self.files().items()},
            {
                "a": "a.comp.spv",
                "b": "b.vert.spv",
                "b-comp": "b-comp.vert.spv",
                "b-comp-2": "b.comp.spv",
                "c-d": "c-d.vert.spv",
                "c-d-comp": "c/d.spv",
                "e": "eCS.spv",
                "f": "f/compute.spv",
            },
        )
        self.assertEqual(self.messages, "")

    def test_each_compute_entry_point_is_a_pipeline(self):
        self.put_entry_points("fx.spv", cs_blur="GLCompute", cull="GLCompute")
        self.assertEqual(
            {name: [each["entry"] for each in stages] for name, stages in self.draft().items()},
            {"fx-blur": ["cs_blur"], "fx-cull": ["cull"]},
        )

    def test_one_module_with_several_pipelines(self):
        entries = {"sky_vs": "Vertex", "vertexSea": "Vertex", "depth_vs": "Vertex"}
        self.put_entry_points("all.spv", **entries, fragmentSea="Fragment", sky_fs="Fragment")
        self.assertEqual(
            {name: [each["entry"] for each in stages] for name, stages in self.draft().items()},
            {"all-Sea": ["vertexSea", "fragmentSea"], "all-sky": ["sky_vs", "sky_fs"]},
        )
        self.assertIn('left out all.spv (vertex "depth_vs"): no fragment', self.messages)

    def test_names_are_valid_and_unique(self):
        long = "é" * 100
        for stem in ("a/b", "a-b", "A-b-2", "c:d?", "e\n", "...", "aux", f"x{long}/{long}"):
            self.put_pair(stem)
        expected = ["A-b-2", "a-b", "a-b-3", "c-d-", "e-", "pipeline", "pipeline-aux"]
        self.assertEqual(list(self.draft()), [*expected, f"x{long[1:]}"])

    def test_only_the_devices_of_windows_are_renamed(self):
        for stem in ("com", "com1", "conin$"):
            self.put_pair(stem)
        self.assertEqual(list(self.draft()), ["com", "pipeline-com1", "pipeline-conin$"])

    def test_order_of_creation_changes_nothing(self):
        results = []
        for stems in ("abcdefgh", "hgfedcba"):
            for stem in stems:
                self.put(vert=[f"{stem}/vs", f"{stem}.vs"], frag=f"{stem}/ps", comp=f"{stem}.cs")
            results.append((self.draft(), self.messages))
            (self.folder / "in").rename(self.folder / stems)
        self.assertEqual(*results)

    def test_links_are_followed_but_not_in_circles(self):
        self.put_pair("a/x")
        self.put_pair(".cache/y")
        self.put_pair("../elsewhere/z")
        for link, target in {"a/up": "..", "a/here": ".", "b": "../elsewhere"}.items():
            (self.folder / "in" / link).symlink_to(target)
        os.mkfifo(self.folder / "in/pipe")
        self.assertEqual(list(self.draft()), ["a-x", "b-z"])
        self.assertIn("in/a/up: note: skipped: it leads back to in\n", self.messages)

    def test_our_own_outputs_are_left_out(self):
        self.put_pair("sky")
        self.put(vert="rain/vert.spv", frag="rain/frag.spv")
        self.write("in/rain/pipeline.json", {"stages": ["vert.spv", "frag.spv"]})
        self.spvlto("in/rain/pipeline.json", "-o", "in/plain")
        self.spvlto("in/rain/pipeline.json", "-o", "in/shared", "--dedupe")
        self.assertEqual(list(self.draft()), ["rain", "sky"])
        self.assertEqual(self.messages, "in: note: skipped 4 modules that spvlto wrote\n")

    def test_a_module_named_by_its_xxh3_128_is_an_output(self):
        self.put_pair("sky")
        stored = harness.ROOT / "tests/stored/version-1/deduped/modules"
        stored /= "027b7253fbce13809af1ffac42b34936.spv"
        # The name is what `xxhsum -H2` prints.
        self.write("in/6a5e98762b148a5c94c12015e78720e7.spv", stored.read_bytes())
        self.assertEqual(list(self.draft()), ["sky"])
        self.assertEqual(self.messages, "in: note: skipped 1 module that spvlto wrote\n")


class NoGuessing(InitTest):
    def test_no_depth_only_pipeline(self):
        self.put(vert="shadow.vert.spv")
        self.assert_left_out("in/shadow.vert.spv: warning: left out", "if it is depth-only")

    def test_no_pair_across_stems_or_folders(self):
        self.put(vert="a/x.vert.spv", frag=["a/y.frag.spv", "b/x.frag.spv"])
        self.assert_left_out("y.frag.spv (fragment): no vertex or mesh stage has the same stem")

    def test_two_modules_for_one_stage(self):
        self.put(vert="a.vert.spv", frag="a.frag.spv")
        self.put_entry_points("a_ps.spv", other="Fragment")
        self.assert_left_out("a.frag.spv (fragment), a_ps.spv (fragment): there are two candidates")

    def test_two_entry_points_for_one_stage(self):
        self.put_entry_points("a.spv", main="Vertex", day="Fragment", night="Fragment")
        self.assert_left_out('"day"', '"night"')

    def test_vertex_or_mesh(self):
        self.put(vert="aVS.spv", mesh="aMS.spv", frag="aPS.spv")
        self.assert_left_out("a vertex and a mesh stage are both candidates")

    def test_interfaces_that_do_not_match(self):
        self.put(vert="a.vert.spv")
        self.write("in/a.frag.spv", compiled("frag", fixtures.FRAGMENT.replace("0) in", "7) in")))
        self.assert_left_out("in a.frag.spv, location 7")

    def test_half_of_tessellation(self):
        self.put(vert="a.vert.spv", tesc="a.tesc.spv", frag="a.frag.spv")
        self.assert_left_out("left out a.vert.spv (vertex), a.tesc.spv (tess_control), a.frag.spv")

    def test_a_broken_stage_takes_its_pipeline_along(self):
        whole = module("geom")
        for stem, content in {"a": b"", "b": whole[:-1], "c": whole[:20] + bytes(8)}.items():
            self.put_pair(stem)
            self.write(f"in/{stem}.geom.spv", content)
        self.assert_left_out("magic number", "multiple of 4", "in/c.geom.spv: warning: cannot use")

    def test_paths_that_a_manifest_cannot_hold(self):
        self.put_pair(os.fsdecode(b"caf\xe9"))
        self.put_pair("a\\b")
        self.assert_left_out(r"caf\xe9.vert.spv: warning: cannot use it", "has a backslash")

    def test_damaged_compute_module_spares_its_stem(self):
        self.write("in/sound.comp.spv", module("comp")[:-1])
        self.assert_left_out("in/sound.comp.spv: warning: cannot use it")

    def test_ray_tracing_is_a_note(self):
        self.put_entry_points("sound.spv", main="MissKHR")
        self.assert_left_out('in/sound.spv: note: skipped "main": the miss stage', "spvlto-opt")
        self.assertNotIn("warning", self.messages)
        errors = self.spvlto("in/sound.spv", "-o", "out", status=1).stderr
        self.assertRegex(errors, "sound.spv: error: the miss stage .* spvlto-opt")


class Command(InitTest):
    def setUp(self):
        super().setUp()
        self.put_pair("a")

    def first_path(self, folder, manifest):
        self.assertEqual(self.spvlto("init", folder, "-o", manifest).stdout, "")
        self.spvlto(manifest, "-o", "out")
        draft = json.loads((self.folder / manifest).read_bytes())
        return draft["pipelines"][0]["stages"][0]["module"].removesuffix("a.vert.spv")

    def test_paths_start_at_the_manifest(self):
        (self.folder / "inner/most").mkdir(parents=True)
        for folder, manifest, expected in (
            ("in", "1.json", "in/"),
            ("./in//", "in/2.json", ""),
            ("in", "./inner/most/3.json", "../../in/"),
            (self.folder / "in", self.folder / "inner/4.json", "../in/"),
            (self.folder / "in", "inner/5.json", f"{self.folder}/in/"),
            ("in", self.folder / "inner/6.json", "../in/"),
            ("in", f"../{self.folder.name}/inner/7.json", "../in/"),
        ):
            with self.subTest(manifest):
                self.assertEqual(self.first_path(folder, manifest), expected)

    def test_a_link_does_not_mislead_the_paths(self):
        (self.folder / "far/away").mkdir(parents=True)
        (self.folder / "link").symlink_to("far/away")
        self.assertEqual(self.first_path("in", "link/relative.json"), "../../in/")
        path = self.first_path(self.folder / "in", self.folder / "link/m.json")
        self.assertEqual(path, f"{self.folder}/in/")

    def test_failures_write_nothing(self):
        self.write("old.json", "mine")
        self.write("lone/a.spv", module("vert"))
        self.write("none/readme", "text")
        before = fixtures.contents(self.folder)
        for folder, manifest, message in (
            ("in", "old.json", "old.json: error: it exists already"),
            ("in", "none", "it is a folder"),
            ("in", "gone/m.json", "its folder does not exist"),
            ("gone", "m.json", "gone: error: there is no such folder"),
            ("lone", "m.json", "no modules here pair up"),
            ("none", "-", "no SPIR-V module"),
        ):
            with self.subTest(message):
                result = self.spvlto("init", folder, "-o", manifest, status=1)
                self.assertIn(message, result.stderr)
                self.assertEqual((result.stdout, fixtures.contents(self.folder)), ("", before))

    def test_usage(self):
        for arguments, message in (
            ([], "init needs a folder"),
            ([".", "--", "b"], '"b" is a second folder'),
            (["in", "-o"], '"-o" needs a value'),
            (["in", "-oa", "-ob"], "give -o once"),
            (["--dedupe", "in"], '"--dedupe" is no option of init'),
        ):
            with self.subTest(message):
                self.assertIn(message, self.spvlto("init", *arguments, status=2).stderr)
        self.assertIn("spvlto init DIR", self.spvlto("init", "--help").stdout)

    def test_a_manifest_may_be_named_init(self):
        self.write("init", {"stages": fixtures.STAGES})
        self.spvlto("./init", "-o", "out")
        self.assertEqual(self.written_manifest("init")["name"], "init")
