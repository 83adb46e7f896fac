"""From a seed to the trees of a vertex and a fragment shader."""

from dataclasses import dataclass, replace

from generated.flow.module import INPUTS, SPECIALIZED, VARYINGS
from generated.flow.tree import (
    ARM_TARGETS,
    BOOLEANS,
    PATH,
    TRAIL,
    Assign,
    Body,
    Call,
    Case,
    ExitTest,
    FlowPipeline,
    Function,
    If,
    Jump,
    Kill,
    Loop,
    Return,
    Shader,
    Statement,
    Switch,
    Target,
    Value,
    assign,
    hashed,
    operation,
)
from generated.scope import Dice

MAX_DEPTH = 4
MAX_LOOP_DEPTH = 2  # in one function
MANY_TRIPS = 40  # too many to unroll
DATA = ("a", "b")
FLAG = "flag"

# Each table gives weights and choices. A size is a number of selections, switches and loops.
SIZES_OF_STAGES = ((5, (0, 5)), (2, (5, 0)), (3, (2, 3)))
EXIT_TESTS = (
    (4, ExitTest.HEADER),
    (3, ExitTest.BODY),
    (1, ExitTest.RETURN),
    (4, ExitTest.BACK_EDGE),
    (2, ExitTest.SINGLE_BLOCK),
)


def generate(seed: int) -> FlowPipeline:
    dice = Dice(seed)
    vertex_size, fragment_size = dice.weighted(SIZES_OF_STAGES)
    shaders = (
        ShaderBuilder(dice, "vert").build(vertex_size),
        ShaderBuilder(dice, "frag").build(fragment_size),
    )
    return FlowPipeline(
        seed, shaders, vulkan_minor=dice.randint(0, 3), bakes_literals=dice.chance(0.3)
    )


@dataclass(frozen=True)
class Place:
    """What code at some point may name, and where it may jump."""

    inputs: tuple[str, ...]
    registers: tuple[str, ...] = (PATH, *DATA)
    counters: tuple[str, ...] = ()
    # A loop's register that starts as this constant, and changes only where a test of it says
    # that it has changed already. It is a constant unless a jump gets round that test.
    sticky: tuple[str, int] | None = None
    targets: tuple[Target, ...] = ()
    may_return: bool = True
    depth: int = 0

    def arm(self, *targets: Target) -> "Place":
        outer = (t for t in self.targets if t not in (*ARM_TARGETS, *targets))
        return replace(self, targets=(*outer, *targets), depth=self.depth + 1)


