"""The rules of docs/legality.md, section 10: what folds, and where it must not."""

from passes.support import PassTest, main, module

# x * 0, x + 0 and x - x, each of which is wrong for an infinity, a NaN or a signed zero.
LOOSE = """
    %product = OpFMul %float %x %f0
    %sum = OpFAdd %float %y %f0
    %difference = OpFSub %float %x %x
    %result = OpCompositeConstruct %vec4 %product %sum %difference %f1"""
ALL_KEPT = {"OpFMul": 1, "OpFAdd": 1, "OpFSub": 1}
TIMES_ZERO = r"OpFMul %float \S+ %float_0\s"
INEXACT_SUM = """
    %sum = OpFAdd %float %f1 %small
    %result = OpCompositeInsert %vec4 %sum %value 0"""
SMALL = "%small = OpConstant %float 0x1.8p-24"


def mode(name):
    return {"capabilities": f"OpCapability {name}", "modes": f"OpExecutionMode %main {name} 32"}


class Default(PassTest):
    def test_identities(self):
        self.check(module(LOOSE), loses=list(ALL_KEPT))

    def test_product_with_zero_frees_a_varying(self):
        vertex = """
            OUT(0) vec4 v; OUT(1) vec4 fog;
            void main() { gl_Position = a; v = a; fog = DEAD(a); }"""
        fragment = main("float k = 0, one = 1; color = v * one + fog * k;", "IN(1) vec4 fog;")
        self.transform(fragment, vert=vertex)
        self.assert_code(loses=["OpVectorTimesScalar", "OpFAdd"])
        self.assert_code("vert", loses=["Location 1"])
        self.assert_same()

    def test_core_and_extended_arithmetic_on_constants(self):
        body = """
            float t = -2.5;
            color = vec4(t * t + 0.75, floor(t), max(abs(t), 4), clamp(t, -1, 1) / 0.5);"""
        self.check(
            main(body),
            loses=["OpFMul", "OpFAdd", "OpFDiv", "OpExtInst "],
            has=["%float_7 %float_n3 %float_4 %float_n2"],
        )

    def test_each_step_rounds_to_its_width(self):
        body = (
            "float big = 16777216, t = 4097; color = vec4(big + 1 - big, t * t - 16785408, 2, 2);"
        )
        self.check(main(body), has=["%float_0 %float_0 %float_2 %float_2"])

    def test_transcendentals_fold_unless_they_are_precise(self):
        body = "float t = 0.7; vec4 c = vec4(sin(t), exp(t), log(t), pow(t, t)); color = c;"
        self.check(main(body), loses=["OpExtInst "])
        source = module(
            "%e = OpExtInst %float %glsl Exp %f2\n%result = OpCompositeInsert %vec4 %e %value 0",
            notes="OpDecorate %e NoContraction",
        )
        self.check(source, counts={"Exp": 1})

    def test_a_hash_is_left_to_the_driver(self):
        body = "float t = 78.233; color = v + fract(sin(t) * 43758.5);"
        self.check(main(body), counts={"Sin": 1})

    def test_nothing_is_reassociated_or_distributed(self):
        body = "color = vec4((v.x + 3) + 5, v.y * v.z + v.y * v.w, 0, 1);"
        self.check(main(body), counts={"OpFAdd": 3, "OpFMul": 2})


class Exact(PassTest):
    def test_precise(self):
        body = "precise vec4 t = vec4(v.x * 0.0, v.y + 0.0, v.z - v.z, v.w * 1.0); color = t;"
        self.check(main(body), counts={**ALL_KEPT, "OpFMul": 2, "NoContraction": 4})

    def check_vertex(self, source):
        self.transform(main("color = v;"), vert=source)
        self.assert_code("vert", has=[TIMES_ZERO], counts={"OpFMul": 1})
        self.assert_same()

    def test_position_but_not_the_varying_beside_it(self):
        self.check_vertex("""
            OUT(0) vec4 v;
            void main() { gl_Position = a + a.x * 0.0; v = a + DEAD(a.y) * 0.0; }""")

    def test_condition_that_selects_the_position(self):
        self.check_vertex("""
            OUT(0) vec4 v;
            void main() { v = a; gl_Position = a; if (a.x * 0.0 < a.y) gl_Position = a.yxzw; }""")

    def test_invariant_output(self):
        self.check_vertex("""
            OUT(0) invariant vec4 v;
            void main() { gl_Position = a; v = a + a.x * 0.0; }""")

    def check_upstream(self, **stages):
        """The later stages need `exact` to the bit, and only pass `loose` on."""
        vertex = """
            OUT(0) vec4 exact; OUT(1) vec4 loose;
            void main() { exact = a + a.x * 0.0; loose = a + DEAD(a.y) * 0.0; gl_Position = a; }"""
        self.transform(main("color = v;"), vert=vertex, **stages)
        self.assert_code("vert", has=[TIMES_ZERO], counts={"OpFMul": 1})
        self.assert_same()

    def tessellate(self, level, position):
        self.check_upstream(
            tesc=f"""
                IN(0) vec4 exact[]; IN(1) vec4 loose[];
                OUT(0) vec4 position[]; OUT(1) vec4 tint[];
                void main() {{
                    position[ID] = {position}; tint[ID] = loose[ID];
                    gl_TessLevelInner[0] = 2;
                    gl_TessLevelOuter[ID] = {level};
                }}""",
            tese="""
                IN(0) vec4 position[]; IN(1) vec4 tint[]; OUT(0) vec4 v;
                void main() {
                    gl_Position = mat3x4(position[0], position[1], position[2]) * gl_TessCoord;
                    v = tint[0] + gl_TessCoord.x;
                }""",
        )

    def test_position_two_stages_later(self):
        self.tessellate(level="2", position="exact[ID]")

    def test_tessellation_level_in_the_next_stage(self):
        self.tessellate(level="2 + abs(exact[ID].x)", position="gl_in[ID].gl_Position")


class Modes(PassTest):
    def test_signed_zero_inf_nan_preserve(self):
        self.check(module(LOOSE, **mode("SignedZeroInfNanPreserve")), counts=ALL_KEPT)

    def test_default_rounding_is_to_nearest(self):
        self.check(module(INEXACT_SUM, types=SMALL), loses=["OpFAdd"], has=[r"%float 1\.0000001"])

    def test_rounding_towards_zero(self):
        source = module(INEXACT_SUM, types=SMALL, **mode("RoundingModeRTZ"))
        self.check(source, has=["RoundingModeRTZ 32"], lacks=[r"%float 1\.0000001"])

    def test_flush_to_zero_keeps_the_product_that_flushes(self):
        body = "%t = OpFMul %float %x %f1 %result = OpCompositeInsert %vec4 %t %value 0"
        self.check(module(body, **mode("DenormFlushToZero")), counts={"OpFMul": 1})

    def fast_math(self, *, modes="", **parts):
        capabilities = 'OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"'
        self.check(module(LOOSE, capabilities=capabilities, modes=modes, **parts), counts=ALL_KEPT)

    def test_fast_math_default_without_freedoms(self):
        self.fast_math(modes="OpExecutionModeId %main FPFastMathDefault %float %i0")

    def test_fast_math_decoration_without_the_needed_freedoms(self):
        results = ("%product", "%sum", "%difference")
        self.fast_math(notes=" ".join(f"OpDecorate {x} FPFastMathMode AllowRecip" for x in results))
