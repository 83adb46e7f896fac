"""Batches whose pipelines share modules: --dedupe, --max-variants and alternatives."""

import itertools
import json
import random
import re

import harness
from cli.fixtures import FRAGMENT, STAGES, TestCase, compiled, contents
from measure import measure_module

VARYINGS = 4
WIDE_VERTEX = (
    "layout(location = 0) in vec4 a; layout(constant_id = 0) const float k = 1;\n"
    + "".join(f"layout(location = {i}) out vec4 v{i};\n" for i in range(VARYINGS))
    + "invariant gl_Position; void main() { gl_Position = a; gl_PointSize = 1;"
    + "v0 = a * k; v1 = a * a; v2 = vec4(0.5, a.yzw); v3 = sin(a); }"
)
BLIND = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"


def reader_of(*locations, swizzle="xyzw"):
    inputs = "".join(f"layout(location = {i}) in vec4 v{i};\n" for i in locations)
    total = " + ".join(f"v{i}.{swizzle}" for i in locations)
    return f"{inputs} layout(location = 0) out vec4 color; void main() {{ color = {total}; }}"


class SharingTest(TestCase):
    def module(self, stage, source):
        name = f"{stage}{len(list(self.folder.glob('*.spv')))}.spv"
        return self.write(name, compiled(stage, source)).name

    def batch(self, pipelines, *options):
        """Each pipeline is a list of stages or a manifest's entry, and is named by its index."""
        entries = [each if isinstance(each, dict) else {"stages": each} for each in pipelines]
        self.names = [f"p{i}" for i in range(len(entries))]
        named = [{"name": name, **each} for name, each in zip(self.names, entries, strict=True)]
        return self.optimize({"pipelines": named}, *options)

    def fan(self, readers, *options):
        """One vertex shader, with a fragment shader for each set of locations."""
        vertex = self.module("vert", WIDE_VERTEX)
        fragments = [self.module("frag", reader_of(*each)) for each in readers]
        return self.batch([[vertex, fragment] for fragment in fragments], *options)

    def groups(self, stage):
        """The indices of the pipelines that have each version of a stage."""
        versions = {}
        for i, name in enumerate(self.names):
            if (path := self.out / name / f"{stage}.spv").exists():
                versions.setdefault(path.read_bytes(), []).append(i)
        return sorted(versions.values())

    def locations(self):
        return [measure_module(self.out / name / "vert.spv")["locations"] for name in self.names]

    def assert_same(self):
        for name in self.names:
            harness.validate_pipeline(self.out / name)
        harness.draw(self.folder / "sky.json", self.out)


class SameInputs(SharingTest):
    def test_a_batch_gives_what_each_pipeline_gives_alone(self):
        vertex, copy = (self.module("vert", WIDE_VERTEX) for _ in range(2))
        fragment = self.module("frag", reader_of(0, 2))
        pipelines = [
            {"stages": [vertex, fragment]},
            {"stages": [copy, fragment]},
            {"stages": [vertex, self.module("frag", reader_of(1))]},
            {"stages": [{"module": vertex, "keep": ["v3"]}, fragment]},
            {"stages": [{"module": vertex, "keep": ["v1"]}, fragment]},
            {"stages": [{"module": vertex, "specialize": {"0": 2}}, fragment]},
            {"stages": [{"module": vertex, "specialize": {"0": 3}}, fragment]},
            {"stages": [vertex, fragment], "state": {"color_write_masks": []}},
            {"stages": [vertex, fragment], "state": {"rasterizer_discard": True}},
        ]
        self.batch(pipelines)
        for name, pipeline in zip(self.names, pipelines, strict=True):
            self.spvlto(self.write("one.json", {"name": name, **pipeline}), "-o", "alone")
        self.assertEqual(contents(self.out), contents(self.folder / "alone"))

    def test_each_copy_of_a_bad_module_is_named(self):
        for name in ("a.spv", "b.spv"):
            self.write(name, self.vertex.read_bytes()[:-4])
        pipelines = [{"name": name, "stages": [f"{name}.spv", STAGES[1]]} for name in "ab"]
        errors = self.optimize({"pipelines": pipelines}, status=1).stderr
        self.assertEqual(re.findall(r"^(\w)\.spv: word", errors, re.M), ["a", "b"])


