"""The interface check that the other tests rely on must notice a mismatch."""

from link.support import FRAGMENT, MESH_EXTENSION, VERTEX, LinkTest
from validate import mismatches


class InterfaceCheck(LinkTest):
    def faults(self, **stages):
        for stage, source in stages.items():
            self.compile(stage, source)
        return "\n".join(mismatches(self.folder / "in"))

    def test_accepts_an_unread_output(self):
        self.assertEqual(self.faults(vert=VERTEX, frag=FRAGMENT), "")

    def test_rejects_another_location_component_or_type(self):
        for declaration in (
            "IN(2) vec4 v;",
            "layout(location = 0, component = 1) in float v;",
            "IN(0) flat ivec4 v;",
            "IN(0) vec4 v[2];",
        ):
            with self.subTest(declaration):
                fragment = declaration + "void main() {}"
                self.assertIn("frag reads", self.faults(vert=VERTEX, frag=fragment))

    def test_rejects_patch_on_one_side(self):
        faults = self.faults(
            tesc="OUT(0) vec4 v[]; void main() {}", tese="IN(0) patch vec4 v; void main() {}"
        )
        self.assertIn("patch location 0", faults)

    def test_rejects_per_primitive_on_one_side(self):
        faults = self.faults(
            mesh="OUT(0) vec4 v[]; void main() {}",
            frag=MESH_EXTENSION + "IN(0) perprimitiveEXT vec4 v; void main() {}",
        )
        self.assertIn("per-primitive", faults)

    def test_rejects_builtin_blocks_that_differ(self):
        faults = self.faults(
            vert="out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = a; }",
            geom="void main() { gl_Position = gl_in[0].gl_Position; }",
        )
        self.assertIn("builtin block", faults)
