"""The warning about a shader that becomes several binaries without an Invariant position."""

import harness
from cli import fixtures
from cli.fixtures import VERTEX


def colour(name, vertex="sky.vert.spv"):
    return {"name": name, "stages": [vertex, "sky.frag.spv"]}


def depth(name, vertex="sky.vert.spv"):
    return {"name": name, "stages": [vertex]}


class Invariance(fixtures.TestCase):
    def messages(self, *pipelines, threads=2, status=0):
        result = self.optimize({"pipelines": pipelines}, "-q", "-j", threads, status=status)
        return result.stderr.splitlines()

    def another_vertex(self, number):
        source = VERTEX.replace("position.xy", f"position.xy * {number + 2}")
        return self.write(f"{number}.spv", fixtures.compiled("vert", source)).name

    def test_names_the_shader_and_two_pipelines_that_differ(self):
        (line,) = self.messages(colour("a"), colour("b"), depth("c"), depth("d"))
        self.assertRegex(line, r'^sky\.vert\.spv: warning: .* "a" and "c", so a depth prepass')
        self.assertIn("declare Position invariant", line)

    def test_an_invariant_position_is_silent(self):
        harness.glsl("vert", "invariant gl_Position;" + VERTEX, self.vertex)
        self.assertEqual(self.messages(colour("a"), depth("b")), [])

    def test_one_binary_for_each_shader_is_silent(self):
        other = self.another_vertex(0)
        self.assertEqual(self.messages(colour("a"), colour("b"), depth("c", other)), [])

    def test_a_shader_is_known_by_its_content(self):
        self.write("copy.spv", self.vertex.read_bytes())
        (line,) = self.messages(depth("a", "copy.spv"), colour("b"))
        self.assertRegex(line, r'^copy\.spv: warning: .* "a" and "b"')

    def test_each_entry_point_is_a_shader(self):
        text = harness.disassemble(self.vertex)
        (entry,) = (line for line in text.splitlines() if "OpEntryPoint" in line)
        second = entry.replace('"main"', '"other"')
        harness.assemble(text.replace(entry, f"{entry}\n{second}"), self.vertex)
        main, other = ({"module": "sky.vert.spv", "entry": name} for name in ("main", "other"))
        self.assertEqual(self.messages(colour("a", main), depth("b", other)), [])
        self.assertEqual(len(self.messages(colour("a", other), depth("b", other))), 1)

    def test_a_pipeline_that_was_not_written_does_not_count(self):
        self.write("out/b", "in the way")
        self.assertNotIn("warning", "".join(self.messages(colour("a"), depth("b"), status=1)))

    def test_one_warning_counts_the_others_on_any_number_of_threads(self):
        modules = [self.another_vertex(number) for number in range(3)]
        for turn in range(3):
            order = modules[turn:] + modules[:turn]
            colours = [colour(f"colour-{module}", module) for module in order]
            depths = [depth(f"depth-{module}", module) for module in reversed(order)]
            first = order[0]
            with self.subTest(first):
                warning, note = self.messages(*colours, *depths, threads=1 + 2 * turn)
                self.assertRegex(warning, f'^{first}: .* "colour-{first}" and "depth-{first}"')
                self.assertEqual(note, f"{first}: note: the same holds for 2 other shaders")
