"""What the manifest's `state` rules out goes, and what it leaves open stays."""

from link.support import count
from varyings.support import VaryingTest, pair, vertex

TARGETS = pair(
    "IO(0) vec4 u; IO(1) vec4 v;", "u = a; v = b;", "u; second = v", "OUT(1) vec4 second;"
)
POINTS = pair("IO(0) vec4 v;", "v = b; gl_PointSize = 2 + LIVE(b.x);", "v")
FILLED = {"topology": "triangles", "polygon_mode": "fill"}


class Attachments(VaryingTest):
    def test_masked_or_absent_attachment(self):
        for masks in (["rgba", ""], ["rgba"]):
            with self.subTest(masks):
                self.check_outputs(TARGETS, "0 v4float", state={"color_write_masks": masks})

    def test_masked_channels_go_without_blending(self):
        state = {"color_write_masks": ["rgba", "g"], "blend": [False, False]}
        self.check_outputs(TARGETS, "0 v4float", "1 float", state=state)

    def test_blending_may_read_masked_channels(self):
        for blend in ({"blend": [False, True]}, {"blend": [False]}, {}):
            with self.subTest(blend):
                state = {"color_write_masks": ["rgba", "g"], **blend}
                self.check_outputs(TARGETS, "0 v4float", "1 v4float", state=state)

    def test_alpha_to_coverage_reads_the_first_alpha(self):
        for coverage in ({"alpha_to_coverage": True}, {}):
            with self.subTest(coverage):
                state = {"color_write_masks": ["", "rgba"], **coverage}
                self.check_outputs(TARGETS, "0 float", "1 v4float", state=state)

    def test_first_alpha_goes_without_alpha_to_coverage(self):
        state = {"color_write_masks": ["", "rgba"], "alpha_to_coverage": False}
        self.check_outputs(TARGETS, "1 v4float", state=state)

    def test_discard_and_depth_stay_without_attachments(self):
        stages = pair(
            "IO(0) vec4 v;", "v = b;", "DEAD(v); if (v.x > v.y) discard; gl_FragDepth = fract(v.z)"
        )
        state = {"color_write_masks": [], "alpha_to_coverage": False}
        self.check_outputs(stages, "0 v3float", state=state)


class PointSize(VaryingTest):
    def keeps_point_size(self, stage, state, stages):
        self.build(**stages, state=state)
        self.assert_same()
        return count("Cosh", self.text(stage)) == 1

    def test_goes_only_when_topology_and_polygon_mode_both_rule_out_points(self):
        stages = {stage: self.compile(stage, source) for stage, source in POINTS.items()}
        for state, stays in (
            (FILLED, False),
            ({"topology": "lines", "polygon_mode": "line"}, False),
            (FILLED | {"topology": "points"}, True),
            (FILLED | {"polygon_mode": "point"}, True),
            ({"topology": "triangles"}, True),
            ({"polygon_mode": "fill"}, True),
        ):
            with self.subTest(state):
                self.assertEqual(self.keeps_point_size("vert", state, stages), stays)

    def test_tessellation_point_mode_decides(self):
        for mode, stays in (("", False), ("layout(point_mode) in;", True)):
            stages = {
                "vert": vertex("", ""),
                "tesc": "void main() { gl_TessLevelOuter[ID] = 2; gl_TessLevelInner[0] = 2; }",
                "tese": f"""{mode} void main() {{
                    gl_Position = vec4(gl_TessCoord, 1); gl_PointSize = 2 + LIVE(gl_TessCoord.x);
                }}""",
                "frag": "void main() { color = gl_FragCoord; }",
            }
            with self.subTest(mode):
                state = FILLED | {"topology": "patches"}
                self.assertEqual(self.keeps_point_size("tese", state, stages), stays)


class RasterizerDiscard(VaryingTest):
    def test_only_captured_outputs_and_side_effects_stay(self):
        stages = pair(
            "IO(0) vec4 v;", "v = DEAD(b); captured = LIVE(b); sink = LIVE(0.5 + k);", "v"
        )
        stages["vert"] = """layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out vec4 captured;
            layout(binding = 0) buffer Sink { float k, sink; };""" + stages["vert"]
        self.check_outputs(stages, "1 v4float", state={"rasterizer_discard": True})
        self.assert_code("vert", counts={"Cosh": 2})

    def test_off_frees_nothing(self):
        self.check_outputs(TARGETS, "0 v4float", "1 v4float", state={"rasterizer_discard": False})
