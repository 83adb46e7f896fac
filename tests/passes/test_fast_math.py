"""--fast-math splits products of matrices, and does so alike in every shader that has them."""

import shutil

import harness
from passes.support import PassTest, main

MATRICES = "layout(binding = 0) uniform Camera { mat4 projection, view, model; };"
TINT = main("color = v;")
PRODUCTS = "OpMatrixTimesMatrix"


def in_scalars(matrix, vector):
    """A product as rust-gpu spells it. A component of None is 1."""
    return [
        "({})".format(
            " + ".join(
                column[row] if factor is None else f"{column[row]} * {factor}"
                for column, factor in zip(matrix, vector, strict=True)
            )
        )
        for row in range(4)
    ]


def scalarized(point):
    def elements(name):
        return [[f"{name}[{column}][{row}]" for row in range(4)] for column in range(4)]

    product = [in_scalars(elements("projection"), column) for column in elements("view")]
    return f"vec4({', '.join(in_scalars(product, point))})"


def in_columns(matrix, vector):
    return "({})".format(" + ".join(f"{matrix[i]} * {vector}[{i}]" for i in range(4)))


SCALARIZED = scalarized(["a.x", "a.y", "a.z", None])
COLUMNS = in_columns(
    [in_columns([f"projection[{k}]" for k in range(4)], f"view[{j}]") for j in range(4)], "a"
)


def vertex(body):
    return f"{MATRICES} OUT(0) vec4 v; void main() {{ v = a; {body} }}"


class Rewrites(PassTest):
    def reorder(self, body, **expected):
        self.transform(TINT, "--fast-math", vert=vertex(body))
        self.assert_code("vert", **expected)
        self.assert_same()

    def test_off_by_default(self):
        self.transform(TINT, vert=vertex("gl_Position = projection * view * a;"))
        self.assert_code("vert", counts={PRODUCTS: 1})

    def test_a_vector_on_either_side(self):
        self.reorder(
            "gl_Position = projection * view * model * a; v = a * (model * (view * projection));",
            loses=[PRODUCTS],
            counts={"OpMatrixTimesVector": 3, "OpVectorTimesMatrix": 3},
        )

    def test_a_product_that_is_cut_transposed_or_not_square(self):
        body = """gl_Position = transpose(projection * view) * a;
            v.xyz = mat3(view * model) * a.xyz;
            v.zw += transpose(mat2x3(mat4x3(model) * mat3x4(projection))) * a.zyx;"""
        self.reorder(body, loses=[PRODUCTS, "OpTranspose"])

    def test_a_product_in_scalars(self):
        self.reorder(f"gl_Position = {SCALARIZED};", counts={"OpFMul": 12 + 16})

    def test_a_product_in_columns(self):
        counts = {"OpFMul": 16, "OpVectorTimesScalar": 4}
        self.reorder(f"gl_Position = {COLUMNS};", counts=counts)

    def test_precise_code_stays(self):
        body = "precise vec4 p = projection * view * a; gl_Position = p;"
        self.reorder(body, counts={PRODUCTS: 1, "OpMatrixTimesVector": 1})

    def test_a_varying_keeps_a_product_that_is_needed_anyway(self):
        body = "mat4 m = view * model; gl_Position = a; v = m * a + m[gl_VertexIndex & 3];"
        self.reorder(body, counts={PRODUCTS: 1, "OpMatrixTimesVector": 1})

    def test_a_varying_keeps_a_product_outside_its_loop(self):
        body = """mat4 m = view * model; gl_Position = a;
            for (int i = 0; i < (gl_VertexIndex & 3); i++) v = m * v;"""
        self.reorder(body, counts={PRODUCTS: 1})

    def test_scalar_factors_come_together(self):
        fragment = main("color = v * v.x * v.wzyx * v.y * (vec4(v.z) + vec4(v.w));")
        self.check(fragment, "--fast-math", counts={"OpVectorTimesScalar": 1, "OpFMul": 3})


class Prepass(PassTest):
    """The colour is the position's bits. The verifier tolerates what a change in the last bits of
    float inputs would cause, so all inputs are integers here."""

    VERTEX = """
        layout(binding = 0) uniform Camera { ivec4 n[12]; };
        IN(1) ivec4 point; OUT(0) flat uvec4 bits; OUT(1) vec4 v;
        invariant gl_Position;
        vec4 real(ivec4 n) { return vec4(n % 16) * 0.13 - 0.47; }
        #define MATRIX(i) mat4(real(n[i]), real(n[i + 1]), real(n[i + 2]), real(n[i + 3]))
        void main() {
            mat4 projection = MATRIX(0), view = MATRIX(4), model = MATRIX(8);
            vec4 a = real(point);
            v = a;
            BODY
            bits = floatBitsToUint(gl_Position);
        }"""
    FRAGMENT = """#version 460
        layout(location = 0) flat in uvec4 bits;
        layout(location = 0) out uvec4 color;
        void main() { color = bits; }"""

    def build(self, name, body, *options):
        fragment = harness.glsl("frag", self.FRAGMENT, self.folder / "bits.spv")
        source = self.VERTEX.replace("BODY", body)
        self.assert_valid(self.attempt(*options, keep={"vert": ["v"]}, vert=source, frag=fragment))
        return shutil.move(self.folder / "out", self.folder / name)

    def check_passes(self, position, other_use):
        body = f"gl_Position = {position};"
        depth = self.build("depth", body, "--fast-math") / "pipeline" / "pipeline.json"
        harness.draw(depth, self.build("colour", f"v = {other_use}; {body}", "--fast-math"))
        with self.assertRaisesRegex(AssertionError, "differ"):
            harness.draw(depth, self.build("unordered", body))

    def test_matrices(self):
        self.check_passes("projection * view * model * a", "inverse(projection * view * model)[1]")

    def test_scalars(self):
        self.check_passes(SCALARIZED, scalarized(["a.w", "a.z", "a.y", "a.x"]))
