"""A module from spvlto-opt works with partners that went through spvlto, or through nothing."""

import json
import shutil

import harness
from opt import support
from positions import position
from translation.test_prepass import ENTANGLED

VERTEX = """
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 v;
layout(location = 1) out vec4 w;
layout(location = 2) out vec4 unread;
void main() { w = vec4(0.25); unread = a * a; %s }
"""
FRAGMENT = """
layout(constant_id = 0) const float gain = 0.5;
layout(location = 0) in vec4 v;
layout(location = 1) in vec4 w;
layout(location = 0) out vec4 color;
vec4 shade(vec4 x) { for (int i = 0; i < 2; i++) x = x * gain + w; return x; }
void main() { color = shade(v); }
"""


class Partners(support.TestCase):
    def build(self, body):
        """Makes the pipeline `sky`, as before/sky and as a copy in after/sky."""
        self.before, self.after = self.folder / "before/sky", self.folder / "after/sky"
        harness.glsl("vert", VERTEX % body, self.before / "vert.spv")
        harness.glsl("frag", FRAGMENT, self.before / "frag.spv")
        self.manifest = self.before / "pipeline.json"
        self.manifest.write_text(json.dumps({"name": "sky", "stages": ["vert.spv", "frag.spv"]}))
        shutil.copytree(self.before, self.after, dirs_exist_ok=True)

    def optimize(self, stage, *flags):
        self.input, self.output = (side / f"{stage}.spv" for side in (self.before, self.after))
        return self.listing("-O", *flags)

    def test_only_the_vertex_stage(self):
        self.build("vec4 p = a; v = p.yzwx; gl_Position = p;")
        self.assertIn("OpStore %unread", self.optimize("vert", "--preserve-interface"))
        harness.draw(self.manifest, self.after.parent)

    def test_only_the_fragment_stage(self):
        self.build("v = a.yzwx; gl_Position = a;")
        self.assertNotIn("OpFunctionCall", self.optimize("frag", "--compact-ids", "--strip-debug"))
        harness.draw(self.manifest, self.after.parent)

    def test_the_position_is_invariant_unless_that_is_declined(self):
        self.build("gl_Position = a;")
        self.assertEqual(self.optimize("vert").count("Invariant"), 1)
        self.assertNotIn("Invariant", self.optimize("vert", "--no-invariant-position"))

    def test_a_depth_pass_matches_the_colour_pass_from_spvlto(self):
        for name, body in ENTANGLED.items():
            with self.subTest(name):
                self.build(body)
                self.optimize("vert")
                harness.tool(harness.SPVLTO, self.manifest, "-o", self.folder / "linked")
                self.assertTrue(all(position(self.after)))
                self.assertEqual(position(self.after), position(self.folder / "linked/sky"))

    def test_what_a_later_stage_turns_into_a_position_is_exact(self):
        shader = """
            layout(location = 0) in vec4 a{each}; layout(location = 0) out vec4 v{each};
            void main() {{ float k = 0.3; v{at} = a{at} * sin(k); {rest} }}"""
        vertex = shader.format(each="", at="", rest="")
        control = shader.format(each="[]", at="[gl_InvocationID]", rest="")
        for stage, source in ("vert", vertex), ("tesc", "layout(vertices = 3) out;" + control):
            with self.subTest(stage):
                self.compile(source, stage)
                self.assertIn(" Sin ", self.listing("-O"))
        self.compile(shader.format(each="", at="", rest="gl_Position = a;"), "vert")
        self.assertNotIn(" Sin ", self.listing("-O"))