class ShaderBuilder:
    def __init__(self, dice: Dice, stage: str) -> None:
        self.dice = dice
        self.stage = stage
        self.functions: list[Function] = []
        self.registers = [PATH, FLAG, *DATA]
        self.constructs_left = 0
        self.uncalled: list[str] = []

    def build(self, size: int) -> Shader:
        dice = self.dice
        inputs = INPUTS[self.stage]
        if dice.chance(0.04):  # rarely, as the verifier then compiles the pipeline three times
            inputs += (SPECIALIZED,)
        if self.stage == "frag":  # the other varyings are dead
            inputs += tuple(dice.sample(VARYINGS[1:], dice.randint(0, len(VARYINGS) - 1)))
        for number in range(dice.weighted(((5, 0), (4, 1), (1, 2))) if size > 2 else 0):
            results = (hashed(PATH, dice.choice(DATA)),)
            self.add_function(f"callee{number}", Place((*inputs, "argument")), 2, results)
            self.uncalled.append(f"callee{number}")
            size -= 1

        digest = hashed(PATH, TRAIL) if self.functions else PATH
        others = [dice.choice((*DATA, *DATA, 3)) for _ in VARYINGS[1:]]
        upstream = [VARYINGS[0]] if self.stage == "frag" else []
        self.add_function("main", Place(inputs), size, (digest, *others, *upstream))
        share = dice.choice((0, 0, 0.4, 0.4, 1))
        variables = tuple(name for name in self.registers if dice.chance(share))
        return Shader(self.stage, tuple(self.functions), variables)

    def add_function(self, name: str, place: Place, size: int, results: tuple[Value, ...]) -> None:
        dice = self.dice
        data = (dice.choice((dice.randint(0, 3), dice.choice(place.inputs))) for _ in DATA)
        start = dice.choice((1, place.inputs[-1]))
        registers = Assign((PATH, FLAG, *DATA), (start, dice.choice(BOOLEANS), *data))
        self.constructs_left = size
        body: Body = ()
        while self.constructs_left:
            body += (self.construct(place), *self.simple(place))
        while name == "main" and self.uncalled:
            body = (self.call(place), *body)
        self.functions.append(Function(name, registers, body, results))

    # ---- Values

    def operand(self, place: Place) -> Value:
        names = (place.inputs, place.inputs, place.registers, place.counters or place.registers)
        return self.dice.choice(self.dice.choice(names))

    def integer(self, place: Place) -> Value:
        dice = self.dice
        if dice.chance(0.35):
            return dice.choice((dice.randint(0, 3), self.operand(place)))
        operands = self.operand(place), dice.choice((dice.randint(1, 5), self.operand(place)))
        if dice.chance(0.15):
            return operation("Select", self.condition(place), *operands)
        return operation(dice.choice(("IAdd", "IAdd", "ISub", "IMul", "BitwiseXor")), *operands)

    def condition(self, place: Place) -> Value:
        dice = self.dice
        if dice.chance(0.08):
            return dice.choice(BOOLEANS)
        if dice.chance(0.08):
            return FLAG
        if place.counters and dice.chance(0.2):
            opcode = dice.choice(("IEqual", "INotEqual", "SLessThan"))
            return operation(opcode, dice.choice(place.counters), dice.choice((0, 0, 1, 2)))
        if dice.chance(0.15):
            return operation("SLessThan", self.operand(place), self.operand(place))
        if dice.chance(0.1):
            opcode = dice.choice(("LogicalAnd", "LogicalOr"))
            return operation(opcode, self.condition(place), self.condition(place))
        bits = operation("BitwiseAnd", self.operand(place), dice.choice((1, 2, 3, 4)))
        return operation(dice.choice(("IEqual", "INotEqual")), bits, 0)

    # ---- Statements that do not branch

    def simple(self, place: Place) -> Body:
        """Most blocks leave a mark on the path. The rest let the optimizer find empty ones."""
        dice = self.dice
        body: list[Statement] = []
        if dice.chance(0.7):
            register = TRAIL if "argument" in place.inputs and dice.chance(0.3) else PATH
            mark = self.operand(place) if dice.chance(0.25) else dice.randint(1, 99)
            body.append(assign(register, hashed(register, mark)))
        if dice.chance(0.35):
            body.append(assign(dice.choice(DATA), self.integer(place)))
        if dice.chance(0.08):
            body.append(Assign(DATA, DATA[::-1]))
        if dice.chance(0.1):
            body.append(assign(FLAG, dice.choice((*BOOLEANS, self.condition(place)))))
        if self.functions and place.depth and dice.chance(0.35 if self.uncalled else 0.05):
            body.append(self.call(place))
        return tuple(body)

    def call(self, place: Place) -> Call:
        name = self.uncalled.pop() if self.uncalled else self.dice.choice(self.functions).name
        argument = operation("IAdd", PATH, self.operand(place))
        return Call(self.dice.choice((PATH, PATH, *DATA)), name, argument)

    # ---- Control flow

    def body(self, place: Place, nesting: float) -> Body:
        body = self.simple(place)
        if self.dice.chance(0.2):
            body += self.early_exit(place)
        while self.constructs_left and place.depth < MAX_DEPTH and self.dice.chance(nesting):
            body += (self.construct(place), *self.simple(place))
            nesting /= 2
        return body

    def early_exit(self, place: Place) -> Body:
        """A conditional way out of the middle of a body."""
        dice = self.dice
        exits = [target for target in place.targets if target is not Target.SIBLING]
        if exits and dice.chance(0.7):
            targets = dice.sample((dice.choice(exits), Target.NEXT), 2)
            return (Jump(self.condition(place), *targets), *self.simple(place))
        if not place.may_return:
            return ()
        if self.stage == "frag" and dice.chance(0.5):
            doomed = operation("IEqual", operation("BitwiseAnd", "y", 3), 0)  # most rows are spared
            return (If(operation("LogicalAnd", self.condition(place), doomed), (Kill(),), ()),)
        return (If(self.condition(place), (Return(),), ()),)

    def ending(self, place: Place, chance: float) -> Body:
        """How a body ends, if it does not just go on to where its construct leads."""
        dice = self.dice
        if Target.SIBLING in place.targets and dice.chance(0.45):
            targets = dice.sample((Target.SIBLING, dice.choice(place.targets)), 2)
            return (Jump(self.condition(place), *targets),)
        if not dice.chance(chance):
            return ()
        if place.may_return and dice.chance(0.6 if "argument" in place.inputs else 0.25):
            return (Return(),)
        target = dice.choice(place.targets)
        other = dice.choice((target, dice.choice(place.targets)))
        return (Jump(self.condition(place), target, other),)

    def arm(self, place: Place, nesting: float) -> Body:
        return self.body(place, nesting) + self.ending(place, 0.3)

    def construct(self, place: Place) -> Statement:
        self.constructs_left -= 1
        loop_weight = (6, 2, 0)[min(len(place.counters), MAX_LOOP_DEPTH)]
        choices = ((5, self.selection), (2, self.switch), (loop_weight, self.loop))
        return self.dice.weighted(choices)(place)

    def selection(self, place: Place) -> Statement:
        dice = self.dice
        first = self.arm(place.arm(Target.MERGE, Target.SIBLING), 0.4)
        second = self.arm(place.arm(Target.MERGE), 0.3) if dice.chance(0.8) else ()
        first_if_true = dice.chance(0.5)
        if not (place.sticky and dice.chance(0.6)):
            return If(self.condition(place), first, second, first_if_true)
        register, start = place.sticky
        unchanged = operation("IEqual" if first_if_true else "INotEqual", register, start)
        return If(unchanged, first, (_step(register), *second), first_if_true)

    def switch(self, place: Place) -> Statement:
        dice = self.dice
        count = dice.randint(1, 4)
        literals = dice.sample(range(8), 8)
        default = dice.randint(0, count)  # the merge block, if it is past the last case
        cases = []
        for index in range(count):
            own = dice.choice((0, 0, 1) if index == default else (1, 1, 2))
            sibling = [Target.SIBLING] if index + 1 < count else []
            body = self.arm(place.arm(Target.SWITCH_MERGE, *sibling), 0.25)
            cases.append(Case(tuple(literals.pop() for _ in range(own)), index == default, body))
        skipped = tuple(literals[: dice.choice((0, 0, 1))])

        selector: Value = operation("BitwiseAnd", self.operand(place), 7)
        if place.sticky and dice.chance(0.4):
            register, start = place.sticky
            selector = operation("IAdd", register, (*cases[0].literals, 8)[0] - start)
            cases[1:] = [replace(case, body=(_step(register), *case.body)) for case in cases[1:]]
        elif dice.chance(0.15):
            selector = dice.choice(place.counters) if place.counters else dice.randint(0, 7)
        return Switch(selector, tuple(cases), skipped)

    def loop(self, place: Place) -> Statement:
        dice = self.dice
        number = len(self.registers)
        counter = f"counter{number}"
        ring = tuple(f"ring{number}{letter}" for letter in "abc"[: dice.choice((0, 0, 2, 2, 3))])
        carried = {name: self.integer(place) for name in ring}
        sticky = place.sticky
        if dice.chance(0.6):
            sticky = f"sticky{number}", dice.randint(0, 2)
            carried[sticky[0]] = sticky[1]
        self.registers += [counter, *carried]

        trips: Value = operation("IAdd", operation("BitwiseAnd", self.operand(place), 3), 1)
        if dice.chance(0.4):
            is_outermost = not place.counters and "argument" not in place.inputs
            trips = dice.choice((0, 1, 2, 3, 3, 4, MANY_TRIPS if is_outermost else 2))

        inner = replace(
            place,
            registers=place.registers + ring,
            counters=(*place.counters, counter),
            sticky=sticky,
            targets=(Target.BREAK, Target.CONTINUE),
            depth=place.depth + 1,
        )
        exit_test = dice.weighted(EXIT_TESTS)
        continuing: Body = ()
        if exit_test is ExitTest.SINGLE_BLOCK:
            body = self.simple(inner)
        else:
            if dice.chance(0.4):
                continuing = self.body(replace(inner, targets=(), may_return=False), 0.5)
            body = self.body(inner, 0.9) + self.ending(inner, 0.15)
        if ring:
            # A rotation makes a cycle of phis. A shift makes a chain in which each reads the next.
            last = ring[0] if dice.chance(0.6) else operation("IAdd", ring[0], self.operand(inner))
            continuing += (Assign(ring, (*ring[1:], last)),)
        declaration = Assign(tuple(carried), tuple(carried.values()))
        return Loop(exit_test, counter, trips, declaration, body, continuing)


def _step(register: str) -> Assign:
    return assign(register, operation("IAdd", register, 1))
