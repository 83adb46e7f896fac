"""Work that could move to the stage before, and look-alikes that must stay where they are.

An operand is an input that the stage reads only here, so that moving the work saves a varying.
"""

import functools
from dataclasses import replace

from generated.expressions import Bound, constant, expression, operation, read, tame, to_float
from generated.glsl_types import FLOAT, INT, VEC3, Matrix, Vector, holds
from generated.scope import Scope, Variable
from generated.tree import Expression, Node

ANY_VERTEX = "@"  # the index of a per-vertex operand, until at_vertex() picks one

# Templates, with the bound of the result given those of the operands. A is affine in the
# interpolated inputs, and K is a coefficient.
AFFINE: tuple[tuple[str, Bound], ...] = (
    ("(A + A)", sum),
    ("(A - A)", sum),
    ("(- A)", max),
    ("(A + K)", sum),
    ("(K - A)", sum),
    ("(A * K)", lambda b: b[0] * b[1]),
    ("(A / (K + 2.5))", max),
    ("(A * K + A)", lambda b: b[0] * b[1] + b[2]),
    ("fma(K, A, A)", lambda b: b[0] * b[1] + b[2]),
    ("mix(A, A, 0.25)", max),
    ("mix(A, A, K)", lambda b: b[0] + (b[0] + b[1]) * b[2]),
    ("mix(K, K, A)", lambda b: b[0] + (b[0] + b[1]) * b[2]),
)
NOT_AFFINE: tuple[tuple[str, Bound], ...] = (
    ("(A * A)", lambda b: b[0] * b[1]),
    ("(K / (abs(A) + 1.0))", max),
    ("mix(K, A, A)", lambda b: b[0] + (b[0] + b[1]) * b[2]),
    ("max(A, K)", max),
    ("clamp(A, -0.25, 0.25)", max),
)


def movable(scope: Scope, operands: list[Variable], uniforms: list[Variable]) -> Expression:
    """A value that is made of the operands. Those that are not steady are interpolated."""
    dice = scope.dice
    interpolated = [operand for operand in operands if not operand.steady]
    type_ = Vector("float", dice.choice([1, 1, 1, 2, 2, 3, 4]))  # a narrow one saves the most
    if interpolated:
        flat = [operand for operand in operands if operand.steady]
        maker = _AffineMaker(scope, interpolated, flat, uniforms)
        return tame(maker.value(type_, dice.randint(1, 2)))

    if all(holds(operand.type, "int") for operand in operands) and dice.chance(0.6):
        type_ = INT
    scope = replace(scope, variables=(*(uniforms * dice.chance(0.4)), *operands))
    terms = [_read_as(scope, operand, type_) for operand in operands]
    terms.append(expression(scope, type_, 1))
    return tame(functools.reduce(lambda a, b: operation(scope, type_, [a, b]), terms))


def at_vertex(value: Expression, index: str) -> Expression:
    def place(node: Node) -> Node:
        return at_vertex(node, index) if isinstance(node, Expression) else node

    template = value.template.replace(ANY_VERTEX, index)
    return replace(value, template=template, children=tuple(map(place, value.children)))


def repeated_uniform(scope: Scope, uniforms: list[Variable], type_: Vector) -> Expression | None:
    """A value that the next stage could load for itself, if any uniform has its kind of scalar."""
    fitting = [uniform for uniform in uniforms if holds(uniform.type, type_.scalar)]
    return read(scope, scope.dice.choice(fitting), type_) if fitting else None


def _read_as(scope: Scope, operand: Variable, type_: Vector) -> Expression:
    assert isinstance(operand.type, Vector)
    if operand.type.scalar == type_.scalar:
        return read(scope, operand, type_)
    return to_float(read(scope, operand, Vector(operand.type.scalar)), type_)


class _AffineMaker:
    def __init__(
        self,
        scope: Scope,
        interpolated: list[Variable],
        flat: list[Variable],
        uniforms: list[Variable],
    ) -> None:
        self.scope, self.dice = scope, scope.dice
        self.interpolated, self.flat = interpolated, flat
        self.uniforms = uniforms if self.dice.chance(0.4) else []
        self.reads = 0

    def value(self, type_: Vector, depth: int) -> Expression:
        dice = self.dice
        if depth == 0:
            self.reads += 1  # in turn, so that all of them take part
            return read(self.scope, self.interpolated[self.reads % len(self.interpolated)], type_)
        if dice.chance(0.3):
            return self._product(type_, depth - 1)
        template, bound = dice.choice(NOT_AFFINE if dice.chance(0.12) else AFFINE)
        operands = tuple(
            self.value(type_, depth - 1) if letter == "A" else self._coefficient(type_)
            for letter in template
            if letter in "AK"
        )
        template = template.replace("A", "$").replace("K", "$")
        return Expression(type_, template, operands, bound([o.bound for o in operands]))

    def _coefficient(self, type_: Vector) -> Expression:
        """A flat one is a near miss: it may differ at the vertices that do not provoke."""
        if self.flat and self.dice.chance(0.5):
            return _read_as(self.scope, self.dice.choice(self.flat), type_)
        return repeated_uniform(self.scope, self.uniforms, type_) or constant(self.dice, type_)

    def _product(self, type_: Vector, depth: int) -> Expression:
        """A dot or cross product, or a matrix on either side of a vector."""
        dice = self.dice
        vector = self.value(VEC3, depth)
        if type_ == FLOAT or (type_ == VEC3 and dice.chance(0.3)):
            template = "dot($, $)" if type_ == FLOAT else "cross($, $)"
            operands = vector, self.value(VEC3, 0) if dice.chance(0.2) else self._coefficient(VEC3)
        elif dice.chance(0.5):
            template, operands = "($ * $)", (self._matrix(Matrix(3, type_)), vector)
        else:
            template, operands = "($ * $)", (vector, self._matrix(Matrix(type_.size, VEC3)))
        return Expression(type_, template, operands, 3 * operands[0].bound * operands[1].bound)

    def _matrix(self, type_: Matrix) -> Expression:
        for uniform in self.uniforms:
            if isinstance(uniform.type, Matrix):
                return Expression(type_, f"{type_}({uniform.path})")
        return constant(self.dice, type_)
