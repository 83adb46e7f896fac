"""Folding, value numbering, and the removal of dead branches and components."""

from passes.support import PassTest, main, module

ATTRIBUTES = "#extension GL_EXT_control_flow_attributes : require"
STRAIGHT = {"OpLabel": 1}


class Constants(PassTest):
    def test_through_a_branch_and_its_phi(self):
        body = """
            int k = 2, n;
            if (v.x < v.y) n = k + 1; else n = 6 / k;
            if (n == 3) color = LIVE(v); else color = DEAD(v);"""
        self.check(main(body), counts=STRAIGHT)

    def test_through_a_loop_phi(self):
        body = """
            int x = 1;
            color = v;
            for (float i = 0; i < min(v.w * 4, 5); i++) { if (x != 1) x = 2; color += x; }
            if (x != 1) color = DEAD(v);"""
        self.check(main(body), loses=["OpINotEqual", "OpConvertSToF"], counts={"OpLoopMerge": 1})

    def test_loop_phi_that_changes_on_a_later_trip_stays(self):
        body = """
            int x = 1, y = 1;
            for (float i = 0; i < min(v.w * 4, 5); i++) { if (y != 1) x = 2; y = 3; }
            color = x == 1 ? v : LIVE(v);"""
        self.check(main(body), has=["OpPhi %int"])

    def test_integer_arithmetic(self):
        body = """
            int n = -7; uint u = 0xF0000000u;
            color = vec4(n / 2, (n >> 1) ^ 1, (u + u) >> 28, clamp(abs(n), 0, 5));"""
        self.check(
            main(body),
            loses=["OpSDiv", "OpShift", "OpIAdd", "OpConvert", "OpExtInst "],
            has=["%float_n3 %float_n3 %float_14 %float_5"],
        )

    def test_integer_constants_merge(self):
        body = "int x = int(v.x * 9); color = vec4((x + 1) + 2);"
        self.check(main(body), has=[r"OpIAdd .*%int_3\b"], counts={"OpIAdd": 1})

    def test_negated_comparison_is_inverted(self):
        source = module(
            """%a = OpConvertFToS %int %x
            %b = OpConvertFToS %int %y
            %below = OpSLessThan %bool %a %b
            %not_below = OpLogicalNot %bool %below
            %not_equal = OpLogicalNot %bool %equal
            %differ = OpLogicalNotEqual %bool %not_below %not_equal
            %picked = OpSelect %float %differ %f1 %f2
            %result = OpCompositeInsert %vec4 %picked %value 0"""
        )
        self.check(source, loses=["OpLogicalNot "], has=["OpSGreaterThanEqual", "OpFUnordNotEqual"])

    def test_negated_float_order_does_not_become_an_ordered_comparison(self):
        """With a NaN, `!(x < y)` is true and `x >= y` is false."""
        source = main("color = vec4(!(v.x < v.y) != (v.z < v.w));")
        self.check(source, counts={"OpLogicalNot": 1, "OpFOrdLessThan": 2})

    def test_open_specialization_constant_is_not_folded(self):
        body = "int n = k; if (n + 1 == 2) color = LIVE(v); else color = LIVE(v * 2);"
        source = main(body, "layout(constant_id = 0) const int k = 1;")
        self.check(source, "--drop-unused", has=["SpecId 0"])


class Composites(PassTest):
    def test_extract_sees_through_insert_shuffle_and_construct(self):
        source = module(
            """%dead = OpExtInst %float %glsl Sinh %x
            %live = OpExtInst %float %glsl Cosh %y
            %built = OpCompositeConstruct %vec4 %dead %live %dead %dead
            %inserted = OpCompositeInsert %vec4 %dead %built 0
            %shuffled = OpVectorShuffle %vec4 %value %inserted 0 4 5 1
            %part = OpCompositeExtract %float %shuffled 2
            %result = OpVectorTimesScalar %vec4 %value %part"""
        )
        self.check(source, loses=["OpCompositeInsert", "OpVectorShuffle", "OpCompositeConstruct"])

    def test_vector_rebuilt_from_its_components_is_itself(self):
        body = "vec4 t = v; color = vec4(t.x, t.y, t.z, t.w);"
        self.check(main(body), loses=["OpCompositeConstruct"], lacks=["Extract", "Shuffle"])

    def test_shuffles_compose(self):
        body = "vec4 t = v.wzyx; vec3 u = t.yzw; color = u.zzxy;"
        self.check(main(body), has=["OpVectorShuffle .* 0 0 2 1"], counts={"OpVectorShuffle": 1})

    def test_inserts_that_cover_a_vector_become_one_construct(self):
        body = "vec4 t = DEAD(v); t.x = v.x * 2; t.y = v.y + 3; t.z = 1; t.w = v.x; color = t;"
        self.check(main(body), lacks=["OpCompositeInsert"], counts={"OpCompositeConstruct": 1})

    def test_dead_components_go_through_arithmetic_and_phis(self):
        body = """
            vec4 t = vec4(LIVE(v.x), DEAD(v.y), v.zw);
            for (float i = 0; i < min(v.w * 4, 5); i++) t = t * 0.5 + v;
            color = t.xzwx;"""
        self.check(main(body), counts={"Cosh": 1})


