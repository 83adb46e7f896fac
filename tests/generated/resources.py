"""The uniforms, constants, textures and buffers that a stage declares."""

from generated.glsl_types import BOOL, FLOAT, INT, IVEC4, VEC3, VEC4, Array, Matrix, Type
from generated.scope import Dice, Feature, Variable
from generated.tree import Statement

UNIFORMS: dict[str, Type] = {
    "tint": VEC4,
    "modes": IVEC4,
    "turn": Matrix(3, VEC3),
    "table": Array(3, VEC4),
}
PUSH_CONSTANTS: dict[str, Type] = {"shift": VEC4, "count": INT}
SPEC_CONSTANTS = (
    ("SPEC_FLAG", BOOL, "true"),
    ("SPEC_MODE", INT, "2"),
    ("SPEC_GAIN", FLOAT, "0.75"),
)
BAKED_VALUES = ((False, True), (0, 1, 3), (0.0, 1.0, -0.5))  # for each of those
# What a manifest's "may_read" can list.
PROMISES = {
    "scene": {"set": 0, "binding": 0},
    "pushed": "push_constants",
    "unused": {"set": 1, "binding": 0},
}
STORAGE_BINDINGS = {"vert": 2, "frag": 3}
STORAGE_SLOTS = 16


def promises(dice: Dice) -> tuple[str, ...]:
    if not dice.features & {Feature.MOTION, Feature.REPEATED_UNIFORMS}:
        return ()
    return tuple(name for name in PROMISES if dice.chance(0.6))


def baked_constants(dice: Dice) -> tuple[tuple[int, float], ...]:
    return tuple(
        (spec_id, dice.choice(values))
        for spec_id, values in enumerate(BAKED_VALUES)
        if dice.chance(0.5)
    )


def resources(dice: Dice, stage: str) -> tuple[list[Statement], list[Variable]]:
    """Declarations, and the variables that they let code read."""
    declarations = []
    variables = []

    def declare(name: str, text: str) -> None:
        declarations.append(Statement(text, declares=name))

    blocks = [("binding = 0", "scene", UNIFORMS), ("push_constant", "pushed", PUSH_CONSTANTS)]
    for layout, name, members in dice.sample(blocks, dice.randint(1, 2)):
        body = "".join(f"{type_} {member};\n" for member, type_ in members.items())
        declare(name, f"layout({layout}) uniform {name.title()} {{\n{body}}} {name};")
        variables += [Variable(f"{name}.{m}", type_, steady=True) for m, type_ in members.items()]

    if Feature.SPEC_CONSTANTS in dice.features:
        for number, (name, type_, default) in enumerate(SPEC_CONSTANTS):
            declare(name, f"layout(constant_id = {number}) const {type_} {name} = {default};")
            variables.append(Variable(name, type_, steady=True))
    if Feature.TEXTURES in dice.features:
        declare("picture", "layout(binding = 1) uniform sampler2D picture;")
    if Feature.STORAGE in dice.features and stage in STORAGE_BINDINGS:
        name = f"{stage}_results"
        head = f"layout(binding = {STORAGE_BINDINGS[stage]}) buffer {stage.title()}Results"
        declare(name, f"{head} {{\nint counters[4];\nvec4 slots[{STORAGE_SLOTS}];\n}} {name};")
    return declarations, variables
