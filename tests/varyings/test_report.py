"""The JSON report accounts for every component of a varying that was replaced."""

import re

from varyings.support import VaryingTest, pair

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
