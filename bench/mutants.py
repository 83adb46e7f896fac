"""The ways in which mutate.py breaks a module. Each makes one small change, and keeps it valid."""

import itertools
import math
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from spirv import HEADER_WORDS, Decoration, Module, Op, Operands, Storage, instructions


class Code(IntEnum):
    """The opcodes that mutants need, besides those of Op."""

    CONSTANT_COMPOSITE = 44
    STORE = 62
    COMPOSITE_CONSTRUCT = 80
    F_ADD = 129
    F_SUB = 131
    F_MUL = 133
    F_DIV = 136
    VECTOR_TIMES_SCALAR = 142
    MATRIX_TIMES_VECTOR = 145
    DOT = 148
    LOGICAL_OR = 166
    LOGICAL_AND = 167
    SELECT = 169
    F_LESS = 184
    F_GREATER = 186
    F_LESS_EQUAL = 188
    F_GREATER_EQUAL = 190
    PHI = 245
    LOOP_MERGE = 246
    SELECTION_MERGE = 247
    LABEL = 248


# Integer arithmetic is left alone: a wrong index would make the mutant's behaviour undefined.
WRONG_OPERATORS: dict[int, Code] = {
    Code.F_ADD: Code.F_SUB,
    Code.F_SUB: Code.F_ADD,
    Code.F_MUL: Code.F_ADD,
    Code.F_DIV: Code.F_MUL,
    Code.LOGICAL_OR: Code.LOGICAL_AND,
    Code.LOGICAL_AND: Code.LOGICAL_OR,
    Code.F_LESS: Code.F_GREATER,
    Code.F_GREATER: Code.F_LESS,
    Code.F_LESS_EQUAL: Code.F_GREATER_EQUAL,
    Code.F_GREATER_EQUAL: Code.F_LESS_EQUAL,
}
# For each instruction that computes with constants, where its operands are ids of values.
VALUE_OPERANDS: dict[int, slice] = {
    **dict.fromkeys(WRONG_OPERATORS, slice(2, None)),
    Code.VECTOR_TIMES_SCALAR: slice(2, None),
    Code.MATRIX_TIMES_VECTOR: slice(2, None),
    Code.DOT: slice(2, None),
    Code.COMPOSITE_CONSTRUCT: slice(2, None),
    Code.SELECT: slice(2, None),
    Code.PHI: slice(2, None),
    Code.STORE: slice(1, 2),
    Op.EXT_INST: slice(4, None),
}
LARGEST_MUTATED_CONSTANT = 1e30

Instruction = tuple[int, Operands]


class Mutation(NamedTuple):
    module: Path
    description: str
    replacements: dict[int, list[Instruction]]  # by the index of the instruction that they replace

    def write(self, path: Path) -> None:
        data = self.module.read_bytes()[: 4 * HEADER_WORDS]
        words: list[int] = []
        for index, instruction in enumerate(instructions(self.module)):
            for op, args in self.replacements.get(index, [instruction]):
                words += ((len(args) + 1) << 16 | op, *args)
        path.write_bytes(data + struct.pack(f"<{len(words)}I", *words))


def location_instructions(path: Path) -> dict[int, tuple[int, int]]:
    """For each variable with a Location: the index of the decoration, and the location."""
    return {
        args[0]: (index, args[2])
        for index, (op, args) in enumerate(instructions(path))
        if op == Op.DECORATE and args[1] == Decoration.LOCATION
    }


def dropped_stores(path: Path) -> Iterator[Mutation]:
    for index, (op, args) in enumerate(instructions(path)):
        if op == Code.STORE:
            yield Mutation(path, f"OpStore %{args[0]} %{args[1]}", {index: []})


def dropped_guarded_stores(path: Path) -> Iterator[Mutation]:
    """Only stores directly in an arm of an `if` or `switch`, which inputs must first reach."""
    headers: dict[int, int] = {}  # the merge instruction of each open construct, by merge block
    guarded = set()
    for index, (op, args) in enumerate(instructions(path)):
        if op in (Code.LOOP_MERGE, Code.SELECTION_MERGE):
            headers[args[0]] = op
        elif op == Code.LABEL:
            headers.pop(args[0], None)
        elif next(reversed(headers.values()), None) == Code.SELECTION_MERGE:
            guarded.add(index)
    return (drop for drop in dropped_stores(path) if guarded.issuperset(drop.replacements))


