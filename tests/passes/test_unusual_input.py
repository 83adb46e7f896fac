"""Modules that spirv-val accepts, though few compilers write them. None may be refused."""

from passes.support import PassTest, main, module

NEGATE = "%result = OpFNegate %vec4 %value"


class UnusualInput(PassTest):
    def test_local_of_type_void(self):
        source = module(
            NEGATE,
            types="%local_void = OpTypePointer Function %void",
            variables="%nothing = OpVariable %local_void Function",
        )
        self.transform(source)
        self.assert_code(loses=["OpTypePointer Function %void"])

    def test_cast_between_typed_and_untyped_buffer_pointers(self):
        source = module(
            """%address = OpBitcast %pair %halves
            %untyped = OpBitcast %anywhere %address
            %typed = OpBitcast %to_vec4 %untyped
            %result = OpLoad %vec4 %typed Aligned 16""",
            capabilities="""
                OpCapability PhysicalStorageBufferAddresses
                OpCapability UntypedPointersKHR
                OpExtension "SPV_KHR_untyped_pointers"
            """,
            types="""
                %pair = OpTypeVector %int 2
                %halves = OpConstantComposite %pair %i0 %i1
                %anywhere = OpTypeUntypedPointerKHR PhysicalStorageBuffer
                %to_vec4 = OpTypePointer PhysicalStorageBuffer %vec4""",
        )
        self.transform(source.replace("Logical", "PhysicalStorageBuffer64"))
        self.assert_code(counts={"OpBitcast": 2})

    def test_debug_record_before_the_first_label(self):
        source = main("color = twice(v);", "vec4 twice(const in vec4 x) { return x + x; }")
        lines = self.assembly("frag", source, "-gV").splitlines()
        record = next(line for line in lines if " DebugValue " in line)
        parameter = next(line for line in lines if "OpFunctionParameter" in line)
        lines.remove(record)
        lines.insert(lines.index(parameter) + 1, record)
        self.transform("\n".join(lines))
        self.assert_code(has=["DebugValue"], loses=["OpFunctionCall"])

    def test_extension_that_changes_core_instructions_is_copied(self):
        for capability, extension, types in (
            ("BindlessTextureNV", "NV_bindless_texture", ""),
            ("MemoryAccessAliasingINTEL", "INTEL_memory_access_aliasing", ""),
            (
                "ArbitraryPrecisionIntegersINTEL",
                "INTEL_arbitrary_precision_integers",
                "%wide = OpTypeInt 96 0",
            ),
        ):
            with self.subTest(capability):
                declared = f'OpCapability {capability} OpExtension "SPV_{extension}"'
                source = module(NEGATE, capabilities=declared, types=types)
                if capability == "BindlessTextureNV":
                    source = source.replace("GLSL450", "GLSL450 OpSamplerImageAddressingModeNV 64")
                self.transform(source)
                self.assertEqual(self.output("frag").read_bytes(), self.inputs["frag"].read_bytes())
