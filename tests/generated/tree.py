"""The tree that the generator builds and the shrinker edits, and its spelling as GLSL.

A node is a template with a `$` for each child. Whatever keeps an operation defined, such as the
mask on an index or the step of a loop, is part of the template. So the children can be any values
of their types, and the shrinker needs to know nothing of GLSL.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from generated.glsl_types import Type

FLOAT_LIMIT = 1.25  # the magnitude of floats in resources, and so of those in any variable


@dataclass(frozen=True)
class Expression:
    type: Type
    template: str
    children: tuple[Node, ...] = ()
    bound: float = FLOAT_LIMIT  # on the magnitude of the floats in the value


@dataclass(frozen=True)
class Statement:
    template: str
    children: tuple[Node, ...] = ()
    declares: str | None = None  # a name that means the same in every stage of the pipeline
    essential: bool = False  # without it, the shader might be undefined


@dataclass(frozen=True)
class Block:
    children: tuple[Node, ...]

    @property
    def template(self) -> str:
        return "\n".join("$" * len(self.children))


Node = Expression | Statement | Block


@dataclass(frozen=True)
class Shader:
    stage: str  # as glslang spells it, such as "vert"
    code: Block
    varyings: tuple[str, ...]  # the names of the inputs and outputs that other stages share
    may_read: tuple[str, ...] = ()  # keys of resources.PROMISES


@dataclass(frozen=True)
class Pipeline:
    seed: int
    shaders: tuple[Shader, ...]
    vulkan_minor: int
    debug_flag: str | None  # for glslang
    spirv_opt_flags: tuple[str, ...]  # applied to the input, before the optimizer under test
    baked: tuple[tuple[int, float], ...] = ()  # each SpecId that the manifest bakes, and its value


def block(*nodes: Node) -> Block:
    return Block(nodes)


def essential(template: str, *children: Node) -> Statement:
    return Statement(template, children, essential=True)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


def spell(node: Node) -> str:
    first, *rest = node.template.split("$")
    return first + "".join(spell(c) + text for c, text in zip(node.children, rest, strict=True))


def source(shader: Shader) -> str:
    """The shader as indented GLSL."""
    lines = ["#version 460"]
    depth = 0
    for line in filter(None, spell(shader.code).splitlines()):
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