def swapped_locations(path: Path) -> Iterator[Mutation]:
    """Only varyings of one type and with the same decorations, so that the stages still match."""
    module, locations = Module(path), location_instructions(path)

    def all_but_location(variable: int) -> dict[int, int]:
        return module.decorations[variable, None] | {Decoration.LOCATION: 0}

    for storage, outer_stage in ((Storage.INPUT, "vert"), (Storage.OUTPUT, "frag")):
        if module.stage == outer_stage:
            continue
        varyings = [variable for variable in module.interface(storage) if variable.id in locations]
        for one, other in itertools.combinations(varyings, 2):
            if one.type == other.type and all_but_location(one.id) == all_but_location(other.id):
                (one_index, first), (other_index, second) = locations[one.id], locations[other.id]
                yield Mutation(
                    path,
                    f"{storage.name.lower()} locations {first} and {second}",
                    {
                        one_index: [(Op.DECORATE, (one.id, Decoration.LOCATION, second))],
                        other_index: [(Op.DECORATE, (other.id, Decoration.LOCATION, first))],
                    },
                )


def changed_constants(path: Path) -> Iterator[Mutation]:
    """Moves a 32-bit float away from zero, by a half of itself and a quarter."""
    module, code = Module(path), list(instructions(path))
    used = {
        value for op, args in code if op in VALUE_OPERANDS for value in args[VALUE_OPERANDS[op]]
    }
    for index, (op, args) in reversed(list(enumerate(code))):
        if op == Code.CONSTANT_COMPOSITE and args[1] in used:
            used.update(args[2:])
        if op != Op.CONSTANT or args[1] not in used:
            continue
        (old,) = struct.unpack("<f", struct.pack("<I", args[2]))
        if module.types[args[0]] == (Op.TYPE_FLOAT, (32,)) and abs(old) < LARGEST_MUTATED_CONSTANT:
            new = 1.5 * old + math.copysign(0.25, old)
            (bits,) = struct.unpack("<I", struct.pack("<f", new))
            description = f"%{args[1]} from {old:g} to {new:g}"
            yield Mutation(path, description, {index: [(op, (*args[:2], bits))]})


def changed_operators(path: Path) -> Iterator[Mutation]:
    for index, (op, args) in enumerate(instructions(path)):
        if wrong := WRONG_OPERATORS.get(op):
            description = f"%{args[1]} from {Code(op).name} to {wrong.name}"
            yield Mutation(path, description, {index: [(wrong, args)]})


def flattened_varyings(path: Path) -> Iterator[Mutation]:
    """Only plain fragment inputs with a location to themselves, which may not mix modes."""
    module, locations = Module(path), location_instructions(path)
    inputs = list(module.interface(Storage.INPUT)) if module.stage == "frag" else []
    sharers = Counter(leaf.location for variable in inputs for leaf in module.leaves(variable))
    not_plain = {
        Decoration.FLAT,
        Decoration.NO_PERSPECTIVE,
        Decoration.CENTROID,
        Decoration.SAMPLE,
        Decoration.PER_PRIMITIVE,
        Decoration.PER_VERTEX,
    }
    for variable in inputs:
        if variable.id in locations and all(
            sharers[leaf.location] == 1 and not_plain.isdisjoint(leaf.decorations)
            for leaf in module.leaves(variable)
        ):
            index, location = locations[variable.id]
            decorations: list[Instruction] = [
                (Op.DECORATE, (variable.id, Decoration.LOCATION, location)),
                (Op.DECORATE, (variable.id, Decoration.FLAT)),
            ]
            yield Mutation(path, f"input location {location}", {index: decorations})


KINDS: dict[str, Callable[[Path], Iterator[Mutation]]] = {
    "store": dropped_stores,
    "guarded": dropped_guarded_stores,
    "swap": swapped_locations,
    "constant": changed_constants,
    "operator": changed_operators,
    "flat": flattened_varyings,
}
