"""Loads that are narrowed or forwarded, stores that go, and constant tables."""

from link.support import FRAGMENT, count
from passes.support import LOCAL, MESH, TABLE, PassTest, main

MATERIAL = """
    struct M { vec4 layers[24]; mat4 warp; float gloss; };
    layout(binding = 0, row_major) %s B { M m; } b;"""
WHOLE_LOAD = r"OpLoad %M"
FILLED = "int i = int(v.x * 40) & 3; vec4 t[4] = {v, -v, v * v, v}; t[i] = v.wzyx;"


class MeshTest(PassTest):
    def mesh_code(self, body):
        self.optimize(mesh=MESH % body, frag=FRAGMENT)
        return self.text("mesh")


class NarrowLoads(MeshTest):
    def test_parts_of_a_struct(self):
        body = "M m = b.m; color = m.warp[1] * m.gloss + m.layers[5] + v;"
        self.check(main(body, MATERIAL % "uniform"), loses=[WHOLE_LOAD])

    def test_coherent_memory_is_loaded_once(self):
        body = "M m = b.m; color = v * m.gloss;"
        self.check(main(body, MATERIAL % "coherent buffer"), has=[WHOLE_LOAD])

    def test_the_part_is_loaded_before_a_later_store(self):
        body = """s[k] = x; barrier(); vec4 t[3] = s; barrier();
            s[k] = vec4(0); barrier(); x += t[1];"""
        self.assertNotIn("OpLoad %_arr", self.mesh_code(body))


class Forwarding(MeshTest):
    def test_past_a_branch_that_stores_elsewhere(self):
        body = f"{FILLED} vec4 u[2] = {{v, v}}; if (v.y < v.z) u[i & 1] = -v; color = t[i] + u[1];"
        self.check(main(body), counts={"OpLoad": 2})

    def test_not_from_or_past_a_branch_that_stores_there(self):
        body = f"{FILLED} if (v.y < v.z) t[i] = sin(v); color = t[i];"
        self.check(main(body), counts={"OpLoad": 2})

    def test_in_shared_memory_up_to_a_barrier(self):
        body = "s[k] = x; x += s[k]; barrier(); if (k == 0) s[1] = -x; barrier(); x += s[k];"
        self.assertEqual(count("OpLoad %v4float", self.mesh_code(body)), 1)


class Stores(MeshTest):
    def test_to_unread_shared_memory_go_and_the_barrier_stays(self):
        code = self.mesh_code("s[k] = DEAD(x); barrier();")
        self.assertNotIn("OpTypePointer Workgroup", code)
        self.assertIn("OpControlBarrier", code)

    def test_an_atomic_reads(self):
        code = self.mesh_code("if (k == 0) n = 7; barrier(); x.y = atomicOr(n, 0) / 8.0;")
        self.assertIn("OpStore %n", code)


class Tables(PassTest):
    def test_different_tables_stay_apart(self):
        body = "int i = int(v.x * 40) & 3; color = vec4(T[i], S[i], T[3 - i], S[3 - i]);"
        self.check(main(body, TABLE + "const float S[4] = {1, 0, 0.5, 0};"), counts={LOCAL: 2})

    def test_functions_that_stay_share_one(self):
        function = "float f(float x) { return T[int(x * 40) & 3]; }"
        source = main("color = vec4(f(v.x), f(v.y), T[int(v.z * 40) & 3], 1);", TABLE + function)
        frag = self.assembly("frag", source).replace("%float None", "%float DontInline")
        self.check(frag, loses=[LOCAL], has=["OpFunctionCall", r"OpVariable \S+ Private %"])
