"""Small constant loops are unrolled where that pays, and only there."""

from passes.support import LOCAL, PassTest, main

LOOP = "OpLoopMerge"
ATTRIBUTES = "#extension GL_EXT_control_flow_attributes : require"


def summing(header, attribute=""):
    """A loop that folds to one constant once it is unrolled."""
    return main(f"int n = 0; {attribute} for ({header}) n += i; color = v * n;", ATTRIBUTES)


class Unrolling(PassTest):
    def test_32_trips_that_fold_away(self):
        self.check(summing("int i = 0; i < 32; i++"), loses=[LOOP], has=["%float_496"])

    def test_33_trips_stay(self):
        self.check(summing("int i = 0; i < 33; i++"), counts={LOOP: 1})

    def test_descending_with_a_step(self):
        self.check(summing("int i = 9; i >= 2; i -= 3"), loses=[LOOP], has=["%float_18"])

    def test_no_trips(self):
        body = "color = v; for (int i = 4; i < 4; i++) color += DEAD(v);"
        self.check(main(body), loses=[LOOP])

    def test_exit_at_the_end(self):
        body = "int i = 0, n = 1; do { n *= 3; } while (++i < 3); color = v * n + i;"
        self.check(main(body), loses=[LOOP], has=["%float_27", r"%float_3\b"])

    def test_nested_loops(self):
        body = """
            int n = 0;
            for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) n += i + j;
            color = v * n;"""
        self.check(main(body), loses=[LOOP], has=["%float_9"])

    def test_local_array_becomes_values(self):
        body = """
            float t[3];
            for (int i = 0; i < 3; i++) t[i] = v[i] * 2;
            color = vec4(t[2], t[1], t[0], 1);"""
        self.check(main(body), loses=[LOOP, LOCAL])

    def test_part_of_an_interface_array_dies(self):
        vertex = """
            OUT(0) vec4 taps[6];
            void main() {
                gl_Position = a;
                taps[0] = a; taps[1] = a * 2; taps[2] = a * 3; taps[3] = LIVE(a);
                taps[4] = DEAD(a); taps[5] = DEAD(a * 2);
            }"""
        fragment = """
            IN(0) vec4 taps[6];
            void main() {
                vec4 sum = vec4(0.5);
                for (int i = 0; i < 4; i++) sum = sin(sum) * cos(taps[i]) + taps[i];
                color = sum;
            }"""
        self.transform(fragment, vert=vertex)
        self.assert_code(loses=[LOOP], counts={"Cos": 4})
        self.assert_code("vert", loses=["Sinh"])
        self.assert_same()

    def test_unread_elements_of_an_output_array_are_not_computed(self):
        vertex = """
            OUT(0) vec4 taps[6];
            void main() {
                gl_Position = a;
                for (int i = 0; i < 6; i++) taps[i] = sin(a * i + 1);
            }"""
        self.transform("IN(0) vec4 taps[6]; void main() { color = taps[2]; }", vert=vertex)
        self.assert_code("vert", loses=[LOOP], counts={"Sin": 1})
        self.assert_same()


class Hints(PassTest):
    def test_unroll_is_honoured_though_the_code_grows(self):
        body = "vec4 t = v; [[unroll]] for (int i = 0; i < 40; i++) t = sin(t) + v; color = t;"
        self.check(main(body, ATTRIBUTES), loses=[LOOP], counts={"Sin": 40})

    def test_unroll_with_an_unknown_bound_stays_a_hint(self):
        body = "color = v; [[unroll]] for (int i = 0; i < (int(v.x * 9) & 3); i++) color *= v;"
        self.check(main(body, ATTRIBUTES), has=[f"{LOOP} .* Unroll"])


class KeptLoops(PassTest):
    def test_dont_unroll(self):
        source = summing("int i = 0; i < 3; i++", "[[dont_unroll]]")
        self.check(source, has=[f"{LOOP} .* DontUnroll"])

    def test_unrolling_would_only_grow_the_code(self):
        body = "vec4 t = v; for (int i = 0; i < 16; i++) t = sin(t) * cos(t) + v; color = t;"
        self.check(main(body), counts={LOOP: 1, "Sin": 1})

    def test_second_exit(self):
        body = "int i = 0; for (; i < 3; i++) if (v.x * i > v.y) break; color = vec4(i);"
        self.check(main(body), counts={LOOP: 1})

    def test_bound_that_is_an_open_specialization_constant(self):
        source = "layout(constant_id = 0) const int k = 2;\n" + summing("int i = 0; i < k; i++")
        self.check(f"{ATTRIBUTES}\n{source}", counts={LOOP: 1})
