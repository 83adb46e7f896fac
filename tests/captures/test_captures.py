"""spvlto init on Fossilize captures: what it lists, what it leaves out, and what it refuses."""

import itertools
import json
import math
import os
import shutil
import struct

import harness
from captures import fossilize as foz
from captures.fossilize import blend_state, graphics, handle, rendering, stage
from cli import fixtures
from cli.fixtures import compiled, contents

PAIR = [stage("vert", 1), stage("frag", 2)]
STATE = {
    "topology": "triangles",
    "polygon_mode": "fill",
    "color_write_masks": ["rgba"],
    "blend": [False],
    "alpha_to_coverage": False,
    "rasterizer_discard": False,
}
FOGGY = """layout(constant_id = 0) const bool lit = false;
layout(constant_id = 1) const float scale = 1;
layout(location = 3) in float fog; layout(location = 0) out vec4 color;
void main() { color = vec4(lit ? fog * scale : fog); }"""
TYPES = ("bool", "int", "uint", "float", "double", "float16_t", "int8_t", "uint64_t", "float")
EVERY_TYPE = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + "".join(
    f"layout(constant_id = {i}) const {name} c{i} = {name}(0);\n" for i, name in enumerate(TYPES)
)


class CaptureTest(fixtures.TestCase):
    """Modules 1 and 2 are a vertex and a fragment shader."""

    def setUp(self):
        super().setUp()
        self.game = self.folder / "game"
        self.code = [self.vertex.read_bytes(), self.fragment.read_bytes()]
        self.modules = foz.module(1, self.code[0]) + foz.module(2, self.code[1])

    def init(self, *arguments, status=0):
        shutil.rmtree(self.game, ignore_errors=True)
        self.messages = self.spvlto("init", *arguments, "-o", "game/p.json", status=status).stderr
        if status == 0:
            return json.loads((self.game / "p.json").read_text())["pipelines"]
        self.assertFalse(self.game.exists())
        return []

    def listed(self, *entries, options=()):
        self.write("a.foz", foz.archive(self.modules, *entries))
        return self.init("a.foz", *options)

    def code_of(self, pipeline):
        return [(self.game / each["module"]).read_bytes() for each in pipeline["stages"]]

    def optimize_and_draw(self, *options):
        self.spvlto("game/p.json", "-o", "out", *options)
        result = harness.run_verifier(self.game / "p.json", "--against", self.out)
        return [verdict.word for verdict in harness.verdicts(result.stdout).values()]


