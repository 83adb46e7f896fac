"""The report and the summary account for every component, and for what was left alone."""

import json
import re

from varyings.support import HALF, VaryingTest, pair, vertex

MIXED = pair(
    "IO(1) vec4 u; IO(3) vec3 v; IO(4) float gone;",
    "u = vec4(b.x, 0.5, b.y, b.z); v = vec3(b.w, b.w, a.x); gone = a.y;",
    "vec4(u.xyz, 1) + v.xyzz",
)


class Report(VaryingTest):
    def test_reasons_and_components(self):
        self.check_outputs(MIXED, "0 v4float")
        self.assertEqual(
            self.eliminated(),
            [
                ("gone", 4, [0], "unread"),
                ("u", 1, [1], "constant"),
                ("u", 1, [3], "unread"),
                ("v", 3, [1], "duplicate"),
            ],
        )

    def test_every_survivor_is_placed(self):
        self.build(**MIXED)
        placed = self.reported("placed")
        self.assertCountEqual(
            [(each["name"], each["location"], each["component"]) for each in placed],
            [("u", 1, 0), ("u", 1, 2), ("v", 3, 0), ("v", 3, 2)],
        )
        self.assertCountEqual(
            [(each["new_location"], each["new_component"]) for each in placed],
            [(0, component) for component in range(4)],
        )

    def test_places_are_where_the_values_go(self):
        varyings = "IO(2) float x; IO(4) float y; IO(6) vec2 z;"
        self.build(**pair(varyings, "x = b.x; y = b.y; z = b.zw;", "vec4(x, y, z)"))
        lanes = {
            each["new_component"]: "xyz".index(each["name"]) + each["component"]
            for each in self.reported("placed")
        }
        shuffle = re.search(r"OpVectorShuffle %v4float \S+ \S+ (.*)", self.text("vert"))
        stored = [int(word) for word in shuffle[1].split()] if shuffle else [0, 1, 2, 3]
        self.assertEqual(lanes, dict(enumerate(stored)))

    def test_outputs_of_a_discarding_pipeline_are_unread(self):
        stages = pair("IO(0) vec2 v;", "v = b.xy;", "vec4(0); sink = v.xy", "")
        stages["frag"] = "layout(binding = 0) buffer Sink { vec2 sink; };" + stages["frag"]
        self.build(**stages, state={"rasterizer_discard": True})
        self.assertEqual(self.eliminated(), [("v", 0, [0, 1], "unread")])


