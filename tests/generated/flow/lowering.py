"""Turns a function's tree into blocks that keep SPIR-V's rules for structured control flow.

The rules, from section 2.11 of the specification, that decide which jumps exist:

- A construct is left for its own merge block, the innermost loop's merge block or continue target,
  or the merge block of the innermost switch inside that loop. So only an arm itself, and no
  construct nested in it, reaches the arm's merge block or its sibling.
- A conditional branch needs a merge instruction, unless a target is a merge block or a continue
  target.
- A case falls through only to the one that follows it in the OpSwitch.
- Every path through a continue construct reaches the back edge.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from generated.flow.blocks import Block, BlockBuilder, type_of
from generated.flow.tree import (
    ARM_TARGETS,
    PATH,
    TRAIL,
    Assign,
    Body,
    Call,
    ExitTest,
    Function,
    If,
    Jump,
    Kill,
    Loop,
    Operation,
    Return,
    Statement,
    Switch,
    Target,
    Value,
    assign,
    hashed,
    operation,
    walk,
)


@dataclass(frozen=True)
class Environment:
    """What a function needs of its module."""

    seed: int
    variables: tuple[str, ...]
    constant: Callable[[int], str]
    read_input: Callable[[BlockBuilder, str], str]
    write_outputs: Callable[[BlockBuilder, list[str]], None]


@dataclass(frozen=True)
class Exits:
    targets: Mapping[Target, Block] = field(default_factory=dict)
    may_return: bool = True

    def arm(self, own: Mapping[Target, Block]) -> "Exits":
        outer = {t: block for t, block in self.targets.items() if t not in ARM_TARGETS}
        return replace(self, targets={**outer, **own})


class Lowering:
    def __init__(self, function: Function, environment: Environment) -> None:
        self.function = function
        self.environment = environment
        self.code = BlockBuilder(function.name, environment.seed)
        self.in_phis: list[str] = []  # the registers in scope
        self.pointers = {TRAIL: f"%{TRAIL}"}

    def lines(self) -> Iterator[str]:
        self.declare(self.function.registers)
        self.body(self.function.body, Exits())
        if self.code.is_open:
            self.leave_function()
        return self.code.lines()

    # ---- Registers and values

    def declare(self, registers: Assign) -> None:
        for name in registers.registers:
            if name in self.environment.variables:
                self.pointers[name] = self.code.new_id(f"{name}_")
                variable = f"{self.pointers[name]} = OpVariable %local_{type_of(name)} Function"
                self.code.entry.code.insert(0, variable)
            else:
                self.in_phis.append(name)
        self.assign(registers)

    def forget(self, registers: tuple[str, ...]) -> None:
        self.in_phis = [name for name in self.in_phis if name not in registers]
        self.pointers = {n: pointer for n, pointer in self.pointers.items() if n not in registers}

    def assign(self, statement: Assign) -> None:
        results = [self.value(value) for value in statement.values]
        for register, result in zip(statement.registers, results, strict=True):
            self.write(register, result)

    def write(self, register: str, result: str) -> None:
        if register in self.pointers:
            self.code.emit(f"OpStore {self.pointers[register]} {result}")
        else:
            self.code.values[register] = result

    def value(self, value: Value) -> str:
        if isinstance(value, int):
            return self.environment.constant(value)
        if isinstance(value, Operation):
            return self.code.compute(value.opcode, type_of(value), *map(self.value, value.operands))
        if value in self.pointers:
            return self.code.compute("Load", type_of(value), self.pointers[value])
        if value in self.in_phis:
            return self.code.values[value]
        return self.environment.read_input(self.code, value)

    # ---- Statements

    def body(self, body: Body, exits: Exits) -> None:
        for statement in body:
            if self.code.is_open and self.code.current.is_reachable:
                self.statement(statement, exits)

    def statement(self, statement: Statement, exits: Exits) -> None:
        match statement:
            case Assign():
                self.assign(statement)
            case Call(register, function, argument):
                operands = f"%{function}", self.value(argument)
                self.write(register, self.code.compute("FunctionCall", "int", *operands))
            case Jump():
                self.jump(statement, exits)
            case Return() if exits.may_return:
                self.leave_function()
            case Kill() if exits.may_return:
                self.code.terminate("OpKill")
            case If():
                self.selection(statement, exits)
            case Switch():
                self.switch(statement, exits)
            case Loop():
                self.loop(statement, exits)

    def leave_function(self) -> None:
        results = [self.value(result) for result in self.function.results]
        if self.function.name == "main":
            self.environment.write_outputs(self.code, results)
            self.code.terminate("OpReturn")
        else:
            self.code.terminate(f"OpReturnValue {results[0]}")

    def jump(self, jump: Jump, exits: Exits) -> None:
        following = self.code.new_block("next")
        targets = {**exits.targets, Target.NEXT: following}
        if jump.if_true not in targets or jump.if_false not in targets:
            return
        if_true, if_false = targets[jump.if_true], targets[jump.if_false]
        if if_true is if_false:
            self.code.branch(if_true)
        else:
            self.code.branch_if(self.value(jump.condition), if_true, if_false)
        if following.incoming:
            self.code.begin(following, self.in_phis)

    def arm(self, block: Block, body: Body, exits: Exits, end: Block) -> None:
        self.code.begin(block, self.in_phis)
        self.body(body, exits)
        self.code.branch(end)

    def begin_merge(self, merge: Block, exits: Exits) -> None:
        """A merge block that nothing reaches either says so, or branches on like any other."""
        self.code.begin(merge, self.in_phis)
        if not merge.incoming and exits.may_return and self.environment.seed % 3:
            self.code.terminate("OpUnreachable")

    def selection(self, selection: If, exits: Exits) -> None:
        code = self.code
        merge = code.new_block("merge")
        first = code.new_block("first") if selection.first or not selection.second else merge
        second = code.new_block("second") if selection.second else merge
        condition = self.value(selection.condition)
        code.emit(f"OpSelectionMerge {merge.label} None")
        code.branch_if(
            condition, *((first, second) if selection.first_if_true else (second, first))
        )
        if first is not merge:
            inner = exits.arm({Target.MERGE: merge, Target.SIBLING: second})
            self.arm(first, selection.first, inner, merge)
        if second is not merge:
            self.arm(second, selection.second, exits.arm({Target.MERGE: merge}), merge)
        self.begin_merge(merge, exits)

    def switch(self, switch: Switch, exits: Exits) -> None:
        code = self.code
        merge = code.new_block("merge")
        cases = [(case, code.new_block("case")) for case in switch.cases]
        default = next((block for case, block in cases if case.is_default), merge)
        labelled = [(literal, block) for case, block in cases for literal in case.literals]
        labelled += [(literal, merge) for literal in switch.skipped]
        selector = self.value(switch.selector)
        code.emit(f"OpSelectionMerge {merge.label} None")
        operands = "".join(f" {literal} {block.label}" for literal, block in labelled)
        successors = (block for _, block in labelled)
        code.terminate(f"OpSwitch {selector} {default.label}{operands}", default, *successors)
        for index, (case, block) in enumerate(cases, start=1):
            sibling = cases[index][1] if index < len(cases) else merge
            inner = exits.arm({Target.SWITCH_MERGE: merge, Target.SIBLING: sibling})
            self.arm(block, case.body, inner, merge)
        self.begin_merge(merge, exits)

    def loop(self, loop: Loop, exits: Exits) -> None:
        code = self.code
        header, merge = code.new_block("header"), code.new_block("exit")
        trips = self.value(loop.trips)
        self.declare(loop.carried)
        self.declare(assign(loop.counter, 0))
        code.branch(header)
        code.begin(header, self.in_phis, looped=_written_in(loop))

        def goes_on() -> str:
            return code.compute("SLessThan", "bool", self.value(loop.counter), trips)

        is_single_block = loop.exit_test is ExitTest.SINGLE_BLOCK
        if is_single_block:
            straight = (s for s in loop.body + loop.continuing if isinstance(s, Assign | Call))
            self.body(tuple(straight), exits)
        else:
            self.loop_body(loop, merge, exits, goes_on)
            self.body(loop.continuing, Exits(may_return=False))

        self.assign(assign(loop.counter, operation("IAdd", loop.counter, 1)))
        if is_single_block or loop.exit_test is ExitTest.BACK_EDGE:
            condition = goes_on()
            if is_single_block:
                code.emit(f"OpLoopMerge {merge.label} {header.label} None")
            code.branch_if(condition, header, merge)
        else:
            code.branch(header)

        self.begin_merge(merge, exits)
        self.body((assign(PATH, hashed(PATH, *loop.carried.registers)),), exits)
        self.forget((loop.counter, *loop.carried.registers))

    def loop_body(self, loop: Loop, merge: Block, exits: Exits, goes_on: Callable[[], str]) -> None:
        """Ends the header, and leaves the continue target begun."""
        code = self.code
        continue_target = code.new_block("continue")
        body = code.new_block("body") if loop.body else continue_target
        declaration = f"OpLoopMerge {merge.label} {continue_target.label} None"
        if loop.exit_test is ExitTest.HEADER:
            condition = goes_on()
            code.emit(declaration)
            code.branch_if(condition, body, merge)
        else:
            code.emit(declaration)
            if loop.exit_test is not ExitTest.BACK_EDGE:
                test = code.new_block("test")
                code.branch(test)
                code.begin(test, self.in_phis)
                if loop.exit_test is ExitTest.RETURN and exits.may_return:
                    self.return_unless(goes_on())
                else:
                    code.branch_if(goes_on(), body, merge)
            code.branch(body)
        if loop.body:
            inner = replace(exits, targets={Target.BREAK: merge, Target.CONTINUE: continue_target})
            self.arm(body, loop.body, inner, continue_target)
        code.begin(continue_target, self.in_phis)

    def return_unless(self, condition: str) -> None:
        code = self.code
        leave, merge = code.new_block("return"), code.new_block("merge")
        code.emit(f"OpSelectionMerge {merge.label} None")
        code.branch_if(condition, merge, leave)
        code.begin(leave, self.in_phis)
        self.leave_function()
        code.begin(merge, self.in_phis)


def _written_in(loop: Loop) -> set[str]:
    written = {loop.counter}
    for statement in walk(loop.body + loop.continuing):
        match statement:
            case Assign(registers):
                written.update(registers)
            case Call(register):
                written.add(register)
            case Loop():
                written.add(PATH)
    return written
