"""Shrinks a failing pipeline by edits that keep it free of undefined behaviour.

An edit may leave GLSL that does not compile, such as a `break` without its loop. Such a candidate
does not fail in the same way, and so is passed over.
"""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from generated.flow import shrink as flow
from generated.flow.tree import FlowPipeline
from generated.glsl_types import plain_value
from generated.inputs import AnyPipeline
from generated.tree import Block, Expression, Node, Pipeline, Shader, Statement, block, spell, walk

BATCH = 12  # candidates per question, because starting the verifier is costly
OPTIONAL_STAGES = (("frag",), ("geom",), ("tesc", "tese"), ("task",))


def shrink(
    pipeline: AnyPipeline, still_fail: Callable[[list[AnyPipeline]], list[bool]]
) -> AnyPipeline:
    """Returns a failing pipeline that no single edit can shrink further."""
    progress = True
    while progress:
        progress = False
        tried = 0  # after a success the scan goes on from the same place, not from the start
        while batch := list(itertools.islice(candidates(pipeline), tried, tried + BATCH)):
            failing = still_fail(batch)
            if any(failing):
                first = failing.index(True)
                pipeline, progress = batch[first], True
                tried += first
            else:
                tried += len(batch)
    return pipeline


def candidates(pipeline: AnyPipeline) -> Iterator[AnyPipeline]:
    """Each pipeline that is one edit simpler, with the largest edits first."""
    if isinstance(pipeline, FlowPipeline):
        return flow.candidates(pipeline)
    return _glsl_candidates(pipeline)


def _glsl_candidates(pipeline: Pipeline) -> Iterator[Pipeline]:
    if pipeline.spirv_opt_flags:
        yield replace(pipeline, spirv_opt_flags=())
    if pipeline.debug_flag:
        yield replace(pipeline, debug_flag=None)
    if any(shader.may_read for shader in pipeline.shaders):
        yield replace(pipeline, shaders=tuple(replace(s, may_read=()) for s in pipeline.shaders))
    for stages in OPTIONAL_STAGES:
        if any(shader.stage in stages for shader in pipeline.shaders):
            yield _without_stages(pipeline, stages)

    nodes = [node for shader in pipeline.shaders for node in walk(shader.code)]
    names = [node.declares for node in nodes if isinstance(node, Statement) and node.declares]
    for name in reversed(dict.fromkeys(names)):
        yield _without_name(pipeline, name)

    for edit in (_smaller_statements, _smaller_expressions):
        for index, shader in enumerate(pipeline.shaders):
            for code in _edited(shader.code, edit):
                before, after = pipeline.shaders[:index], pipeline.shaders[index + 1 :]
                yield replace(pipeline, shaders=(*before, _with_code(shader, code), *after))


def _with_code(shader: Shader, code: Node) -> Shader:
    assert isinstance(code, Block)
    return replace(shader, code=code)


def _without_stages(pipeline: Pipeline, stages: tuple[str, ...]) -> Pipeline:
    dropped = [shader for shader in pipeline.shaders if shader.stage in stages]
    pipeline = replace(pipeline, shaders=tuple(s for s in pipeline.shaders if s not in dropped))
    if stages != ("frag",):  # outputs need no consumer, but inputs need a producer
        for name in (name for shader in dropped for name in shader.varyings):
            pipeline = _without_name(pipeline, name)
    return pipeline


def _without_name(pipeline: Pipeline, name: str) -> Pipeline:
    """Drops a declaration and the statements that name it. Reads of it become constants."""
    mention = re.compile(rf"\b{name}\b")

    def strip(node: Node) -> Node:
        if not mention.search(node.template):
            return replace(node, children=tuple(strip(child) for child in node.children))
        return _plain(node) if isinstance(node, Expression) else block()

    return replace(pipeline, shaders=tuple(_with_code(s, strip(s.code)) for s in pipeline.shaders))


def _plain(expression: Expression) -> Expression:
    return Expression(expression.type, plain_value(expression.type), bound=0.5)


def _edited(node: Node, edit: Callable[[Node], Iterator[Node]]) -> Iterator[Node]:
    """The tree with one node replaced by an edit of it, for each node, outer ones first."""
    yield from edit(node)
    for index, child in enumerate(node.children):
        for edited in _edited(child, edit):
            children = (*node.children[:index], edited, *node.children[index + 1 :])
            yield replace(node, children=children)


def _smaller_statements(node: Node) -> Iterator[Node]:
    if isinstance(node, Statement) and not node.essential and not node.declares:
        yield block()
        yield from (child for child in node.children if isinstance(child, Block))


def _smaller_expressions(node: Node) -> Iterator[Node]:
    if not isinstance(node, Expression):
        return
    if spell(node) != plain_value(node.type):
        yield _plain(node)
    for child in node.children:
        if isinstance(child, Expression) and child.type == node.type and child.bound <= node.bound:
            yield child
