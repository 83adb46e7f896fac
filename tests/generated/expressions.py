"""Random expressions that are always defined, and that do not magnify rounding errors.

Operations on floats are continuous. Integers and booleans never depend on a computed float, so
both sides of a comparison take the same branches however the driver rounds.
"""

import math
from collections.abc import Callable

from generated.glsl_types import (
    BOOL,
    FLOAT,
    INT,
    Matrix,
    Struct,
    Type,
    Vector,
    holds,
    nested_types,
    parts,
)
from generated.scope import Dice, Feature, Function, Scope, Variable
from generated.tree import FLOAT_LIMIT, Expression, Node

Bound = Callable[[list[float]], float]

# Templates, with the bound of the result given those of the operands. T is the result's type.
FLOAT_OPERATIONS: tuple[tuple[str, Bound], ...] = (
    ("($ + $)", sum),
    ("($ - $)", sum),
    ("($ * $)", math.prod),
    ("($ * $ + $)", lambda bounds: bounds[0] * bounds[1] + bounds[2]),
    ("($ / (abs($) + 1.0))", max),
    ("(- $)", max),
    ("abs($)", max),
    ("min($, $)", max),
    ("max($, $)", max),
    ("mix($, $, 0.25)", max),
    ("clamp($, -0.75, 1.0)", lambda _: 1.0),
    ("sin($)", lambda _: 1.0),
    ("inversesqrt(abs($) + 1.0)", lambda _: 1.0),
)
INTEGER_OPERATIONS = (
    *(f"($ {operator} $)" for operator in "++-*&|^"),
    "(~$)",
    "min($, $)",
    "max($, $)",
    "($ << ($ & T(3)))",
    "($ >> ($ & T(3)))",
    "($ / (($ & T(3)) + T(1)))",
    "(($ & T(255)) % (($ & T(3)) + T(2)))",
)
# Here each @ is the same operand.
IDENTITIES = ("(@ * T(1))", "(T(0) + @)", "(@ - T(0))", "(@ / T(1))", "(@ * T(0))", "(@ - @)")
FLOAT_IDENTITIES = ("(-(- @))", "min(@, @)", "mix(@, T(1), 0.0)", "(@ * T(-1))")
INTEGER_IDENTITIES = ("(@ ^ @)", "(@ & @)", "(@ | T(0))", "(@ & T(0))", "(@ << 0)", "(~(~@))")
THRESHOLDS = ("-0.31371", "0.13793", "0.41237")  # which no sum of generated constants comes near


def constant(dice: Dice, type_: Type) -> Expression:
    def text(part: Type) -> str:
        if not isinstance(part, Vector):
            return f"{part}({', '.join(text(inner) for inner in parts(part))})"
        if part.size > 1:
            return f"{part}({', '.join(text(Vector(part.scalar)) for _ in range(part.size))})"
        if part == FLOAT:
            return str(dice.randint(-8, 8) / 8)
        if part == BOOL:
            return dice.choice(["true", "false"])
        return str(dice.randint(-2, 7)) if part == INT else f"{dice.randint(0, 7)}u"

    return Expression(type_, text(type_), bound=1.0)


def descend(scope: Scope, place: Expression, wanted: Type | str) -> Expression:
    """A random part of `place` that has the wanted type, or is a vector of the wanted scalar."""

    def leads_there(type_: Type) -> bool:
        return holds(type_, wanted) if isinstance(wanted, str) else wanted in nested_types(type_)

    while place.type != wanted and not isinstance(type_ := place.type, Vector):
        children = place.children
        if isinstance(type_, Struct):
            name, part = scope.dice.choice([m for m in type_.members if leads_there(m[1])])
            step = f".{name}"
        elif scope.dice.sometimes(Feature.DYNAMIC_INDICES, 0.4):
            part, step = type_.element, f"[uint($) % {type_.length}u]"
            children += (expression(scope, INT, 0),)
        else:
            part, step = type_.element, f"[{scope.dice.randrange(type_.length)}]"
        place = Expression(part, place.template + step, children)
    return place


def whole(variable: Variable) -> Expression:
    return Expression(variable.type, variable.path)


