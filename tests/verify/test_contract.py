"""The checks that come before drawing."""

import json

import harness
from verify.support import FRAGMENT, VERTEX, VerifyTest

TESS_CONTROL = """
    patch OUT(0) vec4 p;
    void main() { p = gl_in[0].gl_Position; gl_TessLevelOuter[ID] = 1; }"""
MESH = """
    perprimitiveEXT OUT(0) vec4 v[];
    void main() { SetMeshOutputsEXT(3, 1); v[0] = vec4(1); }"""


def uniform_block(layout):
    return f"layout({layout}) uniform Block {{ vec4 value; }} block;"


class ContractTest(VerifyTest):
    def assert_invalid(self, detail, **stages):
        self.assert_verdict(self.build(**{"vert": VERTEX} | stages), "invalid", detail)


class Stages(ContractTest):
    def test_a_missing_stage(self):
        manifest = self.build(vert=VERTEX, frag=FRAGMENT)
        (self.folder / "changed/sky/pipeline.json").write_text(json.dumps({"stages": ["vert.spv"]}))
        self.assert_verdict(manifest, "invalid", "the fragment stage is missing")

    def test_a_new_stage(self):
        manifest = self.build(vert=VERTEX)
        self.compile("changed", "sky", "frag", FRAGMENT)
        self.assert_verdict(manifest, "invalid", "the fragment stage is new")


class Matching(ContractTest):
    def build_pair(self):
        """Two varyings that share location 0."""
        declarations = """
            layout(location = 0) {0} vec2 low; layout(location = 0, component = 2) {0} vec2 high;"""
        return self.build(
            vert=declarations.format("out")
            + "void main() { gl_Position = a; low = a.zw; high = a.xy; }",
            frag=declarations.format("in") + "void main() { color = vec4(low, high); }",
        )

    def test_another_location(self):
        self.assert_invalid(
            "fragment input at location 1 component 0 has no output",
            frag="IN(CHANGE(0, 1)) vec4 v; void main() { color = v; }",
        )

    def test_another_component(self):
        self.assert_invalid(
            "location 0 component 1 has no output",
            vert="OUT(0) float v; void main() { gl_Position = a; v = a.x; }",
            frag="""
                layout(location = 0, component = CHANGE(0, 1)) in float v;
                void main() { color = vec4(v); }""",
        )

    def test_another_type(self):
        for output in ("ivec4", "vec3"):
            with self.subTest(output):
                self.assert_invalid(
                    "has another type",
                    vert=f"""
                        #define T CHANGE(vec4, {output})
                        OUT(0) T v; void main() {{ gl_Position = a; v = T(a); }}""",
                    frag=FRAGMENT,
                )

    def test_a_longer_output(self):
        self.assert_invalid(
            "needs maintenance4",
            frag="IN(0) CHANGE(vec4, vec2) v; void main() { color = v.xyxy; }",
        )

    def test_patch(self):
        self.assert_invalid(
            "tess_evaluation input at location 0 .* on Patch",
            tesc=TESS_CONTROL,
            tese="""
                CHANGE(patch IN(0) vec4 p, IN(0) vec4 p[]);
                void main() { gl_Position = CHANGE(p, p[0]); }""",
        )

    def test_per_primitive(self):
        manifest = self.build(
            mesh=MESH,
            frag="""
                #extension GL_EXT_mesh_shader : require
                CHANGE(perprimitiveEXT, flat) IN(0) vec4 v; void main() { color = v; }""",
        )
        self.assert_verdict(manifest, "invalid", "on PerPrimitiveEXT")

    def test_overlap(self):
        manifest = self.build_pair()
        self.edit("changed", "vert", "%high Component 2", "%high Component 1")
        self.assert_verdict(manifest, "invalid", "vertex output at location 0 .* overlaps")

    def test_mixed_interpolation(self):
        manifest = self.build_pair()
        self.assert_verdict(manifest, "same")
        location = "OpDecorate %high Location 0"
        self.edit("changed", "frag", location, f"{location}\nOpDecorate %high Centroid")
        self.assert_verdict(manifest, "invalid", "interpolated unlike")

    def test_an_integer_that_is_not_flat(self):
        manifest = self.build(
            vert="OUT(0) int v; void main() { gl_Position = a; v = 1; }",
            frag="flat IN(0) int v; void main() { color = vec4(v); }",
        )
        self.edit("changed", "frag", "OpDecorate %v Flat", "")
        self.assert_verdict(manifest, "invalid", "is not Flat")

    def test_a_fault_of_the_original_is_tolerated_and_hides_no_other(self):
        fragment = "IN({}) vec4 v; IN(5) vec4 unmatched; void main() {{ color = v; }}"
        self.assert_verdict(self.build(vert=VERTEX, frag=fragment.format(0)), "same")
        self.assert_invalid("location 7", frag=fragment.format("CHANGE(0, 7)"))


