"""Folded values, against Python's own arithmetic on seeded operands."""

import math
import random
import re
import struct

import harness
from passes.support import PassTest, main

SAMPLES = 12
TYPES = "#extension GL_EXT_shader_explicit_arithmetic_types : require"


def narrow(value, code="f"):
    return struct.unpack(code, struct.pack(code, value))[0]


def bits(value):
    return struct.unpack("I", struct.pack("f", value))[0]


def pack(code, *values):
    return int.from_bytes(struct.pack(f"<{code}", *values), "little")


def signed(word, width=32):
    word %= 1 << width
    return word - (word >> (width - 1) << width)


# Of x in (0, 1) and y in (-6, 6).
FLOATS = {
    "sin(y)": lambda x, y: math.sin(y),
    "cos(y)": lambda x, y: math.cos(y),
    "tan(y)": lambda x, y: math.tan(y),
    "asin(-x)": lambda x, y: math.asin(-x),
    "acos(-x)": lambda x, y: math.acos(-x),
    "atan(y)": lambda x, y: math.atan(y),
    "atan(-x, y)": lambda x, y: math.atan2(-x, y),
    "exp(y * 8)": lambda x, y: math.exp(y * 8),
    "exp2(y)": lambda x, y: 2**y,
    "log(x)": lambda x, y: math.log(x),
    "log2(x * 1024)": lambda x, y: math.log2(x * 1024),
    "pow(x, y)": math.pow,
    "inversesqrt(x)": lambda x, y: x**-0.5,
    "radians(y)": lambda x, y: math.radians(y),
    "degrees(y)": lambda x, y: math.degrees(y),
    "mod(abs(y), 0.75)": lambda x, y: abs(y) % 0.75,
    "fract(y)": lambda x, y: y % 1,
    "roundEven(y)": lambda x, y: math.copysign(round(y), y),
    "ldexp(y, -3)": lambda x, y: y / 8,
    "smoothstep(0, 1, x)": lambda x, y: 3 * x**2 - 2 * x**3,
    "float(float16_t(x + 1) * float16_t(y))": lambda x, y: narrow(
        narrow(narrow(x + 1), "e") * narrow(y, "e"), "e"
    ),
    "float(double(x) / double(y))": lambda x, y: x / y,
    "unpackHalf2x16(packHalf2x16(vec2(x, y))).y": lambda x, y: narrow(y, "e"),
    "cross(vec3(x, 0, 0), vec3(1, 0, y)).y": lambda x, y: -x * y,
    "distance(vec2(x, 3), vec2(x, y))": lambda x, y: abs(3 - y),
    "transpose(mat2x3(1, 2, x, 4, y, 6))[2][0]": lambda x, y: x,
    "outerProduct(vec3(1, 2, x), vec2(y, 3))[0][2]": lambda x, y: x * y,
    "(mat2x3(1, x, 3, 4, 2, 6) * vec2(4, y)).y": lambda x, y: 4 * x + 2 * y,
    "(vec3(0, 4, y) * mat2x3(1, 2, 3, 4, x, 2)).y": lambda x, y: 4 * x + 2 * y,
    "(mat3x2(1, x, 3, 2, 5, 0) * mat2x3(1, 2, 3, 4, y, 6))[1][1]": lambda x, y: 4 * x + 2 * y,
    "(mat2(1, 2, x, 4) * y)[1][0]": lambda x, y: x * y,
}
# Of two words.
INTEGERS = {
    "bitfieldReverse(x)": lambda x, y: int(f"{x:032b}"[::-1], 2),
    "bitCount(x)": lambda x, y: x.bit_count(),
    "findLSB(x << 3)": lambda x, y: f"{x << 3:b}"[::-1].index("1"),
    "findMSB(x >> 3)": lambda x, y: (x >> 3).bit_length() - 1,
    "findMSB(int(x))": lambda x, y: max(signed(x), ~signed(x)).bit_length() - 1,
    "bitfieldExtract(int(x), 5, 9)": lambda x, y: signed(x >> 5, 9),
    "bitfieldInsert(x, y, 4, 8)": lambda x, y: x & ~0xFF0 | y % 256 << 4,
    "packUnorm4x8(unpackUnorm4x8(x).wzyx)": lambda x, y: pack("4B", *x.to_bytes(4, "big")),
    "packSnorm2x16(vec2(-3, int(x % 99) / -32767.0))": lambda x, y: pack("2h", -32767, -(x % 99)),
    "floatBitsToUint(unpackSnorm4x8(x).y)": lambda x, y: bits(max(signed(x >> 8, 8) / 127, -1)),
    "unpack32(pack64(uvec2(x, y)) * 5).y": lambda x, y: (x + (y << 32)) * 5 >> 32,
}


class Values(PassTest):
    def fold(self, scalar, expressions, operands):
        """The words that the shader stores, each of which must have become a constant."""
        body = "".join(
            f"x = {x}; y = {y};" + "".join(f"words[n++] = uint({each});" for each in expressions)
            for x, y in operands
        )
        declarations = f"{TYPES}\nlayout(binding = 0) buffer Results {{ uint words[]; }};"
        self.transform(main(f"{scalar} x, y; int n = 0; {body}", declarations))
        text = harness.disassemble(self.output("frag"), "--raw-id")
        constants = dict(re.findall(r"(%\d+) = OpConstant \S+ (\S+)", text))
        return [int(constants.get(each, -1)) for each in re.findall(r"OpStore \S+ (\S+)", text)]

    def assert_words(self, words, table, operands, to_word):
        cases = [(name, pair) for pair in operands for name in table]
        for word, (name, pair) in zip(words, cases, strict=True):
            self.assertEqual(word, to_word(table[name](*pair)), f"{name} of {pair}")

    def test_floats(self):
        draw = random.Random(1).uniform
        operands = [(narrow(draw(0.01, 1)), narrow(draw(-6, 6))) for _ in range(SAMPLES)]
        words = self.fold("float", [f"floatBitsToUint({each})" for each in FLOATS], operands)
        self.assert_words(words, FLOATS, operands, bits)

    def test_integers(self):
        draw = random.Random(2).getrandbits
        operands = [(draw(32), draw(32)) for _ in range(SAMPLES)]
        words = self.fold("uint", INTEGERS, [(f"{x}u", f"{y}u") for x, y in operands])
        self.assert_words(words, INTEGERS, operands, lambda value: value % 2**32)


class IntegerChains(PassTest):
    def test_each_becomes_one_operation(self):
        body = """ivec2 n = ivec2(v.xy * 99);
            color.xy = vec2(7 - (n + ivec2(3, 4) - 9));
            color.zw = vec2(-(n.x << 2) * 3, n.y >> 1 >> 2);"""
        counts = {"OpISub": 1, "OpIMul": 1, "OpShiftRightArithmetic": 1}
        self.check(main(body), counts=counts, loses=["OpIAdd", "OpSNegate", "OpShiftLeftLogical"])

    def test_seeded_chains_draw_the_same(self):
        choose = random.Random(3).choice
        forms = ["{} + {}", "{} - {}", "{1} - {0}", "{} * {}", "{} << {}", "{} >> {}", "-{}"]
        body = "int n = int(v.x * 999), sum = 0;"
        for _ in range(60):
            chain = "n"
            for _ in range(3):
                chain = f"({choose(forms).format(chain, choose([1, 2, 7, 16, 31]))})"
            body += f"sum = sum * 31 ^ {chain};"
        self.check(main(f"{body} color = unpackUnorm4x8(uint(sum));"))
