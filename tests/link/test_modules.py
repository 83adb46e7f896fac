"""What becomes of a module as a whole: resources, debug information, versions and unknowns."""

import struct

import harness
from link.support import FRAGMENT, VERTEX, LinkTest
from spirv import HEADER_WORDS, Op, instructions

# Only the dead output uses an attribute, a texture, a buffer and a specialization constant.
RESOURCES = """
    IN(1) vec2 uv;
    layout(binding = 3) uniform sampler2D heights;
    layout(binding = 4) uniform Fog { mat2 transform; } fog;
    layout(constant_id = 9) const float density = 0.5;
    OUT(0) vec4 used; OUT(1) vec4 unused;
    void main() {
        gl_Position = a;
        used = LIVE(a);
        unused = DEAD(textureLod(heights, fog.transform * uv, density));
    }"""


class Resources(LinkTest):
    def test_what_only_dead_code_used_goes(self):
        self.optimize("--drop-unused", vert=RESOURCES, frag=FRAGMENT)
        self.assert_lacks("vert", "Binding", "SpecId", "Location 1", "OpTypeImage", "OpTypeMatrix")
        self.assert_lacks("vert", '"heights"', '"transform"', '"unused"')
        self.assert_has("vert", 'OpName %used "used"')

    def test_vertex_inputs_keep_their_locations(self):
        self.optimize(vert="IN(6) vec4 b; void main() { gl_Position = b; }")
        self.assert_has("vert", "%b Location 6")

    def test_default_of_an_open_constant_is_not_its_value(self):
        self.optimize(
            "--drop-unused",
            vert=VERTEX,
            frag="""layout(constant_id = 2) const bool enabled = false; IN(0) vec4 v;
                void main() { color = vec4(0); if (enabled) color = LIVE(v); }""",
        )
        self.assert_has("frag", "SpecId 2")


class DebugInformation(LinkTest):
    def optimize_with(self, flag, *options):
        self.optimize(
            *options,
            vert=self.compile("vert", RESOURCES, flag),
            frag=self.compile("frag", FRAGMENT, flag),
        )

    def test_lines_stay_by_default(self):
        self.optimize_with("-g")
        self.assert_has("vert", "OpLine", "OpSource", "OpName")

    def test_debug_info_stays_but_keeps_nothing_alive(self):
        self.optimize_with("-gV", "--drop-unused")
        self.assert_has("vert", "DebugCompilationUnit", "DebugLine")
        self.assert_lacks("vert", "Binding")
        self.assert_locations(vert=1)

    def test_strip_debug_drops_names_and_lines(self):
        self.optimize_with("-g", "--strip-debug")
        self.assert_lacks("vert", "OpLine", "OpSource", "OpName", "OpString", "OpModuleProcessed")

    def test_strip_debug_drops_debug_info(self):
        self.optimize_with("-gVS", "--strip-debug")
        self.assert_lacks("vert", "Debug", "OpString")

    def test_strip_debug_spares_debug_printf(self):
        self.optimize(
            "--strip-debug",
            vert="""#extension GL_EXT_debug_printf : require
                void main() { gl_Position = a; debugPrintfEXT("x is %f", LIVE(a.x)); }""",
        )
        self.assert_has("vert", 'OpString "x is %f"')


class Versions(LinkTest):
    def test_each_version_is_kept(self):
        targets = ["vulkan1.0"] * 3 + ["vulkan1.1"] * 2 + ["vulkan1.2", "vulkan1.3"]
        # A read-back array needs a Private variable, which entry points list from 1.4 on.
        vertex = """OUT(0) vec4 used; OUT(1) vec4 v[2];
            void main() {
                used = LIVE(a); v[0] = a; v[1] = -a; gl_Position = v[gl_VertexIndex & 1];
            }"""
        for minor, target in enumerate(targets):
            with self.subTest(minor=minor):
                flags = ("--target-env", target, "--target-env", f"spirv1.{minor}")
                self.optimize(
                    vert=self.compile("vert", vertex, *flags),
                    frag=self.compile("frag", FRAGMENT, *flags),
                )
                self.assert_has("vert", rf"; Version: 1\.{minor}")
                self.assert_locations(vert=1)


class Unknowns(LinkTest):
    UNASSIGNED_OPCODE = 0xFFF0

    def with_unknown_opcode(self, stage, source):
        path = self.compile(stage, source)
        words = list(struct.unpack_from(f"<{HEADER_WORDS}I", path.read_bytes()))
        for op, args in instructions(path):
            if op == Op.FUNCTION:
                words.append(1 << 16 | self.UNASSIGNED_OPCODE)
            words += [(1 + len(args)) << 16 | op, *args]
        path.write_bytes(struct.pack(f"<{len(words)}I", *words))
        return path

    def with_unknown_extension(self, stage, source):
        text = self.assembly(stage, source)
        last = text.rindex("OpCapability")
        end = text.index("\n", last)
        return self.compile(stage, f'{text[:end]}\nOpExtension "SPV_XYZ_unheard_of"{text[end:]}')

    def assert_copied(self, result, stage, cause):
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, rf"{stage}\.spv.*warning.*({cause})")
        self.assertEqual(self.output(stage).read_bytes(), self.inputs[stage].read_bytes())

    def test_unknown_opcode_freezes_the_outputs_before_it(self):
        result = self.attempt(vert=VERTEX, frag=self.with_unknown_opcode("frag", FRAGMENT))
        self.assert_copied(result, "frag", "opcode|instruction")
        harness.validate(self.output("vert"))
        self.assert_has("vert", "Sinh", "%unused Location 1")

    def test_unknown_extension_freezes_the_inputs_after_it(self):
        result = self.attempt(
            vert=self.with_unknown_extension("vert", VERTEX), frag="IN(1) vec4 unused;" + FRAGMENT
        )
        self.assert_copied(result, "vert", "SPV_XYZ_unheard_of")
        self.assert_valid(result)
        self.assert_has("frag", "%used Location 0")

    def test_interfaces_away_from_an_unknown_module_still_shrink(self):
        result = self.attempt(
            vert=VERTEX,
            geom="IN(0) vec4 i[]; OUT(0) vec4 o; void main() { o = i[0]; EmitVertex(); }",
            frag=self.with_unknown_extension("frag", FRAGMENT),
        )
        self.assert_copied(result, "frag", "SPV_XYZ_unheard_of")
        self.assert_valid(result)
        self.assert_locations(vert=1, geom=1)