class Listing(CaptureTest):
    def test_a_recorded_capture_is_optimized_and_draws_the_same(self):
        self.assertEqual(len(self.init(foz.RECORDED)), 8)
        self.assertEqual(self.messages, "")
        self.assertEqual(self.optimize_and_draw(), ["same"] * 8)
        before = set(contents(self.game / "captured").values())
        self.assertEqual(len(before), 17)
        self.assertFalse(before & set(contents(self.out).values()))

    def test_modules_entry_points_and_state(self):
        shader = compiled("comp", "void main() {}")
        kernel = foz.compute(5, stage("comp", 4, name='a "name"'))
        first, second = self.listed(graphics(3, PAIR[::-1]), foz.module(4, shader), kernel)
        self.assertEqual((self.code_of(first), self.code_of(second)), ([shader], self.code))
        self.assertEqual(first["stages"][0]["entry"], 'a "name"')
        self.assertNotIn("state", first)
        self.assertEqual(second["state"], STATE)

    def test_a_pipeline_is_listed_once_under_one_name(self):
        expected = self.listed(graphics(3, PAIR), graphics(4, PAIR, flags=1))
        self.assertEqual(len(expected), 1)
        older = [foz.base64_module(7, self.code[0]), foz.base64_module(8, self.code[1])]
        self.write("b.foz", foz.archive(graphics(9, [stage("vert", 7), stage("frag", 8)])))
        self.write("c.foz", foz.archive(*older, version=5))
        self.assertEqual(self.init("b.foz", "c.foz"), expected)
        self.assertEqual(self.init("c.foz", "a.foz", "b.foz", "a.foz"), expected)

    def test_what_is_left_out(self):
        for cause, *entries in (
            ("ray tracing", foz.entry(foz.RAY_TRACING, 9, {})),
            ("by identifier or inline", graphics(9, [PAIR[0], stage("frag", 0)])),
            ("a module is missing", graphics(9, [PAIR[0], stage("frag", 8)])),
            ("not SPIR-V", foz.module(8, b"text"), foz.compute(9, stage("comp", 8))),
            ("does not know", graphics(9, [*PAIR, PAIR[0] | {"stage": 0x80000}])),
            ("a library is missing", foz.linked(9, 8)),
            ("no whole pipeline", foz.library(8, 3, PAIR[:1]), foz.linked(9, 8)),
            ("no whole pipeline", foz.library(8, 15, PAIR, [8]), foz.linked(9, 8)),
        ):
            with self.subTest(cause):
                self.assertEqual(len(self.listed(graphics(3, PAIR), *entries)), 1)
                self.assertRegex(self.messages, f"left out 1 pipeline, {handle(9)}: .*{cause}")

    def test_a_library_stays_one_binary(self):
        ignored = {"topology": 0}
        pipelines = self.listed(
            foz.module(3, compiled("frag", FOGGY)),
            foz.library(4, 1),
            foz.library(5, 2, PAIR, [4], inputAssemblyState=ignored),
            foz.library(6, 4, PAIR[1:]),
            foz.library(7, 4, [stage("frag", 3)]),
            foz.library(8, 8, colorBlendState=blend_state(3)),
            foz.library(9, 8),
            foz.linked(10, 5, 6, 8),
            foz.linked(11, 5, 6, 9),
            foz.linked(12, 9, 7, 5),
        )
        self.assertIn("--max-variants 1", self.messages)
        masked = STATE | {"color_write_masks": ["rg"]}
        self.assertCountEqual([each["state"] for each in pipelines], [masked, STATE, STATE])
        self.assertEqual(self.optimize_and_draw("--max-variants", "1"), ["same"] * 3)
        modules = {path.read_bytes() for path in self.out.glob("*/*.spv")}
        self.assertEqual(len(modules), 3)

    def test_specialization(self):
        values = (2, -5, 2**32 - 1, 0.1, -1e300, 2**-24, -128, 2**63, math.nan, 1)
        raw = dict(enumerate(map(struct.pack, [f"<{code}" for code in "IiIfdebQfI"], values)))
        uses = " + ".join(f"double(c{i})" for i in range(len(TYPES)))
        block = "layout(binding = 0) buffer B { double sum; };"
        source = f"{EVERY_TYPE}{block} void main() {{ sum = {uses}; }}"
        entries = (
            foz.module(3, compiled("comp", source)),
            foz.compute(4, stage("comp", 3, raw)),
            foz.compute(5, stage("comp", 3, {1: b"\1"})),
        )
        (pipeline,) = self.listed(*entries)
        self.assertNotIn("specialize", pipeline["stages"][0])

        pipelines = self.listed(*entries, options=["--specialize"])
        baked = (True, -5, 2**32 - 1, struct.unpack("<f", raw[3])[0], -1e300, 2**-24, -128)
        self.assertCountEqual(
            [each["stages"][0].get("specialize") for each in pipelines],
            [None, {str(i): value for i, value in enumerate(baked)}],
        )
        self.assertRegex(self.messages, "stay open.*: 3\n")
        self.spvlto("game/p.json", "-o", "out")


