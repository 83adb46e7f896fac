"""The manifest's `specialize` bakes constants before anything else is done."""

import random
import re
import struct

import harness
from link.support import FRAGMENT, VERTEX
from varyings.support import HALF, VaryingTest, mesh, pair

SWITCH = pair(
    "IO(0) vec4 u; IO(1) vec4 v;",
    "u = DEAD(a); v = b;",
    "fancy ? u : v * open",
    "layout(constant_id = 3) const bool fancy = true;layout(constant_id = 4) const float open = 1;",
)
TYPES = """
    layout(constant_id = 0) const bool on = false;
    layout(constant_id = 1) const int steps = 1;
    layout(constant_id = 2) const uint mask = 1;
    layout(constant_id = 3) const float scale = 1;
    layout(constant_id = 4) const double wide = 1;
    IN(0) vec4 used;
    void main() {
        color = vec4(int(used.x * 9) * steps, uint(abs(used.y) * 9) ^ mask, used.z * scale,
                     on ? float(used.w * wide) : 0);
    }"""
HALF_SCALE = f"""{HALF} layout(constant_id = 0) const float16_t k = 1.0hf;
    IN(0) vec4 used; void main() {{ color = vec4(f16vec4(used) * k) + float(k); }}"""


def baking(stage, constants):
    return {stage: {"specialize": constants}}


class Baking(VaryingTest):
    def test_by_id_and_by_name(self):
        for key in ("3", "fancy"):
            with self.subTest(key):
                extra = baking("frag", {key: False})
                self.check_outputs(SWITCH, "1 v4float", options=["--drop-unused"], extra=extra)
                self.assert_code(loses=["SpecId 3"], has=["SpecId 4"])

    def test_each_type(self):
        values = {"on": True, "steps": -7, "mask": 4000000000, "scale": 3, "wide": 0.375}
        self.build(vert=VERTEX, frag=TYPES, extra=baking("frag", values))
        self.assert_code(
            loses=["SpecId", "OpSpecConstant"],
            has=["%int -7", "%uint 4000000000", "%float 3\n", r"%double 0\.375"],
        )
        self.assert_same()

    def test_16_bit_float(self):
        self.build(vert=VERTEX, frag=HALF_SCALE, extra=baking("frag", {"k": 0.3}))
        self.assert_code(loses=["SpecId"], has=[r"%half 0x1\.334p-2"])
        self.assert_same()

    def check_rounding(self, glsl_type, letter, values):
        """Each value must become the constant that Python's struct module makes of it."""
        source = HALF + "#extension GL_EXT_shader_16bit_storage : require\n"
        source += f"layout(binding = 0) buffer Baked {{ {glsl_type} baked[]; }};"
        ids = range(len(values))
        source += "".join(
            f"layout(constant_id = {i}) const {glsl_type} k{i} = {glsl_type}(1);" for i in ids
        )
        source += f"void main() {{ {''.join(f'baked[{i}] = k{i};' for i in ids)} }}"
        self.build(vert=VERTEX, frag=source, extra=baking("frag", dict(enumerate(values))))
        text = self.text("frag")
        for value, name in zip(values, re.findall(r"OpStore \S+ (\S+)", text), strict=True):
            literal = re.search(rf"{name} = OpConstant \S+ (\S+)", text)[1]
            baked = float.fromhex(literal) if "x" in literal else float(literal)
            self.assertEqual(struct.pack(letter, baked), struct.pack(letter, value), value)

    def test_rounding_to_16_bits(self):
        ties = [2049, 2051, 2047.5, 2**-25, 3 * 2**-25, 2**-14 - 2**-25]
        # The first of these would become a tie on its way through a 32-bit float.
        edges = [2049 + 2**-30, 2**-25 + 2**-70, 0, -0.0, 1e-300, 2**-14, 65504, -65519.9]
        seeded = random.Random(16)
        others = [seeded.uniform(-1, 1) * 2.0**exponent for exponent in range(-26, 16)]
        self.check_rounding("float16_t", "<e", ties + edges + others)

    def test_rounding_to_32_bits(self):
        values = [2**24 + 1, 2**24 + 3, 0.1, -0.0, 2**-150, 3 * 2**-150, 1e-40, 3.4028235e38]
        self.check_rounding("float", "<f", values)

    def test_each_stage_has_its_own_value(self):
        stages = pair(
            "layout(constant_id = 0) const float k = 1; IO(0) vec4 v;", "v = b * k;", "v + k"
        )
        self.build("--drop-unused", **stages, extra=baking("vert", {"0": 0.375}))
        self.assert_code("vert", loses=["SpecId"])
        self.assert_code("frag", has=["SpecId 0"])
        self.assert_same()

    def test_dependent_constants_and_array_lengths(self):
        stages = pair(
            """layout(constant_id = 0) const int n = 1;
            const int size = n * 2 - 1; IO(0) float v[size];""",
            "for (int i = 0; i < size; i++) v[i] = b[i];",
            "vec4(v[0], v[size - 1], size, 1)",
        )
        extra = baking("vert", {"n": 2}) | baking("frag", {"n": 2})
        self.check_outputs(stages, "0 v2float", extra=extra)
        for stage in stages:
            self.assert_code(stage, loses=["OpSpecConstantOp"])

    def test_name_bakes_every_constant_with_its_id(self):
        """The workgroup size is a second constant, with the same SpecId and no name."""
        source = mesh(
            "layout(local_size_x_id = 5) in; layout(constant_id = 5) const uint n = 1;"
            "OUT(0) vec4 used[];",
            "used[i] = x * n;",
        )
        for target in ("vulkan1.3", "vulkan1.2"):
            with self.subTest(target):
                module = self.compile("mesh", source, "--target-env", target)
                self.assertGreater(harness.disassemble(module).count("SpecId 5"), 1)
                self.build(mesh=module, frag=FRAGMENT, extra=baking("mesh", {"n": 3}))
                self.assert_lacks("mesh", "SpecId")
        # Only the last is drawn: lavapipe crashes on the original that has LocalSizeId.
        self.assert_same()