class Layout(ContractTest):
    def test_another_binding_or_set(self):
        for layout, detail in (
            ("binding = CHANGE(0, 1)", "set 0 binding 1"),
            ("binding = 0, set = CHANGE(0, 2)", "set 2 binding 0"),
        ):
            with self.subTest(detail):
                fragment = uniform_block(layout) + "void main() { color = block.value; }"
                self.assert_invalid(f"fragment stage needs {detail}, which", frag=fragment)

    def test_a_resource_that_moves_to_another_stage(self):
        for layout, detail in (("binding = 0", "set 0 binding 0"), ("push_constant", "push")):
            with self.subTest(layout):
                block = uniform_block(layout)
                self.assert_invalid(
                    f"fragment stage needs {detail}",
                    vert=block + "void main() { gl_Position = a + block.value; }",
                    frag=f"""
                        CHANGE(struct {{ vec4 value; }} block;, {block})
                        void main() {{ color = block.value; }}""",
                )

    def test_a_binding_that_was_only_declared(self):
        """From SPIR-V 1.4 on, glslang lists it in the entry point, and that counts as use."""
        fragment = f"""
            {uniform_block("binding = 0")}
            void main() {{ color = CHANGE(vec4(1), block.value); }}"""
        manifest = self.build(vert=VERTEX, frag=fragment)
        for version in ("original", "changed"):
            self.compile(version, "sky", "frag", fragment, "--target-env", "vulkan1.0")
        self.assert_verdict(manifest, "invalid", "fragment stage needs set 0 binding 0")

    def test_another_type_of_descriptor(self):
        self.assert_invalid(
            "another type of descriptor",
            frag="""
                layout(binding = 0) CHANGE(uniform, readonly buffer) Block { vec4 value; };
                void main() { color = value; }""",
        )

    def test_a_longer_descriptor_array(self):
        self.assert_invalid(
            "more descriptors",
            frag="""
                layout(binding = 0) uniform sampler2D maps[CHANGE(2, 3)];
                void main() { color = texture(maps[1], vec2(0)); }""",
        )

    def test_push_constants_outside_the_range(self):
        self.assert_invalid(
            "needs push constants",
            frag="""
                layout(push_constant) uniform Block { layout(offset = CHANGE(16, 0)) vec4 value; };
                void main() { color = value; }""",
        )

    def test_a_new_attribute(self):
        self.assert_invalid(
            "vertex attribute at location 2 component 0 is new",
            vert="IN(CHANGE(1, 2)) vec4 b; void main() { gl_Position = a + b; }",
        )

    def test_a_retyped_attribute(self):
        self.assert_invalid(
            "vertex attribute at location 1 component 0 is retyped",
            vert="IN(1) CHANGE(vec4, ivec4) b; void main() { gl_Position = a + b; }",
        )

    def test_a_retyped_fragment_output(self):
        self.assert_invalid(
            "fragment output at location 1 component 0 is retyped",
            frag="OUT(1) CHANGE(vec4, vec2) extra; void main() { color = vec4(1); extra.x = 1; }",
        )

    def test_what_is_unused_may_go(self):
        manifest = self.build(
            vert=f"""
                CHANGE(IN(1) vec4 b; {uniform_block("binding = 0")}, const int nothing = 0;)
                OUT(0) vec4 v;
                void main() {{ gl_Position = a; v = CHANGE(b + block.value, a); }}""",
            frag="void main() { color = vec4(1); }",
        )
        self.assert_verdict(manifest, "same")


