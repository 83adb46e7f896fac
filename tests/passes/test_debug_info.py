"""Debug info follows the code through every pass, and has no say in it."""

import re

import harness
from passes.support import LOCAL, PASS_THROUGH, PassTest

CALLS = """#line 1
    IN(0) vec4 v;
    vec4 inner(vec4 c) {
        return sin(c);
    }
    vec4 outer(vec4 c) {
        return cos(inner(c));
    }
    void main() {
        vec4 t = outer(v);
        color = exp(t);
    }"""
EVERYTHING = """
    IN(0) vec4 v;
    struct S { vec4 a[2]; float b; };
    float scale = 2;
    vec4 pick(S s, bool first) {
        for (float i = 0; i < min(s.b, 3); i++) if (s.a[0].x > i) return s.a[0] * i;
        if (first) return s.a[1];
        return DEAD(s.a[1]);
    }
    void main() {
        S s;
        s.a[0] = v; s.a[1] = v * scale; s.b = v.w * 4;
        float unused = DEAD(v.x), t = v.z;
        int n = 0;
        for (int i = 0; i < 3; i++) n += i;
        if (v.x < v.y) t *= n;
        color = pick(s, true) + t;
    }"""


class Listing:
    """A module's instructions by id, and the line and scope that are in force at each."""

    def __init__(self, path):
        self.definitions, self.lines, self.scopes = {}, {}, {}
        line = scope = None
        for text in harness.disassemble(path, "--raw-id").splitlines():
            if text.split()[:1] == ["OpLine"]:
                line = int(text.split()[2])
            elif text.strip() == "OpNoLine":
                line = None
            elif match := re.match(r"\s*(%\d+) = (?:OpExtInst %\d+ %\d+ )?(.*)", text):
                op, *operands = self.definitions[match[1]] = match[2].split()
                if op == "DebugLine":
                    line = self.number(operands[1])
                if op == "DebugScope":
                    scope = operands
                if op in ("OpLabel", "DebugNoLine"):
                    line = None
                if op in ("OpLabel", "DebugNoScope"):
                    scope = None
                self.lines[op], self.scopes[op] = line, scope

    def number(self, constant):
        return int(self.definitions[constant][2])

    def name(self, entity):
        return self.definitions[self.definitions[entity][1]][1].strip('"')

    def function(self, scope):
        while self.definitions[scope][0] == "DebugLexicalBlock":
            scope = self.definitions[scope][4]
        return self.name(scope)

    def call_stack(self, op):
        """Pairs of function and line, from the innermost outwards."""
        scope, *inlined = self.scopes[op]
        stack = [(self.function(scope), self.lines[op])]
        while inlined:
            kind, line, scope, *inlined = self.definitions[inlined[0]]
            assert kind == "DebugInlinedAt"
            stack.append((self.function(scope), self.number(line)))
        return stack

    def values(self, variable):
        """What a debugger is told of a variable: pairs of indices and the value's operation."""
        return {
            (tuple(self.number(index) for index in operands[3:]), self.definitions[operands[1]][0])
            for op, *operands in self.definitions.values()
            if op == "DebugValue" and self.name(operands[0]) == variable
        }


class DebugInfo(PassTest):
    def listing(self, source, flag="-gV", **expected):
        self.check(self.compile("frag", source, flag), **expected)
        return Listing(self.output("frag"))

    def test_inlined_code_knows_its_call_stack(self):
        listing = self.listing(
            CALLS, loses=["OpFunctionCall"], counts={"DebugFunctionDefinition": 1}
        )
        self.assertEqual(listing.call_stack("Sin"), [("inner", 3), ("outer", 6), ("main", 9)])
        self.assertEqual(listing.call_stack("Cos"), [("outer", 6), ("main", 9)])
        self.assertEqual(listing.call_stack("Exp"), [("main", 10)])

    def test_each_call_has_its_own_record(self):
        source = """#line 1
            IN(0) vec4 v;
            vec4 f(vec4 c, bool first) { if (first) return sin(c); return cos(c); }
            void main() {
                vec4 t = f(v, true);
                color = f(t, false);
            }"""
        listing = self.listing(source, loses=["OpFunctionCall"])
        self.assertEqual(listing.call_stack("Sin"), [("f", 2), ("main", 4)])
        self.assertEqual(listing.call_stack("Cos"), [("f", 2), ("main", 5)])

    def test_core_lines_survive_inlining(self):
        listing = self.listing(CALLS, "-g", loses=["OpFunctionCall"])
        self.assertEqual([listing.lines[op] for op in ("Sin", "Cos", "Exp")], [3, 6, 10])

    def test_line_is_given_again_after_a_block_is_split(self):
        source = """#line 1
            IN(0) vec4 v;
            vec4 f(vec4 c) { if (c.x < c.y) discard; return c; }
            void main() {
                color = exp(f(sin(v)));
            }"""
        listing = self.listing(source, "-g", loses=["OpFunctionCall"])
        self.assertEqual([listing.lines[op] for op in ("Sin", "Exp")], [4, 4])

    def test_promoted_variable_has_a_value_at_each_store_and_phi(self):
        source = """
            IN(0) vec4 v;
            void main() {
                vec4 t = sin(v);
                for (float i = 0; i < min(v.w * 4, 5); i++) t = cos(t);
                color = t;
            }"""
        listing = self.listing(source, loses=[LOCAL, "DebugDeclare"])
        self.assertEqual(listing.values("t"), {((), "Sin"), ((), "OpPhi"), ((), "Cos")})

    def test_split_variable_has_values_with_indices(self):
        source = """
            IN(0) vec4 v;
            struct S { vec4 p; float unread; vec4 a[2]; };
            void main() {
                S s;
                s.p = sin(v); s.unread = DEAD(v.x); s.a[0] = cos(v); s.a[1] = exp(v);
                color = s.p + s.a[0] * s.a[1];
            }"""
        listing = self.listing(source, loses=[LOCAL, "DebugDeclare"])
        self.assertEqual(listing.values("s"), {((0,), "Sin"), ((2, 0), "Cos"), ((2, 1), "Exp")})

    def test_parameter_of_an_inlined_function_has_its_value(self):
        source = """
            IN(0) vec4 v;
            vec4 f(vec4 c) { return cos(c); }
            void main() { color = f(sin(v)); }"""
        listing = self.listing(source, loses=[LOCAL, "DebugDeclare"])
        self.assertEqual(listing.values("c"), {((), "Sin")})

    def test_code_is_the_same_with_and_without(self):
        def operations(*flags):
            module = self.compile("frag", EVERYTHING, *flags)
            self.check(module, loses=["OpFunctionCall", LOCAL])
            self.assert_valid(self.attempt("--strip-debug", vert=PASS_THROUGH, frag=module))
            return re.findall(r"\bOp\w+", self.text("frag").split("= OpFunction ")[1])

        plain = operations()
        self.assertEqual(operations("-g"), plain)
        self.assertEqual(operations("-gV"), plain)