class Dedupe(SharingTest):
    def test_each_distinct_module_is_written_once(self):
        other = self.module("frag", FRAGMENT.replace("xyxy", "yxyx"))
        summary = self.batch([STAGES, [STAGES[0], other], STAGES], "--dedupe").stdout
        modules = contents(self.out / "modules")
        self.assertEqual((len(modules), len(set(modules.values()))), (3, 3))
        self.assertEqual(len(contents(self.out)), 6)
        self.assertRegex(summary, r"distinct modules +3 -> 3")
        self.assertRegex(summary, rf"their bytes +\d+ -> {sum(map(len, modules.values()))}\b")
        harness.draw(self.folder / "sky.json", self.out)

    def test_a_name_follows_from_the_content_alone(self):
        self.batch([STAGES], "--dedupe")
        self.spvlto(*STAGES, "-o", "elsewhere", "--dedupe")
        self.assertEqual(
            contents(self.out / "modules"), contents(self.folder / "elsewhere/modules")
        )
        for stage in self.written_manifest("p0")["stages"]:
            self.assertRegex(stage["module"], r"^\.\./modules/[0-9a-f]{32}\.spv$")

    def test_a_damaged_module_is_written_again(self):
        self.batch([STAGES], "--dedupe")
        before = contents(self.out)
        for path in (self.out / "modules").iterdir():
            path.write_bytes(bytes(path.stat().st_size))
        self.batch([STAGES], "--dedupe")
        self.assertEqual(contents(self.out), before)