class MayRead(ContractTest):
    """The changed fragment stage loads what a varying brought to the original."""

    BUFFER = "layout(set = 1, binding = 2) uniform", {"set": 1, "binding": 2}
    PUSH_CONSTANTS = "layout(push_constant) uniform", "push_constants"

    def build_reload(self, qualifiers, member="vec4 value;"):
        return self.build(
            vert=f"""
                {qualifiers} Block {{ vec4 value; }} block;
                OUT(0) vec4 v; void main() {{ gl_Position = a; v = block.value; }}""",
            frag=f"""
                CHANGE(flat IN(0) vec4 v, {qualifiers} Block {{ {member} }} block);
                void main() {{ color = CHANGE(v, block.value); }}""",
        )

    def promise(self, version, vert=(), frag=()):
        stages = [
            {"module": "vert.spv", "may_read": vert},
            {"module": "frag.spv", "may_read": frag},
        ]
        manifest = self.folder / version / "sky/pipeline.json"
        manifest.write_text(json.dumps({"name": "sky", "stages": stages}))

    def test_a_promised_resource_is_in_the_layout(self):
        for qualifiers, resource in (self.BUFFER, self.PUSH_CONSTANTS):
            with self.subTest(resource):
                manifest = self.build_reload(qualifiers)
                self.promise("original", frag=[{"set": 5, "binding": 5}, resource])
                changed = self.folder / "changed"
                harness.draw(manifest, changed, environment=harness.VALIDATION_LAYER)

    def test_all_declarations_of_a_promised_buffer_see_the_same_bytes(self):
        qualifiers, resource = self.BUFFER
        manifest = self.build_reload(qualifiers)
        fragment = f"""
            layout(constant_id = 0) const float gain = 1;
            {qualifiers} Longer {{ vec4 value, more; }} block;
            flat IN(0) vec4 v; void main() {{ color = gain * CHANGE(v, block.value); }}"""
        for version in ("original", "changed"):
            self.compile(version, "sky", "frag", fragment)
        stages = ["vert.spv", {"module": "frag.spv", "may_read": [resource]}]
        stages[1]["specialize"] = {"0": 0.5}
        manifest.write_text(json.dumps({"name": "sky", "stages": stages}))
        self.assert_verdict(manifest, "same")

    def test_other_promises_do_not_count(self):
        others = [{"set": 0, "binding": 0}, {"set": 0, "binding": 2}, {"set": 1, "binding": 1}]
        for (qualifiers, resource), (_, other) in (
            (self.BUFFER, self.PUSH_CONSTANTS),
            (self.PUSH_CONSTANTS, self.BUFFER),
        ):
            with self.subTest(resource):
                manifest = self.build_reload(qualifiers)
                self.promise("original", vert=[resource], frag=[other, *others])
                self.promise("changed", frag=[resource])
                self.assert_verdict(manifest, "invalid", "fragment stage needs (set 1|push)")

    def test_a_storage_buffer_cannot_be_promised(self):
        manifest = self.build_reload("layout(set = 1, binding = 2) readonly buffer")
        self.promise("original", frag=[self.BUFFER[1]])
        self.assert_verdict(manifest, "invalid", "fragment stage needs set 1 binding 2")

    def test_push_constants_that_no_stage_declares(self):
        qualifiers, resource = self.PUSH_CONSTANTS
        manifest = self.build_reload(qualifiers, "layout(offset = 16) vec4 value;")
        self.promise("original", frag=[resource])
        self.assert_verdict(manifest, "invalid", "fragment stage needs push constants")


class Features(ContractTest):
    def setUp(self):
        super().setUp()
        self.manifest = self.build(vert=VERTEX, frag=FRAGMENT)

    def declare(self, version, stage, declaration):
        self.edit(version, stage, "OpCapability Shader", f"OpCapability Shader\n{declaration}")

    def test_a_new_capability(self):
        self.declare("changed", "frag", "OpCapability Float64")
        self.assert_verdict(self.manifest, "invalid", "fragment stage needs capability 10")

    def test_a_capability_of_another_original_stage_is_allowed(self):
        self.declare("changed", "frag", "OpCapability Float64")
        self.declare("original", "vert", "OpCapability Float64")
        self.assert_verdict(self.manifest, "same")

    def test_a_new_extension(self):
        self.declare("changed", "vert", 'OpExtension "SPV_KHR_multiview"')
        self.assert_verdict(self.manifest, "invalid", "vertex stage needs SPV_KHR_multiview")

    def test_a_newer_version(self):
        self.compile("changed", "sky", "frag", FRAGMENT, "--target-env", "vulkan1.3")
        self.assert_verdict(self.manifest, "invalid", r"needs SPIR-V 1\.6")


class SampleShading(ContractTest):
    def test_a_lost_sample_id(self):
        self.assert_invalid(
            "sample shading",
            frag="void main() { CHANGE(int unused = gl_SampleID,); color = vec4(1); }",
        )
