"""Work that is undefined for some operands, or that promises something, sees no new operands."""

from passes.support import PassTest, main, module
from varyings.support import VaryingTest, pair

INTEGERS = "int m = floatBitsToInt(v.x) >> 8, s = floatBitsToInt(v.y) & 63, r = 1;"
ARMS = """OpSelectionMerge %end None
    OpBranchConditional %less %then %end
    %then = OpLabel
    %sum = OpFAdd %float %x %y
    OpBranch %end
    %end = OpLabel
    %chosen = OpPhi %float %sum %then %y %entry
    %result = OpCompositeInsert %vec4 %chosen %value 0"""
FLOAT_CONTROLS = 'OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"'


class Guards(PassTest):
    def guarded(self, work):
        return main(f"{INTEGERS} if (s < 24) r = {work}; color = vec4(r & 255) / 255;")

    def test_work_with_undefined_cases_keeps_its_branch(self):
        for work in ("m << s", "m >> s", "bitfieldExtract(m, s, 8)", "int(v.z)"):
            with self.subTest(work):
                self.check(self.guarded(work), has=["OpBranchConditional"], lacks=["OpSelect "])

    def test_the_same_work_with_safe_constants_loses_it(self):
        for work in ("m << 3", "bitfieldExtract(m, 4, 8)"):
            with self.subTest(work):
                self.check(self.guarded(work), loses=["OpBranchConditional"])

    def test_a_promise_keeps_its_branch(self):
        self.check(module(ARMS), loses=["OpBranchConditional"])
        for capabilities, notes in (
            ("", "OpDecorate %sum Uniform"),
            ("", "OpDecorateId %sum UniformId %subgroup"),
            (FLOAT_CONTROLS, "OpDecorate %chosen FPFastMathMode None"),
            (FLOAT_CONTROLS, "OpDecorate %sum FPFastMathMode NotNaN"),
        ):
            with self.subTest(notes):
                types = "%subgroup = OpConstant %int 3"
                self.transform(module(ARMS, capabilities=capabilities, notes=notes, types=types))
                self.assert_code(has=["OpPhi", notes.split()[2]], lacks=["OpSelect "])

    def test_an_unused_lane_keeps_its_shift_amount(self):
        body = """ivec2 amount = ivec2(floatBitsToInt(v.x), floatBitsToInt(LIVE(v.y))) & 7;
            color = vec4((ivec2(3, 5) << amount).x) / 512;"""
        self.check(main(body), lacks=["OpUndef"])

    def test_volatile_fetches_stay_apart(self):
        extension = "#pragma use_vulkan_memory_model\nlayout(binding = 0) uniform sampler2D map;"
        fetch = "texelFetch(map, ivec2(1), 0)"
        text = self.assembly("frag", main(f"color = v + {fetch} * {fetch};", extension))
        self.transform(text)
        self.assert_code(counts={"OpImageFetch": 1})
        self.transform(text.replace(" Lod %", " Lod|VolatileTexel %"))
        self.assert_code(counts={"OpImageFetch": 2})


class Motion(VaryingTest):
    def test_guarded_work_does_not_move_to_where_it_has_no_guard(self):
        varyings = "IO(0) flat int m; IO(1) flat int s; IO(2) flat float f; IO(3) flat float g;"
        body = "m = int(b.x * 99); s = int(b.y * 99) & 63; f = b.z; g = b.w;"
        color = "vec4(s < 32 ? m << s : 0, gl_FragCoord.x < 0 ? int(f * g * 1e20) : 1, 0, 1)"
        self.build("--move-code", **pair(varyings, body, color))
        self.assert_has("frag", "OpShiftLeftLogical", "OpConvertFToS")
        self.assert_same()
