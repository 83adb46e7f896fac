"""The GLSL types that generated shaders use."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Vector:
    """A vector, or with a size of 1 a scalar."""

    scalar: str
    size: int = 1

    def __str__(self) -> str:
        prefix = "" if self.scalar == "float" else self.scalar[0]
        return self.scalar if self.size == 1 else f"{prefix}vec{self.size}"


@dataclass(frozen=True)
class Matrix:
    length: int  # in columns
    element: Vector

    def __str__(self) -> str:
        return f"mat{self.length}x{self.element.size}"


@dataclass(frozen=True)
class Array:
    length: int
    element: Vector | Matrix | Struct

    def __str__(self) -> str:
        return f"{self.element}[{self.length}]"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple[tuple[str, Type], ...]

    def __str__(self) -> str:
        return self.name

    def definition(self) -> str:
        members = "".join(f"{type_} {name};\n" for name, type_ in self.members)
        return f"struct {self.name} {{\n{members}}};"


Type = Vector | Matrix | Array | Struct

BOOL, INT, UINT, FLOAT = (Vector(scalar) for scalar in ("bool", "int", "uint", "float"))
VEC2, VEC3, VEC4 = (Vector("float", size) for size in (2, 3, 4))
IVEC2, IVEC4, UVEC3 = Vector("int", 2), Vector("int", 4), Vector("uint", 3)


def parts(type_: Matrix | Array | Struct) -> list[Type]:
    """The types of the columns, elements or members."""
    if isinstance(type_, Struct):
        return [member for _, member in type_.members]
    return [type_.element] * type_.length


def nested_types(type_: Type) -> Iterator[Type]:
    """The type itself and the type of everything in it, down to vectors."""
    yield type_
    if not isinstance(type_, Vector):
        for part in parts(type_):
            yield from nested_types(part)


def leaves(type_: Type) -> list[Vector]:
    """The scalars and vectors in a type. In an interface, each takes one location."""
    return [nested for nested in nested_types(type_) if isinstance(nested, Vector)]


def holds(type_: Type, scalar: str) -> bool:
    return any(leaf.scalar == scalar for leaf in leaves(type_))


def plain_value(type_: Type) -> str:
    """A constant that is harmless wherever a value of this type may stand."""
    if isinstance(type_, Vector):
        scalar = {"bool": "true", "int": "1", "uint": "1u", "float": "0.5"}[type_.scalar]
        return scalar if type_.size == 1 else f"{type_}({scalar})"
    return f"{type_}({', '.join(plain_value(part) for part in parts(type_))})"
