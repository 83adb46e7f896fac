"""Spells a shader as SPIR-V assembly: its interface, its constants and its functions.

The vertex stage sends its path's hash and two more results as flat varyings, and a part of the
hash as a smooth one. The fragment stage writes its own results and the vertex stage's hash to an
integer attachment, which the verifier compares exactly.
"""

from generated.flow.blocks import BlockBuilder
from generated.flow.lowering import Environment, Lowering
from generated.flow.tree import BOOLEANS, FlowPipeline, Function, Shader

SPECIALIZED = "specialized"  # a specialization constant that stays open
VARYINGS = ("varying0", "varying1", "varying2")
INPUTS: dict[str, tuple[str, ...]] = {
    "vert": ("pushed0", "pushed1", "attribute", "vertex", "attribute"),
    "frag": ("pushed0", "pushed1", "x", "y", "x", "y"),
}  # those that vary within a draw are listed twice, to be chosen more often

# A name, a storage class, a type and decorations.
INTERFACES = {
    "vert": (
        ("vertex", "Input", "int", ("BuiltIn VertexIndex",)),
        ("attribute", "Input", "int", ("Location 0",)),
        ("position", "Output", "vec4", ("BuiltIn Position",)),
        *((name, "Output", "int", (f"Location {i}", "Flat")) for i, name in enumerate(VARYINGS)),
        ("smooth", "Output", "float", ("Location 3",)),
    ),
    "frag": (
        ("coordinate", "Input", "vec4", ("BuiltIn FragCoord",)),
        *((name, "Input", "int", (f"Location {i}", "Flat")) for i, name in enumerate(VARYINGS)),
        ("smooth", "Input", "float", ("Location 3",)),
        ("results", "Output", "ivec4", ("Location 0",)),
        ("shade", "Output", "float", ("Location 1",)),
    ),
}

DECLARATIONS = """\
OpDecorate %Pushed Block
OpMemberDecorate %Pushed 0 Offset 0
OpMemberDecorate %Pushed 1 Offset 4
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%ivec4 = OpTypeVector %int 4
%Pushed = OpTypeStruct %int %int
%main_type = OpTypeFunction %void
%callee_type = OpTypeFunction %int %int
%local_bool = OpTypePointer Function %bool
%local_int = OpTypePointer Function %int
%private_int = OpTypePointer Private %int
%pushed_int = OpTypePointer PushConstant %int
%pushed_block = OpTypePointer PushConstant %Pushed
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%undef_bool = OpUndef %bool
%undef_int = OpUndef %int
%zero = OpConstantNull %int
%near = OpConstant %float -0.9
%far = OpConstant %float 1.6
%half = OpConstant %float 0.5
%one = OpConstant %float 1
%pushed = OpVariable %pushed_block PushConstant
%trail = OpVariable %private_int Private %zero"""


def assembly(pipeline: FlowPipeline, shader: Shader) -> str:
    return "\n".join(ModuleWriter(pipeline, shader).lines()) + "\n"


def baked_values(pipeline: FlowPipeline, shader: Shader) -> dict[str, int | bool]:
    """The stage's `specialize` in the manifest."""
    writer = ModuleWriter(pipeline, shader)
    writer.lines()
    return {
        str(spec_id): value if isinstance(value, int) else value == "true"
        for value, spec_id in writer.spec_ids.items()
    }


