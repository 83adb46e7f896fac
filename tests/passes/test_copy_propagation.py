"""A local that is a copy of other memory, and that is read at a computed index."""

from link.support import FRAGMENT
from passes.support import LOCAL, MESH, UNIFORM, PassTest, main

INDEX = "int i = int(abs(v.x) * 40) % 4;"
BUFFER = "layout(binding = 0) buffer B { vec4 table[4]; } b;"
PUSH = "layout(push_constant) uniform P { vec4 table[4]; int k; } p;"
RECORDS = """
    struct R { vec4 tint; mat4 warp; float weights[4]; };
    layout(binding = 0, %s) uniform U { R records[%d]; } u;"""
EXTERNAL_ARRAY = r"OpLoad %_arr"


class Indexed(PassTest):
    def test_through_a_chain_of_locals(self):
        body = f"{INDEX} vec4 s[4] = u.table; vec4 t[4] = s; color = t[i] + s[3 - i] * t[1];"
        self.check(main(body, UNIFORM), loses=[LOCAL, EXTERNAL_ARRAY])

    def test_copied_member_by_member(self):
        body = f"""{INDEX} R t[120] = u.records; R s[120] = t; R one = s[i * 30];
            color = one.warp * one.tint + s[i].weights[3 - i];"""
        source = main(body, RECORDS % ("std140", 120))
        frag = self.compile("frag", source, "--target-env", "vulkan1.0")
        self.check(frag, "--skip", "narrow-loads", lacks=[r"%_ptr_Function__arr_R", "CopyLogical"])

    def test_an_index_that_is_guarded_later_is_clamped(self):
        body = """int i = int(v.x * 8); vec4 t[4] = u.table; vec4 x = t[i];
            color = uint(i) < 4 ? x : v;"""
        self.check(main(body, UNIFORM), loses=[LOCAL], has=[r"UMin \S+ %int_3"])

    def test_an_index_that_fits_is_not_clamped(self):
        body = "vec4 t[4] = u.table; color = t[int(v.x * 40) & 3];"
        self.check(main(body, UNIFORM), loses=[LOCAL], lacks=["UMin"])

    def test_a_buffer_that_nothing_writes(self):
        self.check(main(f"{INDEX} vec4 t[4] = b.table; color = t[i];", BUFFER), loses=[LOCAL])

    def test_push_constants_at_a_uniform_index(self):
        self.check(main("vec4 t[4] = p.table; color = v + t[p.k & 3];", PUSH), loses=[LOCAL])

    def test_a_local(self):
        body = f"{INDEX} vec4 s[4] = {{v, v, -v, v}}; s[i] *= 2; vec4 t[4] = s; color = t[3 - i];"
        self.transform(main(body))
        self.assert_code(counts={LOCAL: 1})
        self.assert_same()

    def test_an_input(self):
        vert = "OUT(0) vec4 w[2]; void main() { gl_Position = a; w[0] = a; w[1] = a * a; }"
        frag = "IN(0) vec4 w[2]; void main() { vec4 t[2] = w; color = t[int(gl_FragCoord.x) & 1]; }"
        self.transform(frag, vert=vert)
        self.assert_code(loses=[LOCAL])
        self.assert_same()


class LeftAlone(PassTest):
    def check_stays(self, body, declarations):
        self.check(main(f"{INDEX} {body}", declarations), has=[LOCAL])

    def test_push_constants_at_a_varying_index(self):
        self.check_stays("vec4 t[4] = p.table; color = t[i];", PUSH)

    def test_a_copy_that_is_changed(self):
        self.check_stays("vec4 t[4] = u.table; t[2] = v; color = t[i];", UNIFORM)

    def test_a_copy_in_another_order(self):
        body = "vec4 t[4] = {u.table[1], u.table[0], u.table[2], u.table[3]}; color = t[i];"
        self.check_stays(body, UNIFORM)

    def test_a_conditional_copy(self):
        body = "vec4 t[4]; if (u.k != 0) t = u.table; vec4 x = t[i]; color = u.k != 0 ? x : v;"
        self.check_stays(body, UNIFORM)

    def test_a_column_of_a_row_major_matrix(self):
        self.check_stays("mat4 m = u.records[1].warp; color = m[i];", RECORDS % ("row_major", 2))

    def test_a_source_that_the_last_trip_wrote(self):
        body = f"""{INDEX} vec4 s[4] = {{v, v, -v, v}}; s[i] *= 2; vec4 t[4] = s; color = v;
            for (int j = 0; j <= i; j++) {{ color += t[j]; s[(j + 1) & 3] = v * v; }}
            color += s[i];"""
        self.check(main(body), counts={LOCAL: 2})

    def test_shared_memory_across_a_barrier(self):
        body = """s[k] = x; barrier(); vec4 t[3] = s; barrier();
            s[k] = vec4(0); barrier(); x = t[2 - k];"""
        self.optimize(mesh=MESH % body, frag=FRAGMENT)
        self.assert_has("mesh", LOCAL)


class BetweenLayouts(PassTest):
    def check_copy(self, structs, target, **expected):
        declarations = f"""{structs}
            layout(binding = 0) uniform U {{ A source; }};
            layout(binding = 1) buffer Out {{ {target} target; }};"""
        body = f"A a = source; target = {target}(a.tint, a.gloss); color = v;"
        self.check(main(body, declarations), **expected)

    def test_one_struct_is_copied_whole(self):
        self.check_copy(
            "struct A { vec4 tint; float gloss; };", "A", loses=["OpCompositeConstruct"]
        )

    def test_structs_of_different_names_are_copied_by_member(self):
        structs = "struct A { vec4 tint; float gloss; }; struct B { vec4 tint; float gloss; };"
        self.check_copy(structs, "B", has=["OpCompositeConstruct"])