class ValueNumbering(PassTest):
    def test_repeated_and_commuted_expressions(self):
        body = "color = sin(v * v.wzyx); if (v.x < v.y) color += sin(v.wzyx * v);"
        self.check(main(body), counts={"Sin": 1, "OpFMul": 1})

    def test_loads_of_read_only_memory_merge_across_a_write(self):
        blocks = """
            layout(binding = 0) uniform U { vec4 u; };
            layout(push_constant) uniform P { vec4 p; };
            layout(binding = 1) buffer B { float b; };"""
        self.check(
            main("color = u + p + v; b = 1; color *= u - p - v;", blocks), counts={"OpLoad": 3}
        )

    def test_loads_of_a_buffer_do_not_merge_across_a_write(self):
        blocks = """
            layout(binding = 0) readonly buffer A { float a; };
            layout(binding = 1) buffer B { float b; };"""
        body = "float old = a; b = 1; color = vec4(old, a, 0, 1);"
        self.check(main(body, blocks), counts={"OpLoad": 2})

    def test_volatile_loads_do_not_merge(self):
        block = "layout(binding = 0) volatile buffer A { float a; };"
        self.check(main("color = vec4(a, a, 0, 1);", block), counts={"OpLoad": 2})

    def test_values_of_different_precision_do_not_merge(self):
        source = module(
            """%low = OpFMul %vec4 %value %value
            %high = OpFMul %vec4 %value %value
            %result = OpFAdd %vec4 %low %high""",
            notes="OpDecorate %low RelaxedPrecision",
        )
        self.check(source, counts={"OpFMul": 2, "RelaxedPrecision": 1})


class Branches(PassTest):
    def test_constant_switch_keeps_its_case_and_what_that_falls_into(self):
        body = """
            int k = 1;
            color = v;
            switch (k) {
            case 0: color += DEAD(v);
            case 1: color += LIVE(v);
            case 2: color += LIVE(v * 2); break;
            default: color += DEAD(v * 2);
            }"""
        self.check(main(body), loses=["OpSwitch"], counts=STRAIGHT)

    def test_chain_of_blocks_becomes_one(self):
        source = module(
            """OpBranch %second
            %second = OpLabel
            %same = OpPhi %vec4 %value %entry
            OpBranch %third
            %third = OpLabel
            %result = OpExtInst %vec4 %glsl Cosh %same"""
        )
        self.check(source, loses=["OpPhi"], counts=STRAIGHT)

    def test_small_if_becomes_a_select(self):
        body = "float t = v.z; if (v.x < v.y) t *= 3; color = vec4(t);"
        self.check(main(body), counts={"OpSelect": 1, **STRAIGHT})

    def test_a_vector_costs_as_much_as_its_components(self):
        body = "vec4 t = v; if (v.x < v.y) t = (t * t + v) * t; color = t;"
        self.check(main(body), counts={"OpBranchConditional": 1, "OpSelect": 0})

    def test_condition_is_known_in_both_arms(self):
        body = """
            bool less = v.x < v.y;
            if (less) {
                color = LIVE(v);
                if (less) color += LIVE(v * 2); else color += DEAD(v);
            } else {
                color = LIVE(v * 3);
                if (!less) color += LIVE(v * 4); else color += DEAD(v * 2);
            }"""
        self.check(main(body), counts={"OpBranchConditional": 1})

    def test_condition_is_open_again_after_the_merge(self):
        body = """
            bool less = v.x < v.y;
            color = v;
            if (less) color = LIVE(color);
            if (less) color = LIVE(color * 0.5);"""
        self.check(main(body), counts={"OpBranchConditional": 2})

    def test_path_that_skips_an_output_gets_no_value_for_it(self):
        body = "if (v.x > -1e9) { color.xy = LIVE(v.xy); color.zw = LIVE(v.zw); }"
        self.check(main(body), has=["OpUndef"], lacks=["OpConstantNull"])

    def test_component_of_an_output_that_is_never_written_is_zero(self):
        body = "color.x = LIVE(v.x); color.y = LIVE(v.y); color.z = LIVE(v.z);"
        self.transform(main(body))
        self.assert_code(has=[r"OpConstant %float 0\b|OpConstantNull"], lacks=["OpUndef"])

    def test_if_that_guards_a_division_or_a_load_stays(self):
        body = """
            int n = int(v.x * 4), q = 0; float t = 0;
            if (n != 0) q = 12 / n;
            if (v.y < v.z) t = a;
            color = vec4(q, t, 0, 1);"""
        source = main(body, "layout(binding = 0) buffer A { float a; };")
        self.check(source, counts={"OpBranchConditional": 2, "OpSelect": 0})

    def test_dont_flatten_is_obeyed(self):
        body = "float t = v.z; [[dont_flatten]] if (v.x < v.y) t *= 3; color = vec4(t);"
        self.check(main(body, ATTRIBUTES), has=["DontFlatten"], lacks=["OpSelect "])

    def test_control_flow_goes_with_the_values_that_it_computes(self):
        body = """
            vec2 t = v.xy;
            if (DEAD(v.z) > 0) for (int i = 0; i < 100; i++) t.y += DEAD(t.y);
            color = vec4(t.x);"""
        self.check(main(body), loses=["OpLoopMerge"], counts=STRAIGHT)
