"""Random statements and functions. Every loop ends, and every variable starts with a value."""

from dataclasses import replace

from generated.expressions import call, condition, descend, expression, storable, tame, whole
from generated.glsl_types import BOOL, INT, Type, Vector, holds, nested_types
from generated.scope import Feature, Function, Scope, Variable
from generated.tree import FLOAT_LIMIT, Block, Expression, Node, Statement, block, essential

MAX_LOOP_DEPTH = 2  # within one function


def declaration(scope: Scope, type_: Type) -> tuple[Statement, Variable]:
    name = scope.dice.name("local")
    precise = isinstance(type_, Vector) and scope.dice.sometimes(Feature.PRECISE, 0.3)
    template = f"{'precise ' * precise}{type_} {name} = $;"
    statement = Statement(template, (storable(scope, type_, 1),), declares=name)
    return statement, Variable(name, type_, writable=True)


def statements(scope: Scope, budget: int) -> Block:
    """About `budget` statements, counting the nested ones."""
    made = []
    while budget > 0:
        if budget > 1 and scope.dice.chance(0.1):
            statement, variable = declaration(scope, scope.dice.choice([BOOL, INT, *_types(scope)]))
            scope, size = scope.adding(variable), 1
        elif budget > 1 and scope.dice.chance(0.65):
            size = scope.dice.randint(2, budget)
            statement = _compound(scope, size - 1)
        else:
            statement, size = _simple(scope), 1
        made.append(statement)
        budget -= size
    return block(*made)


def function(scope: Scope, result: Type | None, types: list[Type]) -> tuple[Statement, Function]:
    """A definition, whose parameters have some of the given types."""
    dice = scope.dice
    parameters = tuple(
        (dice.choice(["in", "in", "out", "inout"]), dice.choice(types))
        for _ in range(dice.randint(1, 2))
    )
    variables = [Variable(dice.name("parameter"), type_, True) for _, type_ in parameters]
    named = [(direction, v) for (direction, _), v in zip(parameters, variables, strict=True)]

    scope = replace(scope, result=result, may_return=True)
    scope = scope.adding(*(variable for direction, variable in named if direction != "out"))
    outs = [variable for direction, variable in named if direction == "out"]
    body: list[Node] = [essential(f"{v.path} = $;", storable(scope, v.type, 1)) for v in outs]
    scope = scope.adding(*outs)
    body.append(statements(scope, dice.randint(1, 4)))
    if result:
        body.append(essential("return $;", storable(scope, result)))

    name = dice.name("function")
    signature = ", ".join(f"{direction} {v.type} {v.path}" for direction, v in named)
    template = f"{result or 'void'} {name}({signature}) {{\n$\n}}"
    return Statement(template, (block(*body),), declares=name), Function(name, result, parameters)


def store(scope: Scope, target: Variable) -> Statement:
    """Overwrites or updates some part of a variable."""
    dice = scope.dice
    place = descend(scope, whole(target), dice.choice(list(nested_types(target.type))))
    type_, path = place.type, place.template
    if isinstance(type_, Vector) and type_.size > 1 and dice.chance(0.4):
        lanes = dice.sample("xyzw"[: type_.size], dice.randint(1, type_.size))
        type_, path = Vector(type_.scalar, len(lanes)), f"{path}.{''.join(lanes)}"
    value = storable(scope, type_)
    if isinstance(type_, Vector) and type_ != BOOL and dice.chance(0.5):
        if not holds(type_, "float"):
            return Statement(f"{path} {dice.choice('+-^')}= $;", (*place.children, value))
        old = Expression(type_, path, place.children)
        value = tame(Expression(type_, "($ - $)", (value, old), value.bound + FLOAT_LIMIT))
    return Statement(f"{path} = $;", (*place.children, value))


def invocation(scope: Scope, callee: Function) -> Statement:
    """Calls a function, and keeps its result if some variable can."""
    if not (text := call(scope, callee)):
        return _assignment(scope)
    targets = [variable for variable in scope.writable if variable.type == callee.result]
    if not targets:
        return Statement(f"{text[0]};", text[1])
    target = scope.dice.choice(targets)
    return Statement(f"{target.path} = $;", (Expression(target.type, *text),))


def _types(scope: Scope) -> list[Type]:
    return [scope.dice.any_type(), *(variable.type for variable in scope.writable[-2:])]


def _simple(scope: Scope) -> Statement:
    features = scope.dice.features
    nested = scope.may_break
    make = scope.dice.weighted(
        [
            (8, _assignment),
            (3 * bool(scope.functions), _any_invocation),
            (3 * nested, _jump),
            ((2 + 3 * nested) * (scope.may_return and Feature.EARLY_RETURNS in features), _return),
            (3 * (scope.stage == "frag" and Feature.DISCARDS in features), _discard),
            (2 * (scope.stage in ("vert", "frag") and Feature.STORAGE in features), _atomic),
        ]
    )
    return make(scope)


def _assignment(scope: Scope) -> Statement:
    return store(scope, scope.dice.choice(scope.writable))


