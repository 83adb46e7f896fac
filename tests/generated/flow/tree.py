"""The tree that the generator builds and the shrinker edits.

Code works on registers, which become variables or phis. A register whose name starts with `flag`
is a bool, and any other is a 32-bit integer that wraps. Every tree is a valid program that ends:
lowering drops a jump that is not allowed where it stands, and itself counts each loop's trips.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

PATH = "path"  # each function's hash of the blocks that it has run
TRAIL = "trail"  # the one register that all functions of a shader share
BOOLEANS = ("true", "false")
BOOLEAN_OPCODES = ("IEqual", "INotEqual", "SLessThan", "LogicalAnd", "LogicalOr", "LogicalNot")


@dataclass(frozen=True)
class Operation:
    opcode: str
    operands: tuple[Value, ...]


Value = int | str | Operation  # a string is one of BOOLEANS, or names a register or an input


class Target(Enum):
    NEXT = "the next statement"
    MERGE = "the merge block of the selection whose arm this is"
    SIBLING = "the selection's other arm, or the switch's next case"
    SWITCH_MERGE = "the merge block of the innermost switch"
    BREAK = "the merge block of the innermost loop"
    CONTINUE = "the continue target of the innermost loop"


ARM_TARGETS = frozenset((Target.MERGE, Target.SIBLING))  # no nested construct can reach these


class ExitTest(Enum):
    """Where a loop compares its counter with its number of trips."""

    HEADER = "in the header"
    BODY = "in the block after the header"
    RETURN = "in the body, which then returns, so that the merge block may be unreachable"
    BACK_EDGE = "in the back-edge block, as a do-while loop does"
    SINGLE_BLOCK = "in the header, which is the whole loop"


@dataclass(frozen=True)
class Assign:
    """Reads all the values before it writes any register, so it can swap them."""

    registers: tuple[str, ...]
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Call:
    register: str
    function: str
    argument: Value


@dataclass(frozen=True)
class Jump:
    """A branch with no merge instruction. It is unconditional if its targets are the same."""

    condition: Value
    if_true: Target
    if_false: Target


@dataclass(frozen=True)
class Return:
    pass


@dataclass(frozen=True)
class Kill:
    pass


@dataclass(frozen=True)
class If:
    condition: Value
    first: Body
    second: Body
    first_if_true: bool = True


@dataclass(frozen=True)
class Case:
    literals: tuple[int, ...]
    is_default: bool
    body: Body


@dataclass(frozen=True)
class Switch:
    selector: Value
    cases: tuple[Case, ...]
    skipped: tuple[int, ...]  # literals whose target is the merge block


@dataclass(frozen=True)
class Loop:
    exit_test: ExitTest
    counter: str
    trips: Value
    carried: Assign  # declares registers of the loop's own, which are hashed into PATH after it
    body: Body
    continuing: Body


Statement = Assign | Call | Jump | Return | Kill | If | Switch | Loop
Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Function:
    name: str
    registers: Assign
    body: Body
    results: tuple[Value, ...]  # read at each return: a callee's value, or the stage's outputs


@dataclass(frozen=True)
class Shader:
    stage: str
    functions: tuple[Function, ...]  # each calls only earlier ones, and the last is `main`
    variables: tuple[str, ...]  # the registers that are kept in variables


@dataclass(frozen=True)
class FlowPipeline:
    seed: int  # also decides the order of phis
    shaders: tuple[Shader, ...]
    vulkan_minor: int
    bakes_literals: bool = False  # they are specialization constants, which the manifest bakes


def operation(opcode: str, *operands: Value) -> Operation:
    return Operation(opcode, operands)


def assign(register: str, value: Value) -> Assign:
    return Assign((register,), (value,))


def hashed(*values: Value) -> Value:
    """A value that changes with each of these, and with their order."""
    *rest, last = values
    return operation("IAdd", operation("IMul", hashed(*rest), 31), last) if rest else last


def is_boolean(value: Value) -> bool:
    if isinstance(value, Operation):
        return value.opcode in BOOLEAN_OPCODES
    return isinstance(value, str) and value.startswith(("flag", *BOOLEANS))


def bodies(statement: Statement) -> tuple[Body, ...]:
    match statement:
        case If():
            return statement.first, statement.second
        case Switch():
            return tuple(case.body for case in statement.cases)
        case Loop():
            return statement.body, statement.continuing
    return ()


def walk(body: Body) -> Iterator[Statement]:
    for statement in body:
        yield statement
        for inner in bodies(statement):
            yield from walk(inner)
