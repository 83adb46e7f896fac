"""A module's other entry points are no part of a pipeline's counts."""

import json

import harness
from link.support import FRAGMENT_WITHOUT_INPUTS, LinkTest

OWN = """
    layout(binding = 1) uniform Own { vec4 shift; };
    OUT(0) vec4 unread;
    void main() { gl_Position = a; unread = shift; }"""
OTHER = """
    layout(binding = 2) uniform Other { mat4 m; };
    layout(push_constant) uniform Push { vec4 p; };
    OUT(1) vec4 u; OUT(2) vec2 v;
    void main() { gl_Position = m * a; u = sin(p); v = cos(a.xy); }"""


class OwnCounts(LinkTest):
    def report_of(self, module):
        fragment = self.compile("frag", FRAGMENT_WITHOUT_INPUTS)
        stages = [{"module": module, "entry": "main"}, {"module": fragment}]
        result = self.run_manifest(stages, "-q", "--report", "-")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)["pipelines"][0]

    def check(self, target):
        flags = ("--target-env", target)
        own = self.compile("vert", OWN, *flags)
        other = self.compile("vert", OTHER, *flags, "-e", "other", "--sep", "main", name="other")
        both = self.folder / "both.spv"
        harness.tool("spirv-link", *flags, other, own, "-o", both)
        alone, joined = self.report_of(own), self.report_of(both)
        before, after = (joined["stages"][0][key] for key in ("before", "after"))
        self.assertEqual((before["locations"], before["components"]), (1, 4))
        self.assertEqual(before["instructions"], alone["stages"][0]["before"]["instructions"])
        self.assertLess(after["bytes"], before["bytes"])
        self.assertLess(before["bytes"], both.stat().st_size - 400)
        self.assertEqual([each["binding"] for each in joined["unused_bindings"]], [1])
        self.assertEqual(joined["unused_push_constants"], [])

    def test_entry_points_that_list_their_resources(self):
        self.check("vulkan1.2")

    def test_entry_points_that_do_not(self):
        self.check("vulkan1.0")