def _any_invocation(scope: Scope) -> Statement:
    return invocation(scope, scope.dice.choice(scope.functions))


def _guarded(scope: Scope, exit_: Statement) -> Statement:
    before = [_assignment(scope)] if scope.dice.chance(0.3) else []
    return Statement("if ($) {\n$\n}", (condition(scope), block(*before, exit_)))


def _jump(scope: Scope) -> Statement:
    continues = scope.loop_depth > 0 and scope.dice.chance(0.5)
    return _guarded(scope, Statement("continue;" if continues else "break;"))


def _bare_return(scope: Scope) -> Statement:
    if scope.result is None:
        return Statement("return;")
    return Statement("return $;", (storable(scope, scope.result, 1),))


def _return(scope: Scope) -> Statement:
    return _guarded(scope, _bare_return(scope))


def _discard(scope: Scope) -> Statement:
    """Spares most columns of pixels, so that there is still a picture."""
    column = f"(int(gl_FragCoord.x) & 3) == {scope.dice.randrange(3)}"
    return Statement(f"if ({column} && $) {{\ndiscard;\n}}", (condition(scope, 0),))


def _atomic(scope: Scope) -> Statement:
    """The order of invocations does not matter, nor does how often a vertex is shaded."""
    operation = "atomicAdd" if scope.stage == "frag" else "atomicMax"
    operands = expression(scope, INT, 0), expression(scope, INT, 1)
    return Statement(f"{operation}({scope.stage}_results.counters[$ & 3], $ & 255);", operands)


def _compound(scope: Scope, budget: int) -> Statement:
    features = scope.dice.features
    make = scope.dice.weighted(
        [
            (2, _if),
            (4 * (Feature.LOOPS in features and scope.loop_depth < MAX_LOOP_DEPTH), _loop),
            (3 * (Feature.SWITCHES in features), _switch),
        ]
    )
    return make(scope, budget)


def _if(scope: Scope, budget: int) -> Statement:
    first = scope.dice.randint(1, budget)
    children = condition(scope), statements(scope, first)
    if first == budget:
        return Statement("if ($) {\n$\n}", children)
    return Statement("if ($) {\n$\n} else {\n$\n}", (*children, statements(scope, budget - first)))


def _loop(scope: Scope, budget: int) -> Statement:
    dice = scope.dice
    i = dice.name("counter")
    inside = scope.adding(Variable(i, INT))
    inside = replace(inside, may_break=True, loop_depth=scope.loop_depth + 1)
    body = statements(inside, budget)
    if dice.chance(0.08):
        leave = _bare_return(inside) if scope.may_return and dice.chance(0.5) else None
        body = block(body, leave or Statement("break;"))

    # The mask bounds the trips, even if the limit is different each time that it is evaluated.
    fixed = Expression(INT, str(dice.choice([0, 1, 2, 2, 3, 3])))
    limit = fixed if dice.chance(0.5) else _loop_control(scope)
    template, children = dice.choice(
        [
            (f"for (int {i} = 0; {i} < ($ & 3); {i}++) {{\n$\n}}", (limit, body)),
            (f"for (int {i} = $ & 3; {i} > 0; {i}--) {{\n$\n}}", (limit, body)),
            (
                f"for (int {i} = 0; {i} < ($ & 3); {i} += 1 + ($ & 1)) {{\n$\n}}",
                (limit, _loop_control(scope), body),
            ),
            (f"int {i} = 0;\nwhile ({i}++ < ($ & 3)) {{\n$\n}}", (limit, body)),
            (f"int {i} = 0;\ndo {{\n$\n}} while (++{i} < ($ & 3));", (body, limit)),
            (f"int {i} = 0;\nwhile (true) {{\nif ({i}++ >= ($ & 3)) break;\n$\n}}", (limit, body)),
        ]
    )
    return Statement(template, children)


def _loop_control(scope: Scope) -> Expression:
    """An integer for a loop's condition or increment: often a call, which is hard to inline."""
    callees = [callee for callee in scope.functions if callee.result == INT]
    if callees and scope.dice.chance(0.7) and (text := call(scope, scope.dice.choice(callees))):
        return Expression(INT, *text)
    return expression(scope, INT, 0)


def _switch(scope: Scope, budget: int) -> Statement:
    dice = scope.dice
    labels = dice.sample(["case 0:", "case 1:", "case 2:\ncase 3:", "default:"], dice.randint(1, 3))
    inside = replace(scope, may_break=True)
    cases = []
    for _ in labels:
        endings = [(5, Statement("break;")), (3, None), (scope.loop_depth, Statement("continue;"))]
        if scope.may_return and Feature.EARLY_RETURNS in dice.features:
            endings.append((2, _bare_return(scope)))
        body, ending = statements(inside, max(budget // len(labels), 1)), dice.weighted(endings)
        cases.append(block(body, ending) if ending else body)
    template = "switch ($ & 3) {\n" + "".join(f"{label} {{\n$\n}}\n" for label in labels) + "}"
    return Statement(template, (expression(scope, INT, 1), *cases))
