"""Compute stages: what is compared, and what is undefined and so is not."""

import harness
from verify.support import VerifyTest

DECLARATIONS = """
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Results { uint results[]; };
    layout(binding = 1) readonly buffer Sources { uint sources[]; };
    shared uint common_value, tile[16];
    #define GLOBAL gl_GlobalInvocationID.x
    #define LANE gl_LocalInvocationIndex
"""


class ComputeTest(VerifyTest):
    def check(self, word, body, detail="", declarations=""):
        source = f"{DECLARATIONS}{declarations}\nvoid main() {{ {body} }}"
        self.assert_verdict(self.build(comp=source), word, detail, "--rounds", 4)

    def test_an_equal_calculation_is_the_same(self):
        self.check("same", "results[GLOBAL] = CHANGE(sources[GLOBAL] * 2, sources[GLOBAL] << 1);")

    def test_a_wrong_buffer_differs(self):
        self.check("differs", "results[GLOBAL] = sources[GLOBAL] + CHANGE(1, 2);", "storage buffer")

    def test_the_low_bits_of_large_integers_count(self):
        self.check("differs", "results[GLOBAL] = 0x20000000 + CHANGE(1, 2);")

    def test_a_wrong_image_differs(self):
        self.check(
            "differs",
            "imageStore(picture, ivec2(GLOBAL, 0), vec4(CHANGE(0.25, 0.5)));",
            'storage image "picture"',
            "layout(binding = 2, rgba8) uniform image2D picture;",
        )

    def test_a_normalized_texel_may_be_one_step_off(self):
        image = "layout(binding = 2, rgba8) uniform image2D picture;"
        for word, steps in (("same", "vec4(1, 33, 31, 0)"), ("differs", "vec4(0, 34, 32, 0)")):
            texel = f"CHANGE(vec4(0, 32, 32, 0), {steps}) / 255"
            self.check(word, f"imageStore(picture, ivec2(GLOBAL, 0), {texel});", "", image)

    def test_a_wrong_texel_buffer_differs(self):
        self.check(
            "differs",
            "imageStore(texels, int(GLOBAL), uvec4(CHANGE(8, 9)));",
            '"texels"',
            "layout(binding = 2, r32ui) uniform uimageBuffer texels;",
        )

    def test_a_later_workgroup_counts(self):
        self.check("differs", "results[GLOBAL] = CHANGE(GLOBAL, LANE);")

    def test_writing_nothing_is_blank(self):
        self.check("blank", "if (GLOBAL > CHANGE(999, 998)) results[0] = 9;", "wrote nothing")

    def test_a_lost_barrier_differs(self):
        self.check(
            "differs",
            "tile[LANE] = GLOBAL + 9; CHANGE(barrier();, ) results[GLOBAL] = tile[15 - LANE];",
        )

    def test_a_lost_zero_in_shared_memory_differs(self):
        self.check(
            "differs",
            """CHANGE(if (LANE == 0) common_value = 0;, ) barrier();
            atomicAdd(common_value, 3); barrier(); results[GLOBAL] = common_value;""",
        )

    def test_undefined_results_are_not_compared_but_their_neighbours_are(self):
        undefined = {
            "shared memory": "results[LANE] = CHANGE(tile[LANE], 77);",
            "order of atomics": "results[0] = 50; atomicExchange(results[1], CHANGE(GLOBAL, 77));",
            "race": "common_value = LANE; barrier(); results[LANE] = CHANGE(common_value, LANE);",
            "past a buffer": "results[LANE] = CHANGE(results[5000 + GLOBAL], 77);",
            "past an array": """tile[LANE] = LANE; barrier();
                results[LANE] = CHANGE(tile[16 + sources[0]], 77);""",
        }
        for cause, body in undefined.items():
            with self.subTest(cause):
                self.check("same", body + "results[32 + GLOBAL] = GLOBAL;")
                self.check("differs", body + "results[32 + GLOBAL] = GLOBAL + CHANGE(0, 1);")

    def test_another_workgroup_size_is_invalid(self):
        source = """layout(local_size_x = CHANGE(4, 8)) in;
            layout(binding = 0) buffer B { uint b; }; void main() { b = 9; }"""
        self.assert_verdict(self.build(comp=source), "invalid", "another size")

    def test_identical_modules_pass_although_their_results_vary(self):
        manifest = self.build(
            comp=f"""#extension GL_ARB_shader_clock : require
            {DECLARATIONS} void main() {{ results[GLOBAL] = clock2x32ARB().x; }}"""
        )
        harness.draw(manifest, self.folder / "changed")
