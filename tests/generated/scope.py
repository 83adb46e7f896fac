"""What the code that is being generated may use."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import TypeVar

from generated.glsl_types import (
    FLOAT,
    INT,
    IVEC2,
    UINT,
    UVEC3,
    VEC2,
    VEC3,
    VEC4,
    Array,
    Matrix,
    Struct,
    Type,
    Vector,
)

T = TypeVar("T")


class Feature(Enum):
    """Each pipeline has a random few of these, so that it is small and yet dense in them."""

    AGGREGATES = auto()
    CALLS = auto()
    DERIVATIVES = auto()
    DISCARDS = auto()
    DYNAMIC_INDICES = auto()
    EARLY_RETURNS = auto()
    GLOBALS = auto()
    IDENTITIES = auto()
    LOOPS = auto()
    MOTION = auto()
    PRECISE = auto()
    READ_BACK = auto()
    REPEATED_UNIFORMS = auto()
    SPEC_CONSTANTS = auto()
    STORAGE = auto()
    SWITCHES = auto()
    TEXTURES = auto()


class Dice(Random):
    """The random choices of one pipeline, and those that hold for all of its stages."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._numbers = itertools.count(1)
        common = (
            Feature.CALLS,
            Feature.LOOPS,
            Feature.AGGREGATES,
            Feature.EARLY_RETURNS,
            Feature.MOTION,
        )
        self.features = {f for f in Feature if self.chance(0.55 if f in common else 0.3)}
        inner = Struct("Inner", (("p", self.vector_type()), ("q", self.vector_type())))
        aggregates: list[Type] = [inner, Array(2, self.vector_type()), Matrix(2, VEC2)]
        nested = self.choice(aggregates)
        self.structs = (inner, Struct("Outer", (("m", self.vector_type()), ("n", nested))))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def sometimes(self, feature: Feature, probability: float) -> bool:
        return feature in self.features and self.chance(probability)

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        weights, values = zip(*options, strict=True)
        chosen: T = self.choices(values, weights)[0]
        return chosen

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def vector_type(self) -> Vector:
        floats = [(4, type_) for type_ in (FLOAT, VEC2, VEC3, VEC4)]
        return self.weighted([*floats, (4, INT), (1, UINT), (1, IVEC2), (1, UVEC3)])

    def any_type(self) -> Type:
        if not self.sometimes(Feature.AGGREGATES, 0.45):
            return self.vector_type()
        matrix = Matrix(self.randint(2, 3), self.choice([VEC2, VEC3]))
        array = Array(self.randint(2, 3), self.vector_type())
        aggregates: list[Type] = [matrix, array, array]
        # glslang can loop forever when it propagates `precise` through copies of structs.
        if Feature.PRECISE not in self.features:
            aggregates += [Array(2, self.structs[0]), *self.structs]
        return self.choice(aggregates)


@dataclass(frozen=True)
class Variable:
    """Something that holds a defined value, such as `local3` or `varying5[2].member6`."""

    path: str
    type: Type
    writable: bool = False
    steady: bool = False  # neither interpolated nor computed here, so safe to branch on


@dataclass(frozen=True)
class Function:
    name: str
    result: Type | None
    parameters: tuple[tuple[str, Type], ...]  # each with "in", "out" or "inout"


@dataclass(frozen=True)
class Scope:
    dice: Dice = field(repr=False)
    stage: str
    variables: tuple[Variable, ...] = ()
    functions: tuple[Function, ...] = ()
    result: Type | None = None  # of the enclosing function
    may_return: bool = False
    may_break: bool = False
    loop_depth: int = 0

    def adding(self, *variables: Variable) -> Scope:
        return replace(self, variables=self.variables + variables)

    @property
    def writable(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.writable]
