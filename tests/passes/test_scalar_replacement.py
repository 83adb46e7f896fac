"""Local aggregates fall into parts. An array with a dynamic index shows a part, since it stays."""

import re

from passes.support import LOCAL, PassTest, main, module

WHOLE = r"OpTypePointer Function %(_struct\w+|S)\b"
INDEX = "int(v.x < v.y)"
PAIR = """
    %pair = OpTypeStruct %vec4 %float
    %local_pair = OpTypePointer Function %pair
    %ones = OpConstantComposite %vec4 %f1 %f1 %f1 %f1"""
ARRAY = """
    %array = OpTypeArray %vec4 %i2
    %local_array = OpTypePointer Function %array"""


def wide(members):
    """A struct with so many members, of which one array must stay in memory."""
    padding = "".join(f"float m{i};" for i in range(members - 1))
    body = f"S s; s.m0 = v.x; s.a[0] = v; s.a[1] = v * 2; color = s.a[{INDEX}] + s.m0;"
    return main(body, f"struct S {{ vec4 a[2]; {padding} }};")


class Splitting(PassTest):
    def test_nested_struct_array_and_matrix(self):
        body = """
            S s;
            s.a[0] = LIVE(v); s.a[1] = DEAD(v); s.m[0] = DEAD(v.xy); s.m[1] = LIVE(v.zw);
            S copy = s;
            color = copy.a[0] + copy.m[1].y;"""
        source = main(body, "struct S { vec4 a[2]; mat2 m; };")
        self.check(source, loses=[LOCAL, "OpTypeArray", "OpTypeMatrix", "OpTypeStruct"])

    def test_member_that_is_never_read_gets_no_variable(self):
        body = f"""
            S s;
            s.a[0] = v; s.a[1] = LIVE(v); s.b[{INDEX}] = DEAD(v.x);
            color = s.a[{INDEX}];"""
        source = main(body, "struct S { vec4 a[2]; float b[3]; };")
        self.check(source, loses=[WHOLE, "OpTypeArray %float"], counts={LOCAL: 1})

    def test_volatile_access_keeps_the_variable_whole(self):
        source = module(
            """%first = OpAccessChain %local_vec4 %s %i0
            OpStore %first %value Volatile
            %result = OpLoad %vec4 %first Volatile""",
            types=PAIR,
            variables="%s = OpVariable %local_pair Function",
        )
        self.check(source, has=[WHOLE], counts={"Volatile": 2})

    def test_array_of_open_length_stays_whole(self):
        source = main(
            "vec4 t[n]; t[0] = v; t[1] = v * 2; t[n - 1] = LIVE(v); color = t[0] + t[1];",
            "layout(constant_id = 0) const int n = 2;",
        )
        self.check(source, has=[r"(?s)(\S+) = OpSpecConstant .*OpTypeArray %v4float \1\s", LOCAL])


class Initializers(PassTest):
    def check_initializer(self, definition, **expected):
        source = module(
            """%first = OpAccessChain %local_vec4 %s %i0
            %second = OpAccessChain %local_float %s %i1
            OpStore %first %value
            %a = OpLoad %vec4 %first
            %b = OpLoad %float %second
            %result = OpCompositeInsert %vec4 %b %a 3""",
            notes="OpDecorate %open SpecId 0",
            types=f"{PAIR} %open = OpSpecConstant %float 5 %unset = OpUndef %float {definition}",
            variables="%s = OpVariable %local_pair Function %initial",
        )
        self.check(source, "--drop-unused", loses=[LOCAL, "OpTypeStruct"], **expected)

    def test_constant(self):
        self.check_initializer("%initial = OpConstantComposite %pair %ones %f2", has=["%float_2"])

    def test_null(self):
        zero = "%float_0|OpConstantNull %(v4)?float"
        self.check_initializer("%initial = OpConstantNull %pair", has=[zero])

    def test_partly_undefined(self):
        self.check_initializer(
            "%initial = OpConstantComposite %pair %ones %unset", lacks=["OpConstantComposite"]
        )

    def test_specialization_constant(self):
        self.check_initializer(
            "%initial = OpSpecConstantComposite %pair %ones %open", has=["SpecId 0"]
        )


class Indices(PassTest):
    def check_index(self, index, types="", capabilities="", written="%second"):
        """Element 1 is read. The one at `index` is added to, on a path that is never taken."""
        source = module(
            f"""%second = OpAccessChain %local_vec4 %t %i1
            %index = {index}
            %other = OpAccessChain %local_vec4 %t %index
            %work = OpExtInst %vec4 %glsl Cosh %value
            OpStore {written} %work
            %nan = OpIsNan %bool %x
            OpSelectionMerge %merge None
            OpBranchConditional %nan %never %merge
            %never = OpLabel
            %old = OpLoad %vec4 %other
            %new = OpFAdd %vec4 %old %value
            OpStore %other %new
            OpBranch %merge
            %merge = OpLabel
            %result = OpLoad %vec4 %second""",
            capabilities=capabilities,
            types=f"{ARRAY} {types}",
            variables="%t = OpVariable %local_array Function",
        )
        self.transform(source)
        self.assert_code(loses=[LOCAL], counts={"OpFAdd": int(written == "%other")})
        self.assert_same()

    def check_long_index(self, value, **options):
        types = f"%long = OpTypeInt 64 0 %wide = OpConstant %long {value}"
        self.check_index("OpCopyObject %long %wide", types, "OpCapability Int64", **options)

    def test_64_bit_index_names_the_same_element_as_a_signed_one(self):
        self.check_long_index(1, written="%other")

    def test_64_bit_index_is_not_truncated(self):
        self.check_long_index(2**32 + 1)

    def test_negative_index(self):
        self.check_index("OpSNegate %int %i1")

    def test_index_just_past_the_end(self):
        self.check_index("OpIAdd %int %i1 %i1")


