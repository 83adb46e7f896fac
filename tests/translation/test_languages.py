"""What SPIRV-Cross translates before optimization, it translates afterwards."""

from translation.support import SetTestCase

VERTEX = "layout(location = 0{}) out {} v; void main() {{ v = {}; gl_Position = vec4(1); }}"
FRAGMENT = """
    layout(location = 0) in float v; layout(location = 0) out vec4 color;
    void main() { color = vec4(v); }
"""


class Languages(SetTestCase):
    def check(self, status):
        return self.run_script("translate.py", "--only", "languages", status=status)

    def test_the_examples_translate_and_link(self):
        self.add_examples()
        self.optimize()
        output = self.check(status=0)
        for check in ("to MSL", "to HLSL", "to ESSL 3.2", "as ESSL 3.2"):
            self.assertRegex(output, rf"(?m)^[1-9]\d* \w+ {check},")

    def check_replacement(self, vertex):
        self.add_sky(self.original, vert=VERTEX.format("", "float", "1"), frag=FRAGMENT)
        self.add_sky(self.optimized, vert=vertex, frag=FRAGMENT)
        return self.check(status=1)

    def test_a_component_decoration_is_caught(self):
        output = self.check_replacement(VERTEX.format(", component = 1", "float", "1"))
        self.assertIn("sky/vert.spv does not translate to ESSL 3.2", output)

    def test_varyings_of_two_types_are_caught(self):
        output = self.check_replacement(VERTEX.format("", "vec2", "vec2(1)"))
        self.assertIn("sky does not link as ESSL 3.0", output)
