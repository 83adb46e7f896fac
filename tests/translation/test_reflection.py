"""With default options, SPIRV-Cross reflects the same resources before and after."""

import re

from translation.support import SetTestCase

VERTEX = """
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec2 uv;
    layout(location = 0) out float fog;
    void main() { gl_Position = position; fog = 1; }
"""
FRAGMENT = """
    layout(constant_id = 3) const int count = 2;
    layout(constant_id = 4) const int other = 2;
    struct Lamp { vec4 tint; float range; };
    layout(binding = 0) uniform Lamps { Lamp lamps[4]; };
    layout(binding = 1) readonly buffer Weights { float weights[]; };
    layout(binding = 2) uniform sampler2D maps[count];
    layout(binding = 3, rgba8) writeonly uniform image2D canvas;
    layout(push_constant) uniform Push { layout(offset = 16) float time; };
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 glow;
    void main() { color = vec4(other); }
"""
# What a replacement does to the sources, and the group in which reflection must miss something.
HARMS = {
    "lost_attribute": ("layout(location = 1) in vec2 uv;", "", "inputs"),
    "retyped_attribute": ("vec2 uv", "vec3 uv", "inputs"),
    "lost_colour_output": ("layout(location = 1) out vec4 glow;", "", "outputs"),
    "renamed_block": ("Lamps", "Lights", "ubos"),
    "retyped_inner_member": ("float range", "int range", "ubos"),
    "shorter_array": ("lamps[4]", "lamps[3]", "ubos"),
    "lost_readonly": ("readonly", "", "ssbos"),
    "lost_writeonly": ("writeonly", "", "images"),
    "other_binding": ("binding = 2", "binding = 5", "textures"),
    "other_sizing_constant": ("maps[count]", "maps[other]", "textures"),
    "other_offset": ("offset = 16", "offset = 0", "push_constants"),
    "other_default": ("other = 2", "other = 5", "specialization_constants"),
    "frozen_constant": ("layout(constant_id = 4)", "", "specialization_constants"),
}


class Survival(SetTestCase):
    def check(self, too_new=0):
        """`too_new` is how many originals may use what SPIRV-Cross cannot read."""
        self.optimize()
        count = len(list(self.original.iterdir()))
        found = re.search(r"(?m)^(\d+) reflect the same.* 0 changed", self.run_script("reflect.py"))
        self.assertGreaterEqual(int(found[1]), count - too_new)

    def test_cases(self):
        self.add_cases()
        self.check(too_new=3)  # OpAbortKHR, descriptor heaps and replicated composites

    def test_examples(self):
        self.add_examples()
        self.check()

    def test_generated(self):
        self.add_generated()
        self.check()

    def test_unused_declarations_of_every_kind(self):
        self.add_sky(self.original, vert=VERTEX, frag=FRAGMENT)
        self.check()

    def check_one_module(self, target):
        self.add_sky(self.original, "--target-env", target, vert=VERTEX, frag=FRAGMENT)
        self.join_sky(self.original, target)
        self.check()

    def test_two_entry_points_that_list_their_resources(self):
        self.check_one_module("vulkan1.2")

    def test_two_entry_points_that_do_not_list_their_resources(self):
        self.check_one_module("vulkan1.0")


class Verdicts(SetTestCase):
    def setUp(self):
        super().setUp()
        self.add_sky(self.original, vert=VERTEX, frag=FRAGMENT)

    def replace(self, *edits):
        sources = {"vert": VERTEX, "frag": FRAGMENT}
        for old, new in edits:
            sources = {stage: source.replace(old, new) for stage, source in sources.items()}
        self.add_sky(self.optimized, **sources)

    def check_harm(self, old, new, group):
        self.replace((old, new))
        output = self.run_script("reflect.py", status=1)
        self.assertRegex(output, rf"sky/\w+\.spv loses {group} ")
        self.assertIn("0 reflect the same, 0 never reflected, 1 changed", output)

    def test_ids_and_varyings_may_change(self):
        self.replace(("out float fog", "out int fog"), ("vec4(other)", "vec4(sin(float(other)))"))
        self.assertIn("1 reflect the same", self.run_script("reflect.py"))

    def test_a_baked_constant_must_go_and_give_its_value_to_arrays(self):
        baked = {"module": "frag.spv", "specialize": {"count": 7}}
        self.describe_sky(self.original, ["vert.spv", baked])
        open_count = "layout(constant_id = 3) const int count = 2"
        self.replace((open_count, "const int count = 7"))
        self.assertIn("1 reflect the same", self.run_script("reflect.py"))
        self.replace((open_count, "const int count = 2"))
        self.assertIn("loses textures", self.run_script("reflect.py", status=1))
        self.replace()
        self.assertIn("gains specialization_constants", self.run_script("reflect.py", status=1))

    def test_each_entry_point_is_reflected_by_itself(self):
        self.replace(("color", "tint"))
        for side in (self.original, self.optimized):
            self.join_sky(side)
        output = self.run_script("reflect.py", status=1)
        self.assertRegex(output, r"sky/frag.spv loses outputs .*color")
        self.assertNotIn("vert.spv", output)


def add_test(name, harm):
    setattr(Verdicts, f"test_{name}_is_caught", lambda self: self.check_harm(*harm))


for each in HARMS.items():
    add_test(*each)