def read(scope: Scope, variable: Variable, type_: Vector) -> Expression:
    """Some scalars of a variable that holds the type's kind of scalar."""
    place = descend(scope, whole(variable), type_.scalar)
    assert isinstance(place.type, Vector)
    size = place.type.size
    if size == type_.size and (size == 1 or scope.dice.chance(0.6)):
        return place
    if size == 1:
        return Expression(type_, f"{type_}($)", (place,))
    if type_.size == 1 and scope.dice.sometimes(Feature.DYNAMIC_INDICES, 0.15):
        index = expression(scope, INT, 0)
        return Expression(type_, f"{place.template}[uint($) % {size}u]", (*place.children, index))
    swizzle = "".join(scope.dice.choices("xyzw"[:size], k=type_.size))
    return Expression(type_, f"{place.template}.{swizzle}", place.children)


def to_float(integer: Expression, type_: Vector) -> Expression:
    """A scalar integer's low bits, as floats."""
    return Expression(type_, f"{type_}(float(int($) & 7) * 0.25 - 0.75)", (integer,), 1.0)


def tame(value: Expression) -> Expression:
    """Scales a value down until it may be stored in a variable."""
    if value.bound <= FLOAT_LIMIT or not holds(value.type, "float"):
        return value
    factor = math.floor(FLOAT_LIMIT / value.bound * 256) / 256
    return Expression(value.type, f"($ * {factor})", (value,))


def storable(scope: Scope, type_: Type, depth: int = 2) -> Expression:
    return tame(expression(scope, type_, depth))


def expression(scope: Scope, type_: Type, depth: int) -> Expression:
    """Any value of a type, with at most `depth` levels of operations."""
    dice = scope.dice
    callable_ = [function for function in scope.functions if function.result == type_]
    if depth and callable_ and dice.chance(0.25) and (text := call(scope, dice.choice(callable_))):
        return Expression(type_, *text)
    if not isinstance(type_, Vector):
        return _aggregate(scope, type_, depth)
    if type_ == BOOL:
        return condition(scope, depth)
    if depth == 0 or dice.chance(0.2):
        return _leaf(scope, type_)
    make = dice.weighted(
        [
            (10, _arithmetic),
            (1, _selection),
            (2, _conversion),
            (2 * (type_.size > 1), _construction),
            (2 * (type_.scalar == "float"), _product),
            (5 * (Feature.IDENTITIES in dice.features), _identity),
            (2 * (Feature.TEXTURES in dice.features and type_.scalar == "float"), _texel),
        ]
    )
    return make(scope, type_, depth - 1)


def condition(scope: Scope, depth: int = 1) -> Expression:
    dice = scope.dice
    if dice.chance(0.12):
        return constant(dice, BOOL)
    if depth and dice.chance(0.25):
        template = dice.choice(["($ && $)", "($ || $)", "($ != $)", "(!$)"])
        operands = tuple(condition(scope, depth - 1) for _ in range(template.count("$")))
        return Expression(BOOL, template, operands)
    flags = [variable for variable in scope.variables if variable.type == BOOL]
    if flags and dice.chance(0.3):
        return whole(dice.choice(flags))
    steady = [v for v in scope.variables if v.steady and holds(v.type, "float")]
    if steady and dice.chance(0.25):
        template = f"($ {dice.choice(['<', '>='])} {dice.choice(THRESHOLDS)})"
        return Expression(BOOL, template, (read(scope, dice.choice(steady), FLOAT),))
    template = dice.choice(["(($ & 1) == 0)", "(($ & 3) != 1)", "($ < $)", "($ >= $)", "($ > 3)"])
    operands = tuple(expression(scope, INT, depth) for _ in range(template.count("$")))
    return Expression(BOOL, template, operands)


def call(scope: Scope, function: Function) -> tuple[str, tuple[Node, ...]] | None:
    """The template and children of a call, unless nothing here can take an `out` argument."""
    texts: list[str] = []
    children: list[Node] = []
    for direction, type_ in function.parameters:
        if direction == "in":
            texts.append("$")
            children.append(storable(scope, type_, 0))
            continue
        targets = [variable for variable in scope.writable if type_ in nested_types(variable.type)]
        if not targets:
            return None
        place = descend(scope, whole(scope.dice.choice(targets)), type_)
        texts.append(place.template)
        children += place.children
    return f"{function.name}({', '.join(texts)})", tuple(children)


