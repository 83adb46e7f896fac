"""Many variables with many breaks or returns do not cost their product."""

from measure import measure_module
from passes.support import PassTest, main

COUNT = 96
NAMES = [f"x{n}" for n in range(COUNT)]
START = "".join(f"{name} = v.x + {n};" for n, name in enumerate(NAMES))
END = f"color = vec4({' + '.join(NAMES)});"


def exits(statement):
    return "".join(f"{name} *= v.y; if ({name} > 40 + v.z) {statement};" for name in NAMES)


class Growth(PassTest):
    def check_growth(self, source):
        self.check(source)
        before, after = (measure_module(m) for m in (self.inputs["frag"], self.output("frag")))
        self.assertLessEqual(after["instructions"], 2 * before["instructions"])
        self.assertLessEqual(after["bytes"], 2 * before["bytes"])

    def test_breaks(self):
        loop = f"for (float i = 0; i < 2 + v.w; i++) {{ {exits('break')} }}"
        self.check_growth(main(f"float {', '.join(NAMES)}; {START} {loop} {END}"))

    def test_returns(self):
        callee = f"IN(0) vec4 v; float {', '.join(NAMES)}; void f() {{ {exits('return')} }}"
        self.check_growth(f"{callee} void main() {{ {START} f(); {END} }}")

    def test_returns_from_a_loop(self):
        loop = f"for (float i = 0; i < 2 + v.w; i++) {{ if (i < v.x) {{ {exits('return')} }} }}"
        callee = f"IN(0) vec4 v; float {', '.join(NAMES)}; void f() {{ {loop} }}"
        self.check_growth(f"{callee} void main() {{ {START} f(); {END} }}")
