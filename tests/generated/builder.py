"""The parts that shaders of every stage have: globals, functions, a body and output values."""

from dataclasses import replace

from generated.expressions import condition, constant, expression, read, storable, tame, to_float
from generated.glsl_types import INT, VEC4, Struct, Type, Vector, holds, parts
from generated.interfaces import Varying
from generated.motion import ANY_VERTEX, at_vertex, movable, repeated_uniform
from generated.resources import promises, resources
from generated.scope import Dice, Feature, Scope, Variable
from generated.statements import declaration, function, invocation, statements
from generated.tree import FLOAT_LIMIT, Expression, Node, Shader, Statement, block, essential


class ShaderBuilder:
    """Collects a shader's global declarations and the statements of `main`, in order."""

    def __init__(self, dice: Dice, stage: str, *header: str) -> None:
        self.dice = dice
        declarations, variables = resources(dice, stage)
        self.scope = Scope(dice, stage, tuple(variables))
        self.globals: list[Node] = [essential(line) for line in header]
        if Feature.AGGREGATES in dice.features:
            self.globals += [Statement(struct.definition()) for struct in dice.structs]
        self.globals += declarations
        self.main: list[Node] = []
        self._uniforms = variables
        self._varyings: list[str] = []
        self._sources: list[Variable] = []  # what the outputs should depend on
        self._digests: dict[str, Variable] = {}

    def see(self, *variables: Variable) -> None:
        self.scope = self.scope.adding(*variables)

    def depend_on(self, *variables: Variable) -> None:
        self.see(*variables)
        self._sources += variables

    def share(self, declaration: Statement) -> None:
        """Declares something that an adjacent stage declares too."""
        assert declaration.declares
        self.globals.append(declaration)
        self._varyings.append(declaration.declares)

    def inputs(self, varyings: list[Varying], vertices: list[str] | None) -> None:
        """Declares inputs. `vertices` are the indices that per-vertex ones may be read at."""
        for varying in varyings:
            index = self.dice.choice(vertices) if vertices and not varying.rate else None
            if varying.is_declared_by_consumer:
                self.share(varying.declaration("in", arrayed=index is not None))
            if varying.is_read:
                steady = varying.interpolation == "flat"
                members = varying.variables(index)
                chosen = self.dice.sample(members, self.dice.randint(1, len(members)))
                self.depend_on(*(replace(variable, steady=steady) for variable in chosen))
        if operands := [varying for varying in varyings if varying.is_operand]:
            self._movable_work(operands, vertices)

    def outputs(self, varyings: list[Varying], index: str | None = None) -> list[Variable]:
        for varying in varyings:
            self.share(varying.declaration("out", arrayed=index is not None))
        return [variable for varying in varyings for variable in varying.variables(index)]

    def compute(self, budget: int, may_return: bool = False) -> None:
        """Adds functions and about `budget` statements, and sums up what they leave behind."""
        dice = self.dice
        types = [INT, *(dice.any_type() for _ in range(dice.randint(1, 2)))]
        if Feature.GLOBALS in dice.features:
            name, type_ = dice.name("global"), dice.any_type()
            value = constant(dice, type_)
            self.globals.append(Statement(f"{type_} {name} = $;", (value,), declares=name))
            self.depend_on(Variable(name, type_, writable=True))
        if dice.sometimes(Feature.CALLS, 0.8 if budget > 3 else 0.3):
            for _ in range(dice.randint(1, 2)):
                definition, callee = function(self.scope, dice.choice([None, INT, *types]), types)
                self.globals.append(definition)
                self.scope = replace(self.scope, functions=(*self.scope.functions, callee))

        callees = self.scope.functions
        self.scope = replace(self.scope, functions=())
        for type_ in types:
            statement, variable = declaration(self.scope, type_)
            self.main.append(statement)
            self.depend_on(variable)
        body = replace(self.scope, functions=callees, may_return=may_return)
        self.main.append(statements(body, budget))
        if callees:
            self.main.append(invocation(body, callees[-1]))
        self._digest()

    def value(self, type_: Type) -> Expression:
        """A value for an output. Most depend on all that was computed, and some are constant."""
        dice = self.dice
        if dice.chance(0.15):
            return constant(dice, type_)
        if dice.chance(0.15):
            return storable(self.scope, type_, 1)
        if isinstance(type_, Vector) and (type_.size == 1 or dice.chance(0.75)):
            return self.telling_value(type_)
        pieces = [Vector(type_.scalar)] * type_.size if isinstance(type_, Vector) else parts(type_)
        operands = tuple(self.value(piece) for piece in pieces)
        return Expression(type_, f"{type_}({', '.join('$' * len(operands))})", operands)

    def telling_value(self, type_: Vector) -> Expression:
        """A value that changes with the inputs that are read and with what was computed."""
        other = expression(self.scope, type_, self.dice.randint(0, 1))
        if type_.scalar != "float":
            digest = Expression(INT, self._digests["int"].path)
            return Expression(type_, f"({type_}($) + $)", (digest, other))
        digest = read(self.scope, self._digests["float"], type_)
        return Expression(type_, "mix($, $, 0.25)", (digest, tame(other)))

    def writes(self, outputs: list[Variable]) -> list[Statement]:
        """Gives each output a whole value. Some repeat an earlier one's."""
        values: dict[Type, Expression] = {}
        made = []
        for output in outputs:
            type_, path = output.type, output.path
            if isinstance(type_, Struct) and self.dice.chance(0.5):
                made += self.writes([Variable(f"{path}.{m}", part) for m, part in type_.members])
                continue
            if repeats := self._repeat_uniform(output):
                made.append(repeats)
                continue
            if type_ not in values or self.dice.chance(0.5):
                values[type_] = self.value(type_)
            made.append(essential(f"{path} = $;", values[type_]))
        return made

    def write_early(self, outputs: list[Variable]) -> None:
        """Writes outputs ahead of the computation, which may then read and change them."""
        for output in outputs:
            self.main.append(essential(f"{output.path} = $;", storable(self.scope, output.type, 1)))
            self.see(replace(output, writable=True))

    def finish(self) -> Shader:
        main = essential("void main() {\n$\n}", block(*self.main))
        code = block(*self.globals, main)
        return Shader(self.scope.stage, code, tuple(self._varyings), promises(self.dice))

    def _movable_work(self, varyings: list[Varying], vertices: list[str] | None) -> None:
        """Computes a value of the operands: once, or for each vertex, or across vertices."""
        dice = self.dice
        operands = []
        for varying in varyings:
            index = None
            if vertices and not varying.rate:
                index = dice.choice(vertices) if dice.chance(0.1) else ANY_VERTEX
            steady = vertices is not None or varying.interpolation == "flat"
            operands += [replace(v, steady=steady) for v in varying.variables(index)]
        value = movable(self.scope, operands, self._uniforms)
        values = [value]
        if vertices:
            values = [at_vertex(value, i) for i in dice.sample(vertices, dice.choice([1, 3]))]

        for value in values:
            # A global, so that functions can name it.
            name = dice.name("movable")
            self.globals.append(Statement(f"{value.type} {name};", declares=name))
            if dice.sometimes(Feature.PRECISE, 0.4):
                # glslang makes invalid SPIR-V of a global that is `precise`.
                template = f"{{\nprecise {value.type} exact = $;\n{name} = exact;\n}}"
                self.main.append(essential(template, value))
            elif dice.chance(0.2):
                arms = condition(self.scope, 0), value, constant(dice, value.type)
                self.main.append(_either(name, *arms))
            else:
                self.main.append(essential(f"{name} = $;", value))
            self.depend_on(Variable(name, value.type))

    def _repeat_uniform(self, output: Variable) -> Statement | None:
        """Sometimes writes a uniform to the output: always the same one, or only on one path."""
        dice, type_ = self.dice, output.type
        if not isinstance(type_, Vector) or not dice.sometimes(Feature.REPEATED_UNIFORMS, 0.6):
            return None
        first, second = (repeated_uniform(self.scope, self._uniforms, type_) for _ in range(2))
        if not first or not second:
            return None
        if dice.chance(0.6):
            return essential(f"{output.path} = $;", first)
        other = dice.choice([first, second, self.value(type_)])
        return _either(output.path, condition(self.scope, 0), first, other)

    def _digest(self) -> None:
        """Sums a part of each source into an integer and into a vec4, for the outputs to use."""

        def terms(type_: Vector) -> list[Expression]:
            found = [source for source in self._sources if holds(source.type, type_.scalar)]
            return [read(self.scope, source, type_) for source in found]

        def declare(type_: Vector, addends: list[Expression]) -> Expression:
            total = addends[0]
            for addend in addends[1:]:
                total = Expression(type_, "($ + $)", (total, addend), total.bound + FLOAT_LIMIT)
            name = self.dice.name("digest")
            self.main.append(Statement(f"{type_} {name} = $;", (tame(total),), declares=name))
            self._digests[type_.scalar] = Variable(name, type_)
            return Expression(type_, name)

        unsigned = [Expression(INT, "int($)", (term,)) for term in terms(Vector("uint"))]
        integer = declare(INT, terms(INT) + unsigned)
        declare(VEC4, [to_float(integer, VEC4), *terms(VEC4)])


def _either(path: str, test: Expression, first: Expression, second: Expression) -> Statement:
    template = f"if ($) {{\n{path} = $;\n}} else {{\n{path} = $;\n}}"
    return essential(template, test, first, second)
