"""Just enough of a SPIR-V reader to count a module and to lay out its interface."""

import struct
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

# The stems of a pipeline's files, in the order in which the stages run.
PRE_RASTERIZATION = ("vert", "tesc", "tese", "geom", "task", "mesh")
STAGES = (*PRE_RASTERIZATION, "frag", "comp")
HEADER_WORDS = 5
# OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed.
DEBUG_OPS = {2, 3, 4, 5, 6, 7, 8, 317, 330}

Operands = tuple[int, ...]
Decorations = dict[int, int]  # the first operand of each, or 0


class Op(IntEnum):
    EXTENSION = 10
    EXT_INST_IMPORT = 11
    EXT_INST = 12
    ENTRY_POINT = 15
    CAPABILITY = 17
    TYPE_INT = 21
    TYPE_FLOAT = 22
    TYPE_VECTOR = 23
    TYPE_MATRIX = 24
    TYPE_ARRAY = 28
    TYPE_STRUCT = 30
    TYPE_POINTER = 32
    CONSTANT_TRUE = 41
    CONSTANT_FALSE = 42
    CONSTANT = 43
    SPEC_CONSTANT_TRUE = 48
    SPEC_CONSTANT_FALSE = 49
    SPEC_CONSTANT = 50
    FUNCTION = 54
    VARIABLE = 59
    DECORATE = 71
    MEMBER_DECORATE = 72


class Decoration(IntEnum):
    SPEC_ID = 1
    BUILTIN = 11
    NO_PERSPECTIVE = 13
    FLAT = 14
    PATCH = 15
    CENTROID = 16
    SAMPLE = 17
    LOCATION = 30
    COMPONENT = 31
    PER_PRIMITIVE = 5271
    PER_VERTEX = 5285


class Storage(IntEnum):
    INPUT = 1
    OUTPUT = 3


class Variable(NamedTuple):
    id: int
    type: int  # less the array level that holds one element per vertex


class Leaf(NamedTuple):
    """A scalar or vector within an input or output."""

    type: int
    location: int
    component: int
    size: int  # in 32-bit components
    decorations: Decorations  # its own and those of all that holds it

    def slots(self) -> list[tuple[int, int]]:
        """Each location and component that it occupies."""
        first = 4 * self.location + self.component
        return [divmod(slot, 4) for slot in range(first, first + self.size)]


def instructions(path: Path) -> Iterator[tuple[int, Operands]]:
    data = path.read_bytes()
    words = struct.unpack(f"<{len(data) // 4}I", data)
    at = HEADER_WORDS
    while at < len(words):
        count = max(words[at] >> 16, 1)
        yield words[at] & 0xFFFF, words[at + 1 : at + count]
        at += count


def with_instructions(path: Path, replacements: Iterable[tuple[int, Operands]]) -> bytes:
    """A module that has the header of the one at `path`."""
    words = [word for op, args in replacements for word in ((1 + len(args)) << 16 | op, *args)]
    return path.read_bytes()[: 4 * HEADER_WORDS] + struct.pack(f"<{len(words)}I", *words)


class Module:
    """A module with one entry point, in a file named after its stage."""

    def __init__(self, path: Path) -> None:
        self.stage = path.stem
        self.types: dict[int, tuple[int, Operands]] = {}
        self.constants: dict[int, int] = {}
        # Keyed by id and member, which is None for the id itself.
        self.decorations: dict[tuple[int, int | None], Decorations] = defaultdict(dict)
        self.variables: list[Operands] = []
        self.instructions, self.bytes = 0, 4 * HEADER_WORDS
        debug_sets, in_code = set(), False
        for op, args in instructions(path):
            if op == Op.EXT_INST_IMPORT and b"DebugInfo" in struct.pack(f"<{len(args)}I", *args):
                debug_sets.add(args[0])
            if op in DEBUG_OPS or (op == Op.EXT_INST and args[2] in debug_sets):
                continue
            in_code |= op == Op.FUNCTION
            self.instructions += in_code
            self.bytes += 4 + 4 * len(args)
            if not in_code:
                self._declare(op, args)

    def _declare(self, op: int, args: Operands) -> None:
        if Op.TYPE_INT <= op <= Op.TYPE_POINTER:
            self.types[args[0]] = op, args[1:]
        elif op in (Op.CONSTANT, Op.SPEC_CONSTANT):
            self.constants[args[1]] = args[2]
        elif op == Op.DECORATE:
            self.decorations[args[0], None][args[1]] = args[2] if args[2:] else 0
        elif op == Op.MEMBER_DECORATE:
            self.decorations[args[0], args[1]][args[2]] = args[3] if args[3:] else 0
        elif op == Op.VARIABLE:
            self.variables.append(args)

    def length(self, type_id: int) -> int:
        """Of a matrix or an array. A specialization constant counts as its default."""
        op, args = self.types[type_id]
        return args[1] if op == Op.TYPE_MATRIX else self.constants.get(args[1], 1)

    def interface(self, storage: Storage) -> Iterator[Variable]:
        """The inputs or outputs, less the variables that are builtins."""
        for pointer, variable, variable_storage, *_ in self.variables:
            own = self.decorations[variable, None]
            if variable_storage == storage and Decoration.BUILTIN not in own:
                type_id = self.types[pointer][1][1]
                if self._is_arrayed(storage, own, type_id):
                    type_id = self.types[type_id][1][0]
                yield Variable(variable, type_id)

    def _is_arrayed(self, storage: Storage, own: Decorations, type_id: int) -> bool:
        while self.types[type_id][0] == Op.TYPE_ARRAY:
            type_id = self.types[type_id][1][0]
        if Decoration.PATCH in own | self.decorations[type_id, 0]:
            return False
        if storage == Storage.OUTPUT:
            return self.stage in ("tesc", "mesh")
        return self.stage in ("tesc", "tese", "geom") or Decoration.PER_VERTEX in own

    def leaves(self, variable: Variable) -> Iterator[Leaf]:
        """The parts of a variable that occupy locations."""
        own = self.decorations[variable.id, None]
        return self._place(variable.type, own.get(Decoration.LOCATION, 0), own)

    def _place(self, type_id: int, location: int, outer: Decorations) -> Generator[Leaf, None, int]:
        """Yields the leaves of a type that starts at `location`, and returns the next location."""
        op, args = self.types[type_id]
        if op == Op.TYPE_STRUCT:
            for index, member in enumerate(args):
                own = self.decorations[type_id, index]
                if Decoration.BUILTIN not in own:
                    location = own.get(Decoration.LOCATION, location)
                    location = yield from self._place(member, location, outer | own)
            return location
        if op in (Op.TYPE_ARRAY, Op.TYPE_MATRIX):
            for _ in range(self.length(type_id)):
                location = yield from self._place(args[0], location, outer)
            return location
        scalar, length = args if op == Op.TYPE_VECTOR else (type_id, 1)
        size = length * (2 if self.types[scalar][1][0] == 64 else 1)
        yield Leaf(type_id, location, outer.get(Decoration.COMPONENT, 0), size, outer)
        return location + (size + 3) // 4
