"""Random varyings between two stages, and their declarations on each side."""

from dataclasses import dataclass, replace

from generated.glsl_types import Struct, Type, Vector, leaves
from generated.scope import Dice, Feature, Variable
from generated.tree import Statement

MAX_LOCATIONS = 14  # every device has 16, builtins included
INTERPOLATIONS = ("", "", "", "", "flat", "noperspective", "centroid")


@dataclass(frozen=True)
class Varying:
    name: str
    type: Type
    layout: str
    interpolation: str
    rate: str  # "patch" or "perprimitiveEXT", or "" for one value per vertex
    is_block: bool  # whose members are those of `type`
    invariant: bool
    is_read: bool
    is_declared_by_consumer: bool
    is_operand: bool = False  # of work in the consumer that could move to the producer
    precision: str = ""  # lavapipe ignores it, but it sets varyings apart for packing

    def declaration(self, direction: str, arrayed: bool) -> Statement:
        invariant = "invariant" if self.invariant and direction == "out" else ""
        declarator = self.name + "[]" * arrayed
        if self.is_block:
            assert isinstance(self.type, Struct)
            members = "".join(
                f"{self.interpolation} {type_} {name};\n".lstrip()
                for name, type_ in self.type.members
            )
            words = [self.rate, direction, f"{self.type} {{\n{members}}}"]
        else:
            words = [invariant, self.interpolation, self.rate, direction, self.precision]
            words.append(str(self.type))
        text = " ".join(filter(None, [f"layout({self.layout})", *words, declarator]))
        return Statement(f"{text};", declares=self.name)

    def variables(self, index: str | None) -> list[Variable]:
        """What code can name: a block's members, or else the whole. `index` picks a vertex."""
        path = self.name if index is None else f"{self.name}[{index}]"
        if self.is_block:
            assert isinstance(self.type, Struct)
            return [Variable(f"{path}.{name}", type_) for name, type_ in self.type.members]
        return [Variable(path, self.type)]


def interface(dice: Dice, producer: str, consumer: str | None) -> list[Varying]:
    """The outputs of `producer`. Without a consumer, the pipeline is depth-only."""
    varyings: list[Varying] = []
    location = 0
    has_operands = Feature.MOTION in dice.features and consumer not in (None, "mesh")
    count = dice.randint(1, 3) + {"frag": 1, "mesh": 2}.get(consumer or "", 0) - has_operands
    for _ in range(count):
        location += dice.choice([0, 0, 0, 1, 3])
        varying = _varying(dice, producer, consumer, location)
        if varyings and not varyings[-1].is_block and dice.chance(0.25):
            # The same type again, so that the two can carry one value.
            like = varyings[-1]
            varying = replace(like, name=varying.name, layout=varying.layout)
        end = location + len(leaves(varying.type))
        if end > MAX_LOCATIONS:
            break
        varyings.append(varying)
        if isinstance(type_ := varying.type, Vector) and type_.size < 4 and dice.chance(0.2):
            component = dice.randint(type_.size, 3)
            neighbour = replace(
                varying,
                name=dice.name("varying"),
                type=Vector(type_.scalar, dice.randint(1, 4 - component)),
                layout=f"location = {location}, component = {component}",
                is_read=varying.is_declared_by_consumer and dice.chance(0.8),
            )
            varyings.append(neighbour)
        location = end
    if has_operands:
        varyings += _operands(dice, producer, consumer, location)
    return varyings


def _operands(dice: Dice, producer: str, consumer: str | None, first: int) -> list[Varying]:
    """Most have one interpolation and rate, and are read by nothing but the movable work."""
    operands: list[Varying] = []
    for location in range(first, min(first + dice.choice([1, 2, 2, 3]), MAX_LOCATIONS)):
        if not operands or dice.chance(0.2):
            rate = _rate(dice, producer)
            interpolation = ""
            if consumer == "frag":
                interpolation = "flat" if rate else dice.choice(("flat", *INTERPOLATIONS))
        may_be_integer = consumer != "frag" or interpolation == "flat"
        type_ = dice.vector_type() if may_be_integer else Vector("float", dice.randint(2, 4))
        operands.append(
            Varying(
                name=dice.name("operand"),
                type=type_,
                layout=f"location = {location}",
                interpolation=interpolation,
                rate=rate,
                is_block=False,
                invariant=dice.sometimes(Feature.PRECISE, 0.1),
                is_read=dice.chance(0.1),
                is_declared_by_consumer=True,
                is_operand=True,
            )
        )
    return operands


def _rate(dice: Dice, producer: str) -> str:
    return {"tesc": "patch", "mesh": "perprimitiveEXT"}.get(producer, "") * dice.chance(0.3)


def _varying(dice: Dice, producer: str, consumer: str | None, location: int) -> Varying:
    is_block = dice.chance(0.15)
    type_ = dice.any_type()
    if is_block:
        members = [dice.vector_type(), type_, dice.vector_type()][: dice.randint(2, 3)]
        type_ = Struct(dice.name("Block"), tuple((dice.name("member"), m) for m in members))

    if producer == "mesh" and len(leaves(type_)) > 1:
        # lavapipe misplaces the rest of a mesh output whose first members are never written.
        is_block, type_ = False, dice.vector_type()

    rate = _rate(dice, producer)
    interpolation = ""
    if consumer == "frag":
        has_integers = any(leaf.scalar != "float" for leaf in leaves(type_))
        interpolation = "flat" if has_integers or rate else dice.choice(INTERPOLATIONS)
    is_read = dice.chance(0.55 if producer == "task" else 0.8)
    return Varying(
        name=dice.name("varying"),
        type=type_,
        layout=f"location = {location}",
        interpolation=interpolation,
        rate=rate,
        is_block=is_block,
        invariant=dice.sometimes(Feature.PRECISE, 0.2),
        is_read=is_read,
        is_declared_by_consumer=is_read or dice.chance(0.5),
        precision="mediump" * (isinstance(type_, Vector) and dice.chance(0.3)),
    )