class Fates(VaryingTest):
    def summary_of(self, *options, **pipeline):
        result = self.link(*options, **pipeline)
        self.assertEqual(result.returncode, 0, result.stderr)
        return re.sub(" +", " ", result.stdout)

    def fates(self):
        return {(each["name"], each["component"]): each for each in self.reported("outputs")}

    def test_each_component_has_its_fate(self):
        summary = self.summary_of(**MIXED)
        self.assertIn(" 1 u trimmed to xz, packed into 0.xy; w unread; y constant 0.5\n", summary)
        self.assertIn(
            " 3 v trimmed to xz, packed into 0.zw; y duplicate of v.x (location 3)\n", summary
        )
        self.assertIn(" 4 gone unread\n", summary)
        fates = self.fates()
        self.assertEqual(
            [each["fate"] for each in fates.values()],
            ["kept", "constant", "kept", "unread", "kept", "duplicate", "kept", "unread"],
        )
        self.assertEqual(fates["u", 1]["value"], 0.5)
        self.assertEqual(fates["v", 1]["of"], {"name": "v", "location": 3, "component": 0})
        live = [{"location": 1, "components": [0, 2]}, {"location": 3, "components": [0, 2]}]
        self.assertEqual(self.reported("live"), {"locations": live, "builtins": ["Position"]})

    def test_constants_of_each_type_read_as_in_the_source(self):
        varyings = f"\n{HALF} IO(0) flat vec2 f; IO(1) flat int i; IO(2) flat uint u;"
        varyings += "IO(3) flat double d; IO(4) flat float16_t h;"
        body = (
            "f = vec2(0.1, uintBitsToFloat(0xff800000u)); i = -7; u = ~0u; d = 0.1lf; h = -1.5hf;"
        )
        self.summary_of(**pair(varyings, body, "vec4(f, i + u, d + h * h) * gl_FragCoord"))
        values = [each["value"] for each in self.reported("outputs")]
        self.assertEqual(values, [0.1, "-inf", -7, 2**32 - 1, 0.1, -1.5])

    def test_moved_code_shows_on_both_varyings(self):
        stages = pair("IO(0) vec4 u; IO(1) vec4 v;", "u = a; v = b;", "u + v")
        summary = self.summary_of("--move-code", **stages)
        self.assertIn(" 0 u kept, now carries moved code's result\n 1 v moved\n", summary)

    def test_a_dead_component_that_stays_declared_is_not_eliminated(self):
        summary = self.summary_of("--no-pack", **pair("IO(0) vec2 v;", "v = b.xy;", "v.yyyy"))
        self.assertIn(" 0 v kept for y; x unread\n", summary)
        self.assertEqual(self.eliminated(), [])

    def test_what_is_left_alone_has_its_reason(self):
        index = "int(gl_FragCoord.x) % 2"
        captured = "layout(location = 0, xfb_offset = 0) out vec4 v;"
        for reason, stages, extra in (
            ("dynamic_index", pair("IO(0) vec4 v[2];", "v[0] = a; v[1] = b;", f"v[{index}]"), None),
            ("pointer", pair("IO(0) vec4 v;", "v = b;", "interpolateAtCentroid(v)"), None),
            ("sample", pair("IO(0) sample vec4 v;", "v = b;", "v"), None),
            ("64_bit", pair("IO(0) flat dvec2 v;", "v = b.xy;", "vec4(v.x)"), None),
            ("keep", pair("IO(0) vec4 v;", "v = b;", "v"), {"vert": {"keep": ["v"]}}),
            (
                "transform_feedback",
                pair("", "", "vec4(1)") | {"vert": vertex(captured, "v = b;")},
                None,
            ),
        ):
            with self.subTest(reason):
                summary = self.summary_of(**stages, extra=extra)
                (thing,) = self.reported("left_alone")
                self.assertEqual((thing["name"], thing["reason"]), ("v", reason))
                self.assertIn(f" 0 v left alone: {thing['explanation']}\n", summary)

    def test_point_size_is_in_doubt_until_the_state_is_known(self):
        stages = pair("", "gl_PointSize = b.x;", "vec4(1)")
        for state, reasons in (
            ({}, ["points"]),
            ({"topology": "points"}, []),
            ({"topology": "triangles", "polygon_mode": "fill"}, []),
        ):
            self.summary_of(**stages, state=state)
            self.assertEqual([each["reason"] for each in self.reported("left_alone")], reasons)

    def test_a_binding_is_unused_only_if_no_stage_uses_it(self):
        blocks = """layout(set = 1, binding = 2) uniform Both { vec4 p; };
            layout(set = 1, binding = 3) uniform Gone { vec4 q; };"""
        stages = pair(f"{blocks} IO(0) vec4 v;", "v = b * p * q;", "p")
        binding, attribute = {"name": "Gone", "set": 1, "binding": 3}, {"name": "b", "location": 1}
        for options, keeps_binding, keeps_attribute in (
            ((), True, True),
            (("--drop-unused",), False, False),
            (("--drop-unused", "--preserve-bindings"), True, False),
        ):
            self.summary_of(*options, **stages)
            (pipeline,) = json.loads((self.folder / "report.json").read_text())["pipelines"]
            self.assertEqual(pipeline["unused_bindings"], [binding | {"kept": keeps_binding}])
            self.assertEqual(pipeline["unused_attributes"], [attribute | {"kept": keeps_attribute}])