class MaxVariants(SharingTest):
    def test_one_version_serves_all_and_loses_what_none_reads(self):
        self.fan([(0,), (1,), (0, 2)], "--max-variants", "1")
        self.assertEqual(self.groups("vert"), [[0, 1, 2]])
        self.assertEqual(self.locations(), [3, 3, 3])
        self.assert_same()

    def test_what_different_partners_read_shares_a_location(self):
        vertex = self.module("vert", WIDE_VERTEX)
        fragments = [self.module("frag", reader_of(i, swizzle="xyxy")) for i in (1, 3)]
        self.batch([[vertex, fragment] for fragment in fragments], "--max-variants", "1")
        self.assertEqual(self.locations(), [1, 1])
        self.assert_same()

    def test_a_value_is_folded_only_where_all_producers_agree(self):
        fragment = self.module("frag", reader_of(2, swizzle="xxxx"))
        for old, new, expected in (("sin", "cos", [0, 0]), ("0.5", "0.25", [1, 1])):
            vertices = [
                self.module("vert", s) for s in (WIDE_VERTEX, WIDE_VERTEX.replace(old, new))
            ]
            # The third pipeline gives the first shader a second partner, which reads nothing.
            pipelines = [[vertex, fragment] for vertex in vertices]
            self.batch(
                [*pipelines, [vertices[0], self.module("frag", BLIND)]], "--max-variants", "1"
            )
            self.assertEqual(self.locations()[:2], expected)
            self.assert_same()

    def test_a_duplicate_is_merged_only_where_all_producers_agree(self):
        fragment = self.module("frag", reader_of(1, 3))
        twins = WIDE_VERTEX.replace("sin(a)", "a * a")
        for other, expected in ((twins.replace("a * a", "cos(a)"), 1), (WIDE_VERTEX, 2)):
            vertices = [self.module("vert", source) for source in (twins, other)]
            self.optimize({"stages": [vertices, fragment]})
            for i in range(2):
                module = self.out / f"sky/vert.{i}.spv"
                self.assertEqual(measure_module(module)["locations"], expected)

    def test_a_shared_varying_that_feeds_a_position_is_invariant_on_every_side(self):
        vertex = self.module("vert", WIDE_VERTEX)
        geometry = """layout(points) in; layout(points, max_vertices = 1) out;
            layout(location = 1) in vec4 v1[]; layout(location = 0) out vec4 v0;
            void main() {{ gl_Position = {}; gl_PointSize = 1; v0 = v1[0]; EmitVertex(); }}"""
        positions = ("gl_in[0].gl_Position + v1[0] / 64", "gl_in[0].gl_Position")
        middles = [self.module("geom", geometry.format(each)) for each in positions]
        fragment = self.module("frag", reader_of(0))
        self.batch([[vertex, middle, fragment] for middle in middles], "--max-variants", "1")
        for path in ("p0/vert.spv", "p0/geom.spv", "p1/geom.spv"):
            self.assertIn(b"shared_invariant_0", (self.out / path).read_bytes())
        self.assert_same()

    def test_a_mesh_and_a_vertex_stage_share_a_fragment_stage(self):
        mesh = """#extension GL_EXT_mesh_shader : require
            layout(triangles, max_vertices = 3, max_primitives = 1) out;
            layout(location = 1) out vec4 v1[]; layout(location = 3) out vec4 v3[];
            void main() {
                SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
                for (int i = 0; i < 3; i++) {
                    vec4 a = vec4(i & 1, i >> 1, 0.5, 1);
                    gl_MeshVerticesEXT[i].gl_Position = a; v1[i] = a / 2; v3[i] = cos(a);
                }
            }"""
        producers = [self.module("mesh", mesh), self.module("vert", WIDE_VERTEX)]
        fragment = self.module("frag", reader_of(1, 3, swizzle="xyxy"))
        self.batch([[producer, fragment] for producer in producers], "--max-variants", "1")
        self.assertEqual(measure_module(self.out / "p0/mesh.spv")["locations"], 1)
        self.assert_same()

    def test_pipelines_that_fail_only_together_say_so(self):
        lacking = WIDE_VERTEX.replace("location = 3", "location = 4")
        vertices = [self.module("vert", source) for source in (WIDE_VERTEX, lacking)]
        fragment = self.module("frag", reader_of(3))
        masked = {"color_write_masks": [""], "alpha_to_coverage": False}
        pipelines = [
            {"name": "lit", "stages": [vertices[0], fragment]},
            {"name": "masked", "stages": [vertices[1], fragment], "state": masked},
        ]
        errors = self.optimize({"pipelines": pipelines}, "--max-variants", "1", status=1).stderr
        self.assertIn("keep their layout, because together they fail", errors)
        self.assertIn('"masked", which was not written', errors)
        harness.validate_pipeline(self.out / "lit")

    def test_a_bad_pipeline_leaves_its_neighbours_as_they_would_be_without_it(self):
        vertex = self.module("vert", WIDE_VERTEX)
        good, bad = [(0,), (1,)], [(VARYINGS,)]
        for folder, readers, status in (("without", good, 0), ("with", good + bad, 1)):
            pipelines = [
                {"name": f"p{i}", "stages": [vertex, self.module("frag", reader_of(*each))]}
                for i, each in enumerate(readers)
            ]
            self.write("sky.json", {"pipelines": pipelines})
            self.spvlto("sky.json", "-o", folder, "--max-variants", "1", status=status)
        self.assertEqual(contents(self.folder / "with"), contents(self.folder / "without"))

    def test_users_with_similar_needs_are_grouped(self):
        self.fan([(0,), (2, 3), (0, 1), (3,)], "--max-variants", "2")
        self.assertEqual(self.groups("vert"), [[0, 2], [1, 3]])
        self.assertEqual(self.locations(), [2, 2, 2, 2])

    def test_a_limit_that_is_met_anyway_changes_nothing(self):
        self.fan([(0,), (1, 2), (3,)], "--max-variants", "3")
        self.spvlto("sky.json", "-o", "free")
        self.assertEqual(contents(self.out), contents(self.folder / "free"))

    def test_different_constants_are_counted_apart(self):
        vertex = self.module("vert", WIDE_VERTEX)
        fragments = [self.module("frag", reader_of(0, i)) for i in (1, 3)]
        pipelines = [
            [{"module": vertex, "specialize": {"0": k}}, fragment]
            for k in (2, 3)
            for fragment in fragments
        ]
        self.batch(pipelines, "--max-variants", "1")
        self.assertEqual(self.groups("vert"), [[0, 1], [2, 3]])

    def test_a_shared_fragment_stage_keeps_what_any_state_needs(self):
        vertices = [self.module("vert", WIDE_VERTEX.replace("0.5", k)) for k in ("0.25", "0.75")]
        fragment = self.module("frag", reader_of(2))
        masked = {"color_write_masks": ["r"], "blend": [False], "alpha_to_coverage": False}
        pipelines = [{"stages": [vertices[0], fragment], "state": masked}, [vertices[1], fragment]]
        self.batch(pipelines, "--max-variants", "1")
        self.assertEqual(self.groups("frag"), [[0, 1]])
        self.assert_same()

    def test_an_output_that_one_user_keeps_stays_for_all(self):
        vertex = self.module("vert", WIDE_VERTEX)
        fragment = self.module("frag", reader_of(0))
        pipelines = [[{"module": vertex, "keep": ["v3"]}, fragment], [vertex, fragment], [vertex]]
        self.batch(pipelines, "--max-variants", "1")
        self.assertEqual(self.groups("vert"), [[0, 1, 2]])
        self.assertEqual(self.locations(), [2, 2, 2])

    def test_random_batches_meet_the_limit_on_any_number_of_threads(self):
        chance = random.Random(6)
        passes_on = "".join(
            f"layout(location = {i}) in vec4 i{i}[]; layout(location = {i}) out vec4 v{i};\n"
            for i in range(VARYINGS)
        )
        geometry = f"""layout(points) in; layout(points, max_vertices = 1) out; {passes_on}
            void main() {{
                gl_Position = gl_in[0].gl_Position; gl_PointSize = 1;
                v0 = i1[0]; v1 = i2[0] * i3[0]; v2 = i0[0]; v3 = vec4(1); EmitVertex();
            }}"""
        vertices = [self.module("vert", WIDE_VERTEX.replace("sin", f)) for f in ("sin", "cos")]
        middles = [[], [self.module("geom", geometry)]]
        readers = [chance.sample(range(VARYINGS), chance.randint(1, 3)) for _ in range(4)]
        fragments = [self.module("frag", reader_of(*each, swizzle="xxzz")) for each in readers]
        every = [[v, *m, f] for v, m, f in itertools.product(vertices, middles, fragments)]
        for limit in (1, 2):
            pipelines = chance.sample(every, 10)
            options = ("--max-variants", limit, "--move-code")
            self.batch(pipelines, *options, "-j", "3")
            versions = {}
            for name, stages in zip(self.names, pipelines, strict=True):
                written = json.loads((self.out / name / "pipeline.json").read_text())["stages"]
                for source, stage in zip(stages, written, strict=True):
                    output = (self.out / name / stage["module"]).read_bytes()
                    versions.setdefault(source, set()).add(output)
            self.assertEqual(max(map(len, versions.values())), limit)
            self.spvlto("sky.json", "-o", f"serial{limit}", *options, "-j", "1")
            self.assertEqual(contents(self.out), contents(self.folder / f"serial{limit}"))
            listed = json.loads((self.folder / "sky.json").read_text())["pipelines"]
            self.write("reversed.json", {"pipelines": listed[::-1]})
            self.spvlto("reversed.json", "-o", f"reversed{limit}", *options)
            self.assertEqual(contents(self.out), contents(self.folder / f"reversed{limit}"))
            self.assert_same()
            self.out.rename(self.folder / f"done{limit}")