class State(CaptureTest):
    def check(self, unknown="", changed=None, stages=PAIR, **members):
        with self.subTest(**members):
            passes = foz.render_pass(4, [], [foz.UNUSED, 0])
            (pipeline,) = self.listed(graphics(3, stages, **members), passes)
            known = {key: value for key, value in STATE.items() if key not in unknown.split()}
            self.assertEqual(pipeline["state"], known | (changed or {}))

    def test_dynamic_state_is_unknown(self):
        for state, key in (
            (0, ""),
            (1000267002, "topology"),
            (1000377001, "rasterizer_discard"),
            (1000455004, "polygon_mode"),
            (1000455007, "alpha_to_coverage"),
            (1000455009, "blend"),
            (1000455010, "blend"),
            (1000455012, "color_write_masks"),
        ):
            self.check(key, dynamic=[state])

    def test_topology_and_polygon_mode(self):
        classes = {"points": [0], "lines": [1, 2, 6, 7], "triangles": [3, 8, 9], "patches": [10]}
        for word, numbers in classes.items():
            for number in numbers:
                self.check("", {"topology": word}, inputAssemblyState={"topology": number})
        raster = {"rasterizerDiscardEnable": 0}
        self.check("", {"polygon_mode": "point"}, rasterizationState=raster | {"polygonMode": 2})
        self.check("polygon_mode", rasterizationState=raster | {"polygonMode": 1000153000})

    def test_ignored_and_absent_state(self):
        self.check("topology", stages=[stage("mesh", 1), PAIR[1]])
        self.check("alpha_to_coverage", multisampleState=None)
        self.check("color_write_masks blend", colorBlendState=None)
        discards = {"polygonMode": 0, "rasterizerDiscardEnable": 1}
        output = "color_write_masks blend alpha_to_coverage"
        self.check(output, {"rasterizer_discard": True}, rasterizationState=discards)
        self.check("rasterizer_discard", rasterizationState=discards, dynamic=[1000377001])

    def test_attachments(self):
        second = {"color_write_masks": ["", "ra"], "blend": [False, False]}
        two = blend_state(15, 9)
        self.check("", second, colorBlendState=two, pNext=[rendering(0, 37)])
        self.check("", second, colorBlendState=two, renderPass=handle(4), subpass=1)
        self.check("blend", {"color_write_masks": []}, renderPass=handle(4))
        self.check("blend", {"color_write_masks": []}, pNext=None)
        self.check("color_write_masks blend", renderPass=handle(5))
        remap = {"sType": 1000232001, "colorAttachmentLocations": [1]}
        self.check("color_write_masks blend", pNext=[rendering(37), remap])
        self.check("blend", colorBlendState=blend_state(15, logicOpEnable=1))
        off = blend_state(15, pNext=[{"sType": 1000381001, "colorWriteEnables": [0]}])
        self.check("", {"color_write_masks": [""]}, colorBlendState=off)
        self.check(colorBlendState=off, dynamic=[1000381000])