class ModuleWriter:
    def __init__(self, pipeline: FlowPipeline, shader: Shader) -> None:
        self.pipeline = pipeline
        self.shader = shader
        self.constants: set[int] = set()
        self.spec_ids: dict[int | str, int] = {}  # of the literals that are baked
        self.is_specialized = False

    def lines(self) -> list[str]:
        functions = [line for function in self.shader.functions for line in self.function(function)]
        interface = INTERFACES[self.shader.stage]
        listed = " ".join(f"%{name}" for name, *_ in interface)
        if self.pipeline.vulkan_minor >= 2:  # from SPIR-V 1.4, an entry point lists every global
            listed += " %pushed %trail"

        lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
        if self.shader.stage == "vert":
            lines += [f'OpEntryPoint Vertex %main "main" {listed}']
        else:
            lines += [f'OpEntryPoint Fragment %main "main" {listed}']
            lines += ["OpExecutionMode %main OriginUpperLeft"]
        for name, _, _, decorations in interface:
            lines += [f"OpDecorate %{name} {decoration}" for decoration in decorations]
        if self.is_specialized:
            lines += [f"OpDecorate %{SPECIALIZED} SpecId 0"]
        lines += [f"OpDecorate %baked{each} SpecId {each}" for each in self.spec_ids.values()]
        lines += [DECLARATIONS]
        for value, spec_id in self.spec_ids.items():
            is_number = isinstance(value, int)
            definition = f" %int {value}" if is_number else f"{str(value).title()} %bool"
            lines += [f"%baked{spec_id} = OpSpecConstant{definition}"]
        if self.is_specialized:
            lines += [f"%{SPECIALIZED} = OpSpecConstant %int 2"]
        for storage, pointee in dict.fromkeys((s, t) for _, s, t, _ in interface):
            lines += [f"%{storage}_{pointee} = OpTypePointer {storage} %{pointee}"]
        for name, storage, pointee, _ in interface:
            lines += [f"%{name} = OpVariable %{storage}_{pointee} {storage}"]
        for number in sorted(self.constants):
            lines += [f"{self.constant(number)} = OpConstant %int {number}"]
        return lines + functions

    def function(self, function: Function) -> list[str]:
        name = function.name
        environment = Environment(
            self.pipeline.seed,
            self.shader.variables,
            self.literal,
            self.read_input,
            self.write_varyings if self.shader.stage == "vert" else self.write_attachments,
        )
        lowering = Lowering(function, environment)
        if name == "main":
            opening = ["%main = OpFunction %void None %main_type"]
            if self.shader.stage == "vert":
                self.write_position(lowering.code)
        else:
            opening = [
                f"%{name} = OpFunction %int None %callee_type",
                f"%{name}_argument = OpFunctionParameter %int",
            ]
        return ["", *opening, *lowering.lines(), "OpFunctionEnd"]

    def constant(self, number: int) -> str:
        self.constants.add(number)
        return f"%int_{number}".replace("-", "minus_")

    def literal(self, value: int | str) -> str:
        """A number or one of BOOLEANS. One that is baked has its value as its default too."""
        if self.pipeline.bakes_literals:
            return f"%baked{self.spec_ids.setdefault(value, len(self.spec_ids) + 1)}"
        return self.constant(value) if isinstance(value, int) else f"%{value}"

    def read_input(self, code: BlockBuilder, name: str) -> str:
        if name in BOOLEANS:
            return self.literal(name)
        if name == SPECIALIZED:
            self.is_specialized = True
            return f"%{name}"
        if name == "argument":
            return f"%{code.name}_argument"
        if name in ("x", "y"):
            coordinate = code.compute("Load", "vec4", "%coordinate")
            component = code.compute("CompositeExtract", "float", coordinate, str("xy".index(name)))
            return code.compute("ConvertFToS", "int", component)
        if name in ("pushed0", "pushed1"):
            index = self.constant(int(name[-1]))
            member = code.compute("AccessChain", "pushed_int", "%pushed", index)
            return code.compute("Load", "int", member)
        if name in ("vertex", "attribute", *VARYINGS):
            return code.compute("Load", "int", f"%{name}")
        return "%zero"  # a register of a loop that the shrinker has removed

    def write_position(self, code: BlockBuilder) -> None:
        corner = code.compute("SMod", "int", self.read_input(code, "vertex"), self.constant(3))
        is_far = [code.compute("IEqual", "bool", corner, self.constant(n)) for n in (1, 2)]
        x, y = (code.compute("Select", "float", test, "%far", "%near") for test in is_far)
        position = code.compute("CompositeConstruct", "vec4", x, y, "%half", "%one")
        code.emit(f"OpStore %position {position}")

    def write_varyings(self, code: BlockBuilder, results: list[str]) -> None:
        for name, result in zip(VARYINGS, results, strict=True):
            code.emit(f"OpStore %{name} {result}")
        low_bits = code.compute("BitwiseAnd", "int", results[0], self.constant(15))
        positive = code.compute("IAdd", "int", low_bits, self.constant(8))
        code.emit(f"OpStore %smooth {code.compute('ConvertSToF', 'float', positive)}")

    def write_attachments(self, code: BlockBuilder, results: list[str]) -> None:
        code.emit(f"OpStore %results {code.compute('CompositeConstruct', 'ivec4', *results)}")
        code.emit(f"OpStore %shade {code.compute('Load', 'float', '%smooth')}")