def _leaf(scope: Scope, type_: Vector) -> Expression:
    sources = [variable for variable in scope.variables if holds(variable.type, type_.scalar)]
    if not sources or scope.dice.chance(0.15):
        return constant(scope.dice, type_)
    # The latest declarations are the likeliest, which makes chains of dependent values.
    return read(scope, scope.dice.weighted(list(enumerate(sources, 2))), type_)


def _aggregate(scope: Scope, type_: Type, depth: int) -> Expression:
    assert not isinstance(type_, Vector)
    sources = [variable for variable in scope.variables if type_ in nested_types(variable.type)]
    if sources and scope.dice.chance(0.5):
        return descend(scope, whole(scope.dice.choice(sources)), type_)
    if scope.dice.chance(0.15):
        return constant(scope.dice, type_)
    operands = tuple(storable(scope, part, max(depth - 1, 0)) for part in parts(type_))
    return Expression(type_, f"{type_}({', '.join('$' * len(operands))})", operands)


def operation(scope: Scope, type_: Vector, pair: list[Expression]) -> Expression:
    """Any operation on two values of a type."""
    template, bound = _operator(scope, type_)
    while template.count("$") != 2:
        template, bound = _operator(scope, type_)
    return Expression(type_, template, tuple(pair), bound([operand.bound for operand in pair]))


def _operator(scope: Scope, type_: Vector) -> tuple[str, Bound]:
    if type_.scalar == "float":
        return scope.dice.choice(FLOAT_OPERATIONS)
    return scope.dice.choice(INTEGER_OPERATIONS).replace("T", str(type_)), max


def _arithmetic(scope: Scope, type_: Vector, depth: int) -> Expression:
    template, bound = _operator(scope, type_)
    operands = tuple(expression(scope, type_, depth) for _ in range(template.count("$")))
    return Expression(type_, template, operands, bound([operand.bound for operand in operands]))


def _identity(scope: Scope, type_: Vector, depth: int) -> Expression:
    special = FLOAT_IDENTITIES if type_.scalar == "float" else INTEGER_IDENTITIES
    template = scope.dice.choice(IDENTITIES + special).replace("T", str(type_))
    repeats = template.count("@")
    operand = expression(scope, type_, depth if repeats == 1 else 0)
    return Expression(type_, template.replace("@", "$"), (operand,) * repeats, operand.bound)


def _selection(scope: Scope, type_: Vector, depth: int) -> Expression:
    arms = expression(scope, type_, depth), expression(scope, type_, 0)
    bound = max(arm.bound for arm in arms)
    return Expression(type_, "($ ? $ : $)", (condition(scope, 0), *arms), bound)


def _conversion(scope: Scope, type_: Vector, depth: int) -> Expression:
    if type_.scalar == "float":
        return to_float(expression(scope, INT, depth), type_)
    other = Vector("uint" if type_.scalar == "int" else "int", type_.size)
    operand = expression(scope, scope.dice.choice([other, other, BOOL]), depth)
    return Expression(type_, f"{type_}($)", (operand,))


def _construction(scope: Scope, type_: Vector, depth: int) -> Expression:
    cut = scope.dice.randrange(1, type_.size)
    halves = [expression(scope, Vector(type_.scalar, n), depth) for n in (cut, type_.size - cut)]
    return Expression(type_, f"{type_}($, $)", tuple(halves), max(half.bound for half in halves))


def _product(scope: Scope, type_: Vector, depth: int) -> Expression:
    """A dot product, or a matrix times a vector."""
    vector = Vector("float", scope.dice.randint(2, 3))
    left = expression(scope, vector if type_ == FLOAT else Matrix(vector.size, type_), 0)
    right = expression(scope, vector, depth)
    template = "dot($, $)" if type_ == FLOAT else "($ * $)"
    return tame(Expression(type_, template, (left, right), left.bound * right.bound * vector.size))


def _texel(scope: Scope, type_: Vector, depth: int) -> Expression:
    """Filtering is not continuous in the coordinates, so these come from an integer."""
    template = scope.dice.choice(
        [
            "textureLod(picture, vec2(float($ & 7) * 0.11 + 0.07, 0.3), 0.0)",
            "texelFetch(picture, ivec2($ & 3, 1) % textureSize(picture, 0), 0)",
        ]
    )
    swizzle = "xyzw"[: type_.size]
    return Expression(type_, f"{template}.{swizzle}", (expression(scope, INT, depth),))