class Damage(CaptureTest):
    def test_a_last_entry_that_is_cut_short(self):
        expected = self.listed(graphics(3, PAIR))
        whole = (self.folder / "a.foz").read_bytes()
        last = graphics(4, PAIR[:1])
        for length in (1, 55, 56, len(last) - 1):
            self.write("a.foz", whole + last[:length])
            self.write("empty.foz", b"")
            self.assertEqual(self.init("a.foz", "empty.foz"), expected)
            self.assertIn(f"a.foz: warning: the last entry, at byte {len(whole)}", self.messages)

    def test_damaged_entries(self):
        sound = foz.module(5, b"1234")
        overrun = sound[:40] + struct.pack("<4I", 1 << 20, 1, 0, 1 << 20) + sound[56:]
        beyond = stage("comp", 1, {0: b"1234"})
        beyond["specializationInfo"]["mapEntries"][0]["offset"] = 1
        for cause, entry in (
            ("checksum is wrong", foz.raw_entry(1, 5, b"{}", checksum=1)),
            ("not hexadecimal", b"?" * 56),
            ("two sizes differ", foz.raw_entry(4, 5, b"{}", size=3)),
            ("does not inflate", foz.raw_entry(4, 5, b"{}", deflate=True, size=3)),
            ("does not inflate", foz.raw_entry(4, 5, b"{}", deflate=True, size=1)),
            ("limit of 64 MiB", foz.raw_entry(4, 5, b"{}", deflate=True, size=(64 << 20) + 1)),
            ("overruns the file", overrun),
            (":1:.*error", foz.raw_entry(6, 5, b'{"version": }')),
            ('"version"', foz.entry(foz.MODULE, 5, {}, version=7)),
            ("varint", foz.varint_module(5, b"\x80", 4)),
            ("varint", foz.varint_module(5, b"\1\1", 4)),
            ("varint", foz.varint_module(5, b"\xff\xff\xff\xff\x7f", 4)),
            ("codeSize", foz.varint_module(5, b"\1", 1 << 40)),
            ('"code"', foz.entry(foz.MODULE, 5, {"codeSize": 4, "code": "AA=="})),
            ("mapEntries", foz.compute(5, beyond)),
            ("topology", graphics(5, PAIR, inputAssemblyState={"topology": "3"})),
        ):
            with self.subTest(cause):
                self.write("a.foz", foz.archive(entry, self.modules, graphics(3, PAIR)))
                self.init("a.foz", status=1)
                self.assertRegex(self.messages, f"^a.foz: .*entry at byte 16.*{cause}")

    def test_files_that_give_no_manifest(self):
        for cause, content in (
            ("no Fossilize capture", self.code[0]),
            ("has version 4", foz.archive(version=4)),
            ("has version 7", foz.archive(version=7)),
            ("no whole graphics or compute pipeline", foz.archive(self.modules)),
        ):
            self.write("a.foz", content)
            self.init("a.foz", status=1)
            self.assertIn(cause, self.messages)
        os.truncate(self.folder / "a.foz", (2 << 30) + 1)
        self.init("a.foz", status=1)
        self.assertIn("limit of 2 GiB", self.messages)

    def test_bad_usage(self):
        self.assertIn("needs -o FILE", self.spvlto("init", foz.RECORDED, status=2).stderr)
        self.assertIn("needs a capture", self.spvlto("init", ".", "--specialize", status=2).stderr)

    def test_no_other_file_is_replaced(self):
        (pipeline,) = self.listed(graphics(3, PAIR))
        again = ("init", "a.foz", "-o", "game/p.json")
        self.assertIn("exists already", self.spvlto(*again, status=1).stderr)
        self.spvlto("init", "a.foz", "-o", "game/second.json")

        shutil.rmtree(self.game)
        taken = pipeline["stages"][1]["module"]
        (self.game / "captured").mkdir(parents=True)
        (self.game / taken).write_bytes(b"mine")
        self.assertIn("is in the way", self.spvlto(*again, status=1).stderr)
        self.assertEqual(contents(self.game), {taken: b"mine"})

    def test_each_allocation_fails_in_turn(self):
        self.write("a.foz", foz.every_kind(self.code[0], compiled("frag", FOGGY)))
        self.init("a.foz", "--specialize")
        expected = contents(self.game)
        failing = harness.SPVLTO.with_name("spvlto-failing")
        command = (failing, "init", "a.foz", "--specialize", "-o", "game/p.json")
        for number in itertools.count():
            shutil.rmtree(self.game, ignore_errors=True)
            env = os.environ | {"FAIL_AT": str(number)}
            result = harness.execute(*command, cwd=self.folder, env=env)
            if result.returncode != 0:
                self.assertEqual(result.returncode, 1, (number, result.stderr))
                self.assertRegex(result.stderr, "error: .*out of memory")
            self.assertEqual(contents(self.game), {} if result.returncode else expected, number)
            if "an allocation fails" not in result.stderr:
                break
        self.assertGreater(number, 100)
