"""Faults on paths that small random inputs never take."""

from verify.support import VERTEX, VerifyTest

BLOCK = "layout(binding = 7) uniform Tested { int mode; uint flags; vec4 fog; mat4 lens; };"


def wrong_if(condition, declarations=BLOCK):
    return f"""
        IN(0) vec4 v; {declarations}
        void main() {{ color = v; if ({condition}) {{ CHANGE(color.x += 1,); }} }}"""


class Landmarks(VerifyTest):
    def assert_reached(self, frag, vert=VERTEX):
        self.assert_verdict(self.build(vert=vert, frag=frag), "differs", "seed")

    def test_an_integer_and_a_float_at_once(self):
        self.assert_reached(wrong_if("mode == -40 && fog.x == 3.0"))

    def test_thresholds(self):
        self.assert_reached(wrong_if("mode > 100 && fog.y < -20.0"))

    def test_flags_by_mask_and_by_shift(self):
        self.assert_reached(wrong_if("(flags & 0x400u) != 0u && (flags >> 20 & 1u) == 1u"))

    def test_an_element_of_a_matrix(self):
        self.assert_reached(wrong_if("lens[2][3] == -1.0"))

    def test_a_case_behind_a_call(self):
        is_rare = "bool is_rare(int n) { switch (n) { case 77: return true; } return false; }"
        self.assert_reached(wrong_if("is_rare(mode)", BLOCK + is_rare))

    def test_a_block_that_an_earlier_stage_declares_too(self):
        vert = BLOCK + "OUT(0) vec4 v; void main() { gl_Position = a; v = fog; }"
        self.assert_reached(wrong_if("mode == 40"), vert)

    def test_an_attribute_that_a_later_stage_tests(self):
        vert = """
            IN(9) int given; OUT(0) vec4 v; OUT(1) int kind;
            void main() { gl_Position = a; v = a; kind = given; }"""
        self.assert_reached(wrong_if("kind == 40", "IN(1) flat int kind;"), vert)

    def test_a_specialization_constant(self):
        constant = "layout(constant_id = 0) const int MODE = 0;"
        cases = "MODE != 10 && MODE != 20 && MODE != 30 && MODE == 40"
        self.assert_reached(wrong_if(cases, constant))

    def test_either_of_two_boolean_constants_alone(self):
        constants = """
            layout(constant_id = 0) const bool EVEN = false;
            layout(constant_id = 1) const bool ODD = false;"""
        self.assert_reached(wrong_if("EVEN && !ODD", constants))

    def test_a_constant_that_sizes_the_workgroup_keeps_its_value(self):
        comp = """
            layout(local_size_x = 8, local_size_x_id = 0) in;
            layout(binding = 0) buffer Results { uint results[]; };
            void main() {
                results[gl_GlobalInvocationID.x] = CHANGE(gl_WorkGroupSize.x, 8) + 100;
            }"""
        manifest = self.build(comp=comp)
        for version in ("original", "changed"):
            self.compile(version, "sky", "comp", comp, "--target-env", "vulkan1.3")
        self.assert_verdict(manifest, "same")

    def test_an_index_into_a_local_array_stays_small(self):
        frag = f"""
            IN(0) vec4 v; {BLOCK}
            void main() {{
                float table[8] = float[](1, 2, 3, 4, 5, 6, 7, 8);
                color = v * table[mode];
                if (mode == 900) {{ CHANGE(color = v,); }}
            }}"""
        self.assert_verdict(self.build(vert=VERTEX, frag=frag), "same")