class Decorations(PassTest):
    def parts(self, notes):
        """Splits a struct of two arrays. Returns the decorations of the float and vec4 parts."""
        source = module(
            """%i = OpSelect %int %less %i0 %i1
            %p = OpAccessChain %local_float %s %i0 %i
            %q = OpAccessChain %local_vec4 %s %i1 %i
            %p0 = OpAccessChain %local_float %s %i0 %i0
            %q0 = OpAccessChain %local_vec4 %s %i1 %i0
            OpStore %p0 %f1
            OpStore %q0 %value
            OpStore %p %x
            %doubled = OpFAdd %vec4 %value %value
            OpStore %q %doubled
            %a = OpLoad %float %p0
            %b = OpLoad %vec4 %q0
            %result = OpVectorTimesScalar %vec4 %b %a""",
            notes=notes,
            types=f"""{ARRAY}
                %floats = OpTypeArray %float %i2
                %both = OpTypeStruct %floats %array
                %local_both = OpTypePointer Function %both""",
            variables="%s = OpVariable %local_both Function",
        )
        text = self.transform(source)
        self.assert_code(loses=[WHOLE], counts={LOCAL: 2})
        pointers = re.findall(r"OpTypePointer (.*)", text)
        self.assertCountEqual(pointers, set(pointers))
        self.assert_same()
        variables = [
            re.search(rf"(\S+) = OpVariable %_ptr_Function__arr_{element}_", text)[1]
            for element in ("float", "v4float")
        ]
        return [re.findall(rf"OpDecorate {each} (.*)", text) for each in variables]

    def test_relaxed_variable(self):
        self.assertEqual(self.parts("OpDecorate %s RelaxedPrecision"), [["RelaxedPrecision"]] * 2)

    def test_relaxed_member(self):
        parts = self.parts("OpMemberDecorate %both 1 RelaxedPrecision")
        self.assertEqual(parts, [[], ["RelaxedPrecision"]])

    def test_invariant(self):
        """Vulkan allows Invariant only on interface variables, so it is the output that splits."""
        vertex = """
            struct S { vec4 p, q; };
            OUT(0) invariant S s;
            void main() { gl_Position = a; s.p = a * 2; s.q = s.p + a.x * 0.0; }"""
        fragment = "struct S { vec4 p, q; }; IN(0) S s; void main() { color = s.q; }"
        self.transform(fragment, vert=vertex)
        self.assert_code("vert", has=["Invariant", r"OpFMul %float \S+ %float_0\s"])
        self.assert_same()

    def buffer_pointers(self, decoration):
        declarations = """
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference, buffer_reference_align = 16) buffer Cell { vec4 c; };
            layout(push_constant) uniform Cells { Cell first, second; };
            struct S { Cell cells[2]; float scale[2]; };"""
        body = f"""
            S s;
            s.cells[0] = first; s.cells[1] = second; s.scale[0] = v.z; s.scale[1] = v.w;
            color = s.cells[{INDEX}].c * s.scale[{INDEX}];"""
        source = self.assembly("frag", main(body, declarations))
        source = re.sub(r"OpDecorate %s \w+Pointer\w*", "", source)
        source = source.replace("OpDecorate", f"OpDecorate %s {decoration}\nOpDecorate", 1)
        self.check(
            source,
            loses=[WHOLE],
            has=[
                rf"(?s)OpDecorate (\S+) {decoration}.*\s\1 = OpVariable \S+_arr_\d+_",
                "OpLoad %v4float .* Aligned 16",
            ],
            counts={"(?:Aliased|Restrict)Pointer": 1, LOCAL: 2},
        )

    def test_aliased_pointer_and_alignment(self):
        self.buffer_pointers("AliasedPointer")

    def test_restrict_pointer_and_alignment(self):
        self.buffer_pointers("RestrictPointer")


class Limit(PassTest):
    def test_default_splits_100_members(self):
        self.check(wide(100), loses=[WHOLE])

    def test_default_leaves_101_members(self):
        self.check(wide(101), has=[WHOLE])

    def test_zero_is_no_limit(self):
        self.check(wide(101), "--scalar-replacement", "0", loses=[WHOLE])

    def test_given_limit(self):
        self.check(wide(3), "--scalar-replacement", "2", has=[WHOLE])
        self.check(self.inputs["frag"], "--scalar-replacement", "3", loses=[WHOLE])

    def test_variable_over_the_limit_is_still_promoted(self):
        body = "vec4 t[3]; t[0] = v; t[1] = DEAD(v); t[2] = LIVE(v); color = t[0] + t[2];"
        self.check(main(body), "--scalar-replacement", "2", loses=[LOCAL])
