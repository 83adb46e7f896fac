"""Capabilities and extensions go with their last use, and no sooner."""

import re

import harness
from opt.support import TestCase
from passes.support import module

EXTENSIONS = """
    KHR_shader_subgroup_ballot KHR_shader_subgroup_clustered
    EXT_shader_explicit_arithmetic_types EXT_nonuniform_qualifier EXT_shader_image_load_formatted
    ARB_sparse_texture_clamp"""
TEXTURE = "uniform sampler2D t;"
# For each capability: a resource, and a float that needs it.
USES = {
    "Float64": ("", "float(sqrt(double(v.x)))"),
    "Int64": ("", "float(int64_t(v.x) * 3)"),
    "Int8": ("", "float(int8_t(v.x) * int8_t(v.y))"),
    "UniformAndStorageBuffer16BitAccess": ("uniform U { float16_t h; };", "float(h)"),
    "Sampled1D": ("uniform sampler1D t;", "texture(t, v.x).x"),
    "ImageBuffer": ("layout(r32f) uniform imageBuffer t;", "imageLoad(t, 0).x"),
    "SampledCubeArray": ("uniform samplerCubeArray t;", "texture(t, v).x"),
    "ImageMSArray": ("layout(r32f) uniform image2DMSArray t;", "imageLoad(t, ivec3(v), 0).x"),
    "StorageImageExtendedFormats": ("layout(rg8) uniform image2D t;", "imageLoad(t, ivec2(v)).x"),
    "StorageImageReadWithoutFormat": ("uniform image2D t;", "imageLoad(t, ivec2(v)).x"),
    "ImageQuery": (TEXTURE, "textureSize(t, 0).x"),
    "MinLod": (TEXTURE, "textureClampARB(t, v.xy, v.z).x"),
    "ImageGatherExtended": (TEXTURE, "textureGatherOffset(t, v.xy, ivec2(v.zw)).x"),
    "SampledImageArrayNonUniformIndexing": (
        "uniform sampler2D t[];",
        "texture(t[nonuniformEXT(int(v.z))], v.xy).x",
    ),
    "GroupNonUniformBallot": ("", "subgroupBroadcastFirst(v.x)"),
    "GroupNonUniformClustered": ("", "subgroupClusteredAdd(v.x, 4)"),
    "InterpolationFunction": ("", "interpolateAtCentroid(v).x"),
    "DerivativeControl": ("", "dFdxFine(v.x)"),
    "Geometry": ("", "gl_PrimitiveID"),
}


class FeaturesTest(TestCase):
    def declared(self, *flags):
        return set(re.findall(r'Op(?:Capability|Extension) "?(\w+)', self.listing(*flags)))

    def compile_use(self, capability, color):
        resource, value = USES[capability]
        self.compile(
            "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS.split())
            + (resource and f"layout(binding = 0) {resource}")
            + "layout(location = 0) in vec4 v; layout(location = 0) out vec4 color;"
            + f"void main() {{ float x = {value}; color = vec4({color}); }}"
        )

    def assemble(self, features):
        body = "%result = OpCopyObject %vec4 %value"
        harness.assemble(module(body, capabilities=features), self.input)

    def test_each_stays_while_it_is_used(self):
        for capability in USES:
            with self.subTest(capability):
                self.compile_use(capability, "x")
                self.assertIn(capability, self.declared("-O"))

    def test_each_goes_with_its_last_use(self):
        for capability in USES:
            with self.subTest(capability):
                self.compile_use(capability, "v")
                self.assertIn(capability, self.declared())
                self.assertLessEqual(self.declared("-O"), {"Shader", "GroupNonUniform"})

    def test_a_declaration_for_reflection_is_a_use(self):
        self.compile_use("Sampled1D", "v")
        self.assertIn("Sampled1D", self.declared("-O", "--preserve-bindings"))

    def test_an_extension_goes_with_its_capability(self):
        self.assemble('OpCapability StorageInputOutput16 OpExtension "SPV_KHR_16bit_storage"')
        self.assertEqual(self.declared("-O"), {"Shader"})

    def test_one_stays_that_is_all_that_implies_another(self):
        self.assemble("OpCapability GroupNonUniformQuad")
        self.assertIn("GroupNonUniformQuad", self.declared("-O"))
        self.assemble("OpCapability GroupNonUniformQuad OpCapability GroupNonUniform")
        self.assertEqual(self.declared("-O"), {"Shader", "GroupNonUniform"})

    def test_those_stay_whose_declaration_may_matter(self):
        kept = {"VariablePointers", "SampleRateShading", "DemoteToHelperInvocation"}
        extension = "SPV_EXT_demote_to_helper_invocation"
        self.assemble(
            " ".join(f"OpCapability {name}" for name in kept) + f' OpExtension "{extension}"'
        )
        self.assertEqual(self.declared("-O"), {"Shader", extension, *kept})
