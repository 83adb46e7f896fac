"""A local copy of a stage's per-vertex inputs, such as HLSL compilers make of a patch."""

from link.support import FRAGMENT
from passes.support import LOCAL, PassTest

VERTEX = """
    OUT(0) vec3 n; OUT(1) vec2 t;
    void main() { gl_Position = a; n = LIVE(a.xyz); t = LIVE(a.zw); }"""
CONTROL = """
    IN(0) vec3 n[]; IN(1) vec2 t[]; OUT(0) vec4 o[];
    struct V { vec4 p; vec3 n; float s; };
    #define VERTEX(i) V(gl_in[i].gl_Position, n[i], t[i].y)
    void main() {
        %s
        gl_out[ID].gl_Position = copy[ID].p;
        o[ID] = vec4(copy[ID].n + copy[(ID + 1) %% 3].n, copy[ID].s - copy[2].s);
        gl_TessLevelOuter = float[](1, 1, 1, 1);
        gl_TessLevelInner = float[](1, 1);
    }"""
EVALUATION = """
    IN(0) vec4 o[]; OUT(0) vec4 used;
    #define MIX(x, y, z) (gl_TessCoord[0] * x + gl_TessCoord[1] * y + gl_TessCoord[2] * z)
    void main() {
        gl_Position = MIX(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
        used = MIX(o[0], o[1], o[2]);
    }"""


class PatchCopies(PassTest):
    def check_copy(self, declaration, **expected):
        self.transform(FRAGMENT, vert=VERTEX, tesc=CONTROL % declaration, tese=EVALUATION)
        self.assert_code("tesc", **expected)
        self.assert_same()

    def test_copy_of_each_vertex_goes(self):
        self.check_copy("V copy[3] = {VERTEX(0), VERTEX(1), VERTEX(2)};", loses=[LOCAL])

    def test_copy_of_inputs_that_were_loaded_whole_goes(self):
        declaration = """
            vec3 ns[gl_MaxPatchVertices] = n;
            #define WHOLE(i) V(gl_in[i].gl_Position, ns[i], 1)
            V copy[3] = {WHOLE(0), WHOLE(1), WHOLE(2)};"""
        self.check_copy(declaration, loses=[LOCAL])

    def test_copy_in_another_order_stays(self):
        self.check_copy("V copy[3] = {VERTEX(0), VERTEX(2), VERTEX(1)};", has=[LOCAL])

    def test_copy_with_another_component_in_one_vertex_stays(self):
        last = "V(gl_in[2].gl_Position, n[2], t[2].x)"
        self.check_copy(f"V copy[3] = {{VERTEX(0), VERTEX(1), {last}}};", has=[LOCAL])

    def test_copy_that_is_changed_stays(self):
        declaration = "V copy[3] = {VERTEX(0), VERTEX(1), VERTEX(2)}; copy[ID].s = 2;"
        self.check_copy(declaration, has=[LOCAL])
