"""From a seed to a compute pipeline whose result does not depend on the order of invocations.

A program is a series of phases, each of which ends in a barrier. For the length of a phase, each
region of memory has one discipline that rules out races: see Access. Addresses come from a small
pool, so the same load recurs on both sides of barriers, atomics and stores that may alias it.
Every value is an unsigned integer, and flows into a hash that each invocation writes at the end.

Programs are short, because nearly all the time to check one goes to the driver's compiler.
Barriers and the conditions around them are out of the shrinker's reach, so its edits add no race.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from generated.glsl_types import UINT
from generated.pipelines import DEBUG_FLAGS, SPIRV_OPT_FLAGS
from generated.scope import Dice
from generated.tree import Block, Expression, Node, Pipeline, Shader, Statement, block, essential

GROUPS = 2  # any further workgroups return at once
SLOTS = 32  # of a region in one workgroup: two for each invocation of the largest
SHAPES = ((8, 1), (8, 1), (4, 2), (6, 1), (3, 4), (16, 1), (4, 4))
LOCALS = ("a", "b", "c")
OWN_SLOTS = ("2u * id", "2u * id + 1u", "2u * id + ($ & 1u)")
ANY_SLOTS = ("2u * id", "2u * next", "2u * next", "2u * (SIZE - 1u - id) + 1u", "0u", "$ % SIZE")
COMMUTING_ATOMICS = ("Add", "Add", "Xor", "Or", "And", "Min", "Max")
OPERATORS = ("$ + $", "$ - $", "$ ^ $", "$ * 3u + $", "$ | $", "$ >> ($ & 3u)", "min($, $)")
CONDITIONS = ("($ & 1u) == 0u", "$ % 3u != 0u", "$ < $", "id < ($ & 7u)", "((id ^ $) & 2u) == 0u")
UNIFORM_CONDITIONS = ("(given.x & 1u) == 0u", "given.y > 1u", "group == 0u", "MODE != 1u")
SUBGROUP_OPERATIONS = (
    *("subgroupAdd($)", "subgroupXor($)", "subgroupMax($)", "subgroupBroadcastFirst($)"),
    *("subgroupInclusiveAdd($)", "subgroupExclusiveAdd($)", "(subgroupElect() ? 9u : 2u) + $"),
    *("subgroupBallot(($ & 1u) == 0u).x", "uint(subgroupAny(($ & 3u) == 0u))"),
)


class Access(Enum):
    READ = auto()  # every invocation reads any slot
    OWN = auto()  # each invocation does what it likes with its own slots
    ACCUMULATE = auto()  # one commuting atomic on any slot, with its result unused


@dataclass(frozen=True)
class Region:
    declaration: str
    places: tuple[str, ...]  # the ways to spell slot `{}`
    fence: str = ""  # what orders it besides barrier()
    is_image: bool = False
    is_scalar: bool = False  # its one slot belongs to the last invocation

    def load(self, place: str) -> str:
        return f"imageLoad({place}).x" if self.is_image else place

    def store(self, place: str, value: str) -> str:
        if self.is_image:
            return f"imageStore({place}, uvec4({value}));"
        return self.by_owner(f"{place} = {value};")

    def atomic(self, name: str, place: str) -> str:
        operands = "$ & 3u, $" if name == "CompSwap" else "$"
        return f"{'imageAtomic' if self.is_image else 'atomic'}{name}({place}, {operands})"

    def by_owner(self, statement: str) -> str:
        return f"if (id == SIZE - 1u) {statement}" if self.is_scalar else statement


def _buffer(name: str, binding: int, qualifier: str = "") -> str:
    members = f"{{ uint {name}[{GROUPS * SLOTS}]; }}"
    return f"layout(binding = {binding}) {qualifier}coherent buffer {name.title()} {members};"


def _in_group(name: str) -> str:
    return f"{name}[group * {SLOTS}u + {{}}]"


ALIASED = "spirv_decorate(20) "
SHARED_REGIONS = (
    Region(f"shared uint tile[{SLOTS}];", ("tile[{}]",)),
    Region("shared uint fitted[2u * SIZE];", ("fitted[{}]",)),
    Region(f"struct Cell {{ uint spare; uvec2 pair; }};\nshared Cell cells[{SLOTS}];",
           ("cells[{}].pair.y",)),
)  # fmt: skip
OTHER_REGIONS = (
    Region("shared uint total;", ("total",), is_scalar=True),
    Region(_buffer("data", 1), (_in_group("data"),), "memoryBarrierBuffer();"),
    Region(f"{_buffer('one', 2, ALIASED)}\n{_buffer('same', 2, ALIASED)}",
           (_in_group("one"), _in_group("same")), "memoryBarrierBuffer();"),
    Region("layout(binding = 3, r32ui) coherent uniform uimage2D picture;",
           ("picture, ivec2({}, group)",), "memoryBarrierImage();", is_image=True),
)  # fmt: skip


@dataclass(frozen=True)
class Use:
    """How a phase may use a region."""

    region: Region
    access: Access
    atomic: str  # the one that accumulates


@dataclass(frozen=True)
class Context:
    uses: tuple[Use, ...]
    depth: int = 0  # of branches, loops and calls that may diverge
    exits: tuple[str, ...] = ()  # the statements that leave one of them

    def nested(self, *exits: str) -> Context:
        return replace(self, depth=self.depth + 1, exits=(*self.exits, *exits))


class Builder:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        others = dice.sample(OTHER_REGIONS, dice.weighted(((4, 0), (5, 1), (1, 2))))
        self.regions = [dice.choice(SHARED_REGIONS), *others]
        self.has_subgroups = dice.chance(0.5)
        # Only with maximal reconvergence is it defined who takes part in divergent control flow.
        self.reconverges = self.has_subgroups and dice.chance(0.6)
        self.subgroup_operations = dice.sample(SUBGROUP_OPERATIONS, 2)
        self.any_slots = dice.sample(ANY_SLOTS, 2)
        self.functions: list[Node] = []

    def values(self, template: str, context: Context, depth: int = 1) -> tuple[Node, ...]:
        return tuple(self.value(context, depth) for _ in range(template.count("$")))

    def fill(self, template: str, context: Context, *blocks: Block) -> Statement:
        """The last holes take the blocks, and the others take values."""
        values = self.values(template.replace("$", "", len(blocks)), context)
        return Statement(template, (*values, *blocks))

    def place(self, use: Use) -> str:
        slots = OWN_SLOTS if use.access is Access.OWN else self.any_slots
        return self.dice.choice(use.region.places).format(self.dice.choice(slots))

    def load(self, use: Use) -> str:
        """A value that needs no memory, where the phase does not let everyone load."""
        if use.access is Access.ACCUMULATE or (use.access is Access.OWN and use.region.is_scalar):
            return "id"
        return use.region.load(self.place(use))

    def value(self, context: Context, depth: int) -> Expression:
        dice = self.dice
        options = [(4, dice.choice(LOCALS)), (1, dice.choice(("id", "given.z", "MODE", "5u")))]
        if depth > 0:
            options += [
                (3, f"({dice.choice(OPERATORS)})"),
                (4, self.load(dice.choice(context.uses))),
            ]
        template = dice.weighted(options)
        return Expression(UINT, template, self.values(template, context, depth - 1))

    def access(self, use: Use, context: Context) -> Statement:
        region, place = use.region, self.place(use)
        if use.access is Access.READ:
            return self.fill(f"note({region.load(place)});", context)
        if use.access is Access.ACCUMULATE:
            return self.fill(f"{region.atomic(use.atomic, place)};", context)
        if self.dice.chance(0.65):
            return self.fill(region.store(place, "hash + $"), context)
        atomic = region.atomic(self.dice.choice((use.atomic, "Exchange", "CompSwap")), place)
        return self.fill(region.by_owner(f"note({atomic});"), context)

    def reload(self, context: Context) -> Node:
        """Loads an address before and after an access that may change it."""
        use = self.dice.choice(context.uses)
        load = self.fill(f"note({self.load(use)});", context)
        return block(load, self.access(use, context), load)

    def subgroup(self, context: Context) -> Node:
        """An operation whose result only some invocations use, and which they may then repeat."""
        operation = self.dice.choice(self.subgroup_operations).replace("$", self.dice.choice("ab"))
        result = self.dice.name("gathered")
        again = f"note({operation});\n" * (self.reconverges and self.dice.chance(0.5))
        branch = f"if ({self.dice.choice(CONDITIONS)}) {{\nnote({result});\n{again}}}"
        return self.fill(f"uint {result} = {operation};\n{branch}", context)

    def branch(self, context: Context) -> Node:
        arms = [self.statements(context.nested(), 2) for _ in range(self.dice.randint(1, 2))]
        template = f"if ({self.dice.choice(CONDITIONS)}) " + " else ".join(["{\n$\n}"] * len(arms))
        return self.fill(template, context, *arms)

    def loop(self, context: Context) -> Node:
        i = self.dice.name("i")
        template = f"for (uint {i} = 0u; {i} < ($ & 3u); {i}++) {{\n$\n}}"
        return self.fill(
            template, context, self.statements(context.nested("break;", "continue;"), 2)
        )

    def leave(self, context: Context) -> Node:
        template = f"if ({self.dice.choice(CONDITIONS)}) {self.dice.choice(context.exits)}"
        return self.fill(template, context)

    def define(self, body: Block) -> str:
        name = self.dice.name("function")
        template = f"uint {name}(uint a, inout uint b) {{\nuint c = a ^ b;\n$\nreturn c;\n}}"
        self.functions.append(Statement(template, (body,), declares=name))
        return name

    def call(self, context: Context) -> Node:
        inner = replace(context.nested(), exits=("return $;",))
        body = block(self.statement(inner), self.leave(inner), self.statement(inner))
        template = f"note({self.define(body)}($, {self.dice.choice(LOCALS)}));"
        return block(*(self.fill(template, context) for _ in range(self.dice.randint(1, 2))))

    def assign(self, context: Context) -> Node:
        return self.fill(self.dice.choice(("a += $;", "b = $;", "c ^= $;", "note($);")), context)

    def statement(self, context: Context) -> Node:
        may_nest = context.depth < 2
        may_gather = self.reconverges or (self.has_subgroups and context.depth == 0)
        kinds = (
            (3, self.assign),
            (4, self.reload),
            (3 * may_gather, self.subgroup),
            (1.5 * may_nest, self.branch),
            (1 * may_nest, self.loop),
            (1.5 * (context.depth == 0), self.call),
            (2 * bool(context.exits), self.leave),
        )
        return self.dice.weighted(kinds)(context)

    def statements(self, context: Context, most: int) -> Block:
        return block(*(self.statement(context) for _ in range(self.dice.randint(1, most))))

    def barrier(self) -> Statement:
        fences = list(dict.fromkeys(region.fence for region in self.regions if region.fence))
        if self.dice.chance(0.25):
            fences = [self.dice.choice(("groupMemoryBarrier();", "memoryBarrier();"))]
        return essential("\n".join([*fences, "barrier();"]))

    def phase(self, *accesses: Access) -> Block:
        """Touches every region, each under one of these disciplines."""
        dice = self.dice
        uses = (Use(r, dice.choice(accesses), dice.choice(COMMUTING_ATOMICS)) for r in self.regions)
        context = Context(tuple(uses))
        body: list[Node] = [self.access(use, context) for use in context.uses]
        body.insert(dice.randint(0, len(body)), self.statement(context))
        return block(*body, self.barrier())

    def first_loads(self) -> Block:
        context = Context(tuple(Use(region, Access.READ, "") for region in self.regions))
        return block(*(self.access(use, context) for use in context.uses), self.barrier())

    def exchange(self) -> Node:
        """Writes and then reads, perhaps under control flow that the whole workgroup follows."""
        dice = self.dice
        write = self.phase(Access.OWN, Access.OWN, Access.OWN, Access.ACCUMULATE)
        read = self.phase(Access.READ, Access.READ, Access.READ, Access.OWN)
        condition, i = dice.choice(UNIFORM_CONDITIONS), dice.name("i")
        shape = dice.choice(("plain", "branch", "loop", "call"))
        if shape == "call":
            name = self.define(block(write, Statement(f"if ({condition}) return b;"), read))
            return Statement(f"note({name}(c, a));")
        templates = {
            "plain": "$",
            "branch": f"if ({condition}) {{\n$\n}}",
            "loop": f"for (uint {i} = 0u; {i} <= given.w % 3u; {i}++) {{\n$\n}}",
        }
        return Statement(templates[shape], (block(write, read),))

    def preamble(self) -> str:
        dice = self.dice
        x, y = dice.choice(SHAPES)
        by_constant = dice.chance(0.35)
        size = "gl_WorkGroupSize.x * gl_WorkGroupSize.y"
        extensions = ["EXT_spirv_intrinsics"]
        extensions += ["EXT_maximal_reconvergence"] * self.reconverges
        for kind in ("arithmetic", "ballot", "vote") * self.has_subgroups:
            extensions.append(f"KHR_shader_subgroup_{kind}")
        lines = (
            *(f"#extension GL_{name} : require" for name in extensions),
            f"layout(local_size_x = {x}, local_size_y = {y}) in;",
            "layout(local_size_x_id = 0) in;" * by_constant,
            f"const uint SIZE = {size if by_constant or dice.chance(0.5) else f'{x * y}u'};",
            "layout(constant_id = 1)" * dice.chance(0.08),
            f"const uint MODE = {dice.randrange(3)}u;",
            "layout(push_constant) uniform Pushed { uvec4 given; };",
            f"layout(binding = 0) writeonly buffer Results {{ uint results[{GROUPS * SLOTS}]; }};",
            *(region.declaration for region in self.regions),
            "uint id, next, group, hash;",
            "void note(uint value) {\nhash = (hash ^ hash >> 15) * 2654435761u + value;\n}",
        )
        return "\n".join(lines)

    def start(self) -> str:
        """Gives every variable and every slot of shared memory a value."""
        lines = [
            "uvec3 at = gl_WorkGroupID, count = gl_NumWorkGroups;",
            "group = at.x + count.x * (at.y + count.y * at.z);",
            f"if (group >= {GROUPS}u) return;",
            "id = gl_LocalInvocationIndex;\nnext = (id + 1u) % SIZE;\nhash = id + 1u;",
            "uint a = id * 5u + given.x, b = given.y ^ id, c = group + 3u;",
        ]
        for region in self.regions:
            slots = [] if region.fence else OWN_SLOTS[: 1 if region.is_scalar else 2]
            for slot, value in zip(slots, LOCALS, strict=False):
                lines.append(region.store(region.places[0].format(slot), value))
        return "\n".join(lines)

    def shader(self) -> Shader:
        body = block(
            essential(self.start()),
            self.barrier(),
            self.first_loads(),
            *(self.exchange() for _ in range(self.dice.weighted(((9, 1), (1, 2))))),
            *(Statement(f"note({self.regions[0].places[0].format(s)});") for s in OWN_SLOTS[:2]),
            Statement("note(a);\nnote(b);\nnote(c);"),
            essential(f"{_in_group('results').format('id')} = hash;"),
        )
        attribute = "[[maximally_reconverges]] " * self.reconverges
        main = essential(f"void main() {attribute}{{\n$\n}}", body)
        return Shader("comp", block(essential(self.preamble()), *self.functions, main), ())


def generate(seed: int) -> Pipeline:
    dice = Dice(seed)
    return Pipeline(
        seed,
        (Builder(dice).shader(),),
        vulkan_minor=dice.randint(1, 3),
        debug_flag=dice.weighted(DEBUG_FLAGS),
        spirv_opt_flags=dice.weighted(SPIRV_OPT_FLAGS),
    )