class Errors(VaryingTest):
    def test_constant_that_cannot_be_baked(self):
        stages = {"vert": self.compile("vert", VERTEX), "frag": self.compile("frag", TYPES)}
        for constants, message in (
            ({"9": 1}, "9: the module has none with that id"),
            ({"step": 1}, '"step": the module has none of that name'),
            ({"1": 1, "steps": 1}, "both by name and by id"),
            ({"on": 2}, "does not fit"),
            ({"steps": 0.5}, "does not fit"),
            ({"steps": True}, "does not fit"),
            ({"steps": 2**31}, "does not fit"),
            ({"mask": -1}, "does not fit"),
            ({"mask": 2**32}, "does not fit"),
            ({"scale": True}, "give a number"),
            ({"scale": 1e39}, "does not fit a 32-bit float"),
        ):
            with self.subTest(constants):
                result = self.link(**stages, extra=baking("frag", constants))
                self.assert_refused(result, "frag.spv", "cannot bake", message)

    def test_value_that_overflows_a_16_bit_float(self):
        stages = {"vert": self.compile("vert", VERTEX), "frag": self.compile("frag", HALF_SCALE)}
        for value in (65520, -65520.0, 1e300):
            with self.subTest(value):
                result = self.link(**stages, extra=baking("frag", {"k": value}))
                self.assert_refused(result, "frag.spv", "does not fit a 16-bit float")

    def test_module_with_something_unknown(self):
        frag = self.assembly("frag", TYPES).replace(
            "OpCapability Float64", 'OpCapability Float64 OpExtension "SPV_TEST_unknown"'
        )
        module = harness.assemble(frag, self.folder / "unknown.spv")
        result = self.link(vert=VERTEX, frag=module, extra=baking("frag", {"on": True}))
        self.assert_refused(result, "cannot bake", "unknown to spvlto")

    def test_array_lengths_that_do_not_work(self):
        stages = pair(
            "layout(constant_id = 0) const int n = 1; IO(0) float v[n]; IO(2) float w;",
            "v[0] = b.x; w = b.y;",
            "vec4(v[0], w, 0, 1)",
        )
        for length, message in ((0, "not positive"), (-1, "not positive"), (3, "overlap")):
            with self.subTest(length):
                extra = baking("vert", {"n": length}) | baking("frag", {"n": length})
                self.assert_refused(self.link(**stages, extra=extra), message)


class Overlaps(VaryingTest):
    LENGTH = "layout(constant_id = 0) const int n = 2;"

    def check_overlap(self, stage, source, message):
        """A length of 1 or 2 fits, and 3 does not."""
        stages = {"vert": VERTEX, "frag": FRAGMENT, stage: self.LENGTH + source}
        for length in (1, 2):
            self.assert_valid(self.link(extra=baking(stage, {"n": length}), **stages))
        result = self.link(extra=baking(stage, {"n": 3}), **stages)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, rf"{stage}\.spv: error: .*{message}")

    def test_buffer_members(self):
        source = """layout(binding = 0) uniform Lamps { mat3 turns[n]; vec4 tint; };
            void main() { color = tint + turns[0][0].x; }"""
        self.check_overlap("frag", source, '"turns" overlaps member "tint"')

    def test_a_member_in_the_padding_of_the_last_element(self):
        source = """layout(binding = 0) uniform Lamps { float a[n]; layout(offset = 36) float b; };
            void main() { color = vec4(a[0] + b); }"""
        self.check_overlap("frag", source, '"a" overlaps member "b"')

    def test_array_elements(self):
        source = """struct Lamp { vec4 tints[n]; };
            layout(binding = 0) readonly buffer Lamps { Lamp lamps[]; };
            void main() { color = lamps[1].tints[0]; }"""
        self.check_overlap("frag", source, "elements of an array in a buffer overlap")

    def test_attributes(self):
        source = """IN(1) vec4 more[n]; IN(3) vec4 last; OUT(0) vec4 used;
            void main() { gl_Position = a; used = more[0] + last; }"""
        self.check_overlap("vert", source, "two inputs overlap at location 3")

    def test_colour_outputs(self):
        source = """OUT(1) vec4 more[n]; OUT(3) vec4 last;
            void main() { color = more[0] = last = vec4(1); }"""
        self.check_overlap("frag", source, "two outputs overlap at location 3")

    def test_a_second_source_is_no_overlap(self):
        source = """layout(location = 0, index = 1) out vec4 second;
            void main() { color = second = vec4(n); }"""
        stages = {"vert": VERTEX, "frag": self.LENGTH + source}
        self.assert_valid(self.link(extra=baking("frag", {"n": 3}), **stages))
