"""The edits that make a tree smaller. Each leaves a valid program, since every tree is one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from generated.flow.tree import (
    BOOLEANS,
    Assign,
    Body,
    Call,
    Case,
    FlowPipeline,
    Function,
    If,
    Jump,
    Loop,
    Operation,
    Shader,
    Statement,
    Switch,
    Value,
    bodies,
    is_boolean,
    walk,
)

T = TypeVar("T")


def candidates(pipeline: FlowPipeline) -> Iterator[FlowPipeline]:
    """Each pipeline that is one edit simpler."""
    return (replace(pipeline, shaders=s) for s in _one_edited(pipeline.shaders, _shaders))


def _one_edited(items: tuple[T, ...], edit: Callable[[T], Iterator[T]]) -> Iterator[tuple[T, ...]]:
    for index, item in enumerate(items):
        for edited in edit(item):
            yield (*items[:index], edited, *items[index + 1 :])


def _shaders(shader: Shader) -> Iterator[Shader]:
    called = {s.function for f in shader.functions for s in walk(f.body) if isinstance(s, Call)}
    needed = tuple(f for f in shader.functions if f.name in (*called, "main"))
    if needed != shader.functions:
        yield replace(shader, functions=needed)
    if shader.variables:
        yield replace(shader, variables=())
    main_first = _one_edited(shader.functions[::-1], _functions)
    yield from (replace(shader, functions=functions[::-1]) for functions in main_first)


def _functions(function: Function) -> Iterator[Function]:
    yield from (replace(function, body=body) for body in _bodies(function.body))
    yield from (replace(function, results=r) for r in _one_edited(function.results, _values))


def _bodies(body: Body) -> Iterator[Body]:
    if len(body) > 1:
        yield ()
    for index, statement in enumerate(body):
        for replacement in ((), *filter(None, bodies(statement))):
            yield (*body[:index], *replacement, *body[index + 1 :])
    yield from _one_edited(body, _statements)


def _statements(statement: Statement) -> Iterator[Statement]:
    match statement:
        case Assign():
            yield from (
                replace(statement, values=v) for v in _one_edited(statement.values, _values)
            )
        case Jump():
            yield from (replace(statement, condition=c) for c in _values(statement.condition))
        case If():
            yield from (replace(statement, first=body) for body in _bodies(statement.first))
            yield from (replace(statement, second=body) for body in _bodies(statement.second))
            yield from (replace(statement, condition=c) for c in _values(statement.condition))
        case Switch(cases=cases):
            yield from (
                replace(statement, cases=cases[:i] + cases[i + 1 :]) for i in range(len(cases))
            )
            yield from (replace(statement, cases=edited) for edited in _one_edited(cases, _cases))
        case Loop():
            yield from (replace(statement, body=body) for body in _bodies(statement.body))
            yield from (replace(statement, continuing=b) for b in _bodies(statement.continuing))
            if statement.carried.registers:
                yield replace(statement, carried=Assign((), ()))


def _cases(case: Case) -> Iterator[Case]:
    return (replace(case, body=body) for body in _bodies(case.body))


def _values(value: Value) -> Iterator[Value]:
    if isinstance(value, Operation):
        yield from BOOLEANS if is_boolean(value) else (1,)
        yield from (part for part in value.operands if is_boolean(part) == is_boolean(value))