class Alternatives(SharingTest):
    """generated/test_families.py draws them."""

    def setUp(self):
        super().setUp()
        self.vertices = [self.module("vert", WIDE_VERTEX.replace("sin", f)) for f in ("sin", "cos")]
        self.fragments = [self.module("frag", reader_of(i, swizzle="yzyz")) for i in (0, 1, 3)]
        self.manifest = {"stages": [self.fragments, self.vertices]}

    def files(self):
        return sorted(path.name for path in (self.out / "sky").iterdir())

    def test_each_has_one_module_and_the_manifest_reads_back(self):
        self.optimize(self.manifest, "--report", "report.json", "--emit", "c")
        expected = [[f"vert.{i}.spv" for i in range(2)], [f"frag.{i}.spv" for i in range(3)]]
        written = self.written_manifest("sky")["stages"]
        self.assertEqual([[stage["module"] for stage in each] for each in written], expected)
        self.assertEqual(self.files(), [*expected[1], "pipeline.h", "pipeline.json", *expected[0]])
        self.assertEqual(measure_module(self.out / "sky/vert.1.spv")["locations"], 2)
        self.assertIn("sky_frag_2[]", (self.out / "sky/pipeline.h").read_text())
        self.spvlto("out/sky/pipeline.json", "-o", "again")

    def test_the_listed_outputs_are_those_that_are_written(self):
        self.manifest["stages"] = [
            [{"module": module, "stage": stage} for module in modules]
            for stage, modules in (("vertex", self.vertices), ("fragment", self.fragments))
        ]
        listed = self.optimize(self.manifest, "--list-outputs").stdout.split()
        self.optimize(self.manifest)
        self.assertEqual(sorted(listed), [f"out/sky/{name}" for name in self.files()])

    def test_stale_modules_are_removed(self):
        self.optimize(self.manifest)
        self.optimize({"stages": [self.vertices[0], self.fragments[:1]]})
        self.assertEqual(self.files(), ["frag.0.spv", "pipeline.json", "vert.spv"])
        self.optimize(self.manifest, "--dedupe")
        self.assertEqual(self.files(), ["pipeline.json"])
        self.assertEqual(len(contents(self.out / "modules")), 5)

    def test_they_share_with_other_pipelines_under_a_limit(self):
        other = [self.vertices[1], self.module("frag", reader_of(2))]
        self.batch([self.manifest, other], "--max-variants", "1")
        versions = {(self.out / path).read_bytes() for path in ("p0/vert.1.spv", "p1/vert.spv")}
        self.assertEqual(len(versions), 1)
        harness.validate_pipeline(self.out / "p1")

    def test_mistakes_are_named_and_nothing_is_written(self):
        lacking = WIDE_VERTEX.replace("location = 3", "location = 4")
        narrow = WIDE_VERTEX.replace("vec4 v3", "vec2 v3").replace("sin(a)", "a.xy")
        lacking, narrow = (self.module("vert", source) for source in (lacking, narrow))
        vertex, fragment = self.vertices[0], self.fragments[0]
        for stages, message in (
            ([[vertex, lacking], self.fragments], f"{lacking} has no output there"),
            ([[vertex, narrow], self.fragments], f"{narrow} writes vec2 there"),
            ([[vertex, fragment]], "the alternative before it is not"),
            ([self.vertices, vertex, fragment], "a second vertex stage"),
            ([vertex, []], "one or more alternatives"),
            ([[[vertex]]], "a module's path"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.optimize({"stages": stages}, status=1).stderr)
                self.assertFalse((self.out / "sky").exists())

    def test_what_needs_one_chain_of_stages_refuses_them(self):
        refused = self.optimize(self.manifest, "--why", "vertex:0", status=1)
        self.assertIn("--why cannot be used on a pipeline with alternatives", refused.stderr)
        self.optimize(self.manifest)
        drawn = harness.run_verifier(self.folder / "sky.json", "--against", self.out)
        self.assertIn("it has alternatives", drawn.stderr)
