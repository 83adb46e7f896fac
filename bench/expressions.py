"""Digests of the expression behind each scalar of a module, read from its disassembly.

A digest covers operations, their order of operands, constants, NoContraction and the conditions
that choose between values. It leaves out ids, and how scalars are grouped.
"""

import hashlib
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spirv import Decoration, Module, Storage

# Indices into a composite. None is an index that is not a constant.
Indices = tuple[int | None, ...]

COPIES = {"OpCopyObject", "OpCopyLogical"}
CONSTRUCTS = {"OpCompositeConstruct", "OpConstantComposite", "OpSpecConstantComposite"}
CHAINS = {"OpAccessChain", "OpInBoundsAccessChain"}
# These take vectors as long as their result, but mix the components.
MIXING = {"Cross", "Normalize", "Reflect", "Refract", "FaceForward", "OpVectorInsertDynamic"}
PAYLOAD = "TaskPayloadWorkgroupEXT"
IDENTIFYING = {"DescriptorSet", "Binding", "BuiltIn", "Location", "SpecId", "NoContraction"}


class Instruction(NamedTuple):
    op: str
    args: list[str]  # the result type first, if there is one
    block: str


def digest(*parts: object) -> str:
    return hashlib.sha1(repr(parts).encode(), usedforsecurity=False).hexdigest()


def may_overlap(a: Indices, b: Indices) -> bool:
    return all(x == y or None in (x, y) for x, y in zip(a, b, strict=False))


class Expressions:
    """Of one stage. `producer` is the stage before it."""

    def __init__(self, path: Path, producer: "Expressions | None") -> None:
        self.module, self.producer = Module(path), producer
        self.definitions: dict[str, Instruction] = {}
        self.decorations: dict[str, list[list[str]]] = defaultdict(list)
        self.members: dict[str, dict[str, int]] = defaultdict(dict)  # of each builtin, by block
        self.conditions: dict[str, str] = {}  # of each `if` and switch, by merge block
        self.stores: dict[str, list[tuple[Indices, str]]] = defaultdict(list)
        self.known: dict[tuple[str, Indices], str] = {}
        self.payload = ""
        command = ("spirv-dis", "--raw-id", "--no-header", "--no-color", str(path))
        text = subprocess.run(command, capture_output=True, check=True).stdout
        self._read(text.decode(errors="replace"))

    def _read(self, text: str) -> None:
        block = merge = ""
        for line in text.splitlines():
            words = line.split() if '"' not in line else []
            result, (op, *args) = (words[0], words[2:]) if "=" in words else ("", words or [""])
            block = result if op == "OpLabel" else block
            self.definitions[result] = Instruction(op, args, block)
            if op == "OpDecorate" and args[1] in IDENTIFYING:
                self.decorations[args[0]].append(args[1:])
            elif op == "OpMemberDecorate" and args[2] == "BuiltIn":
                self.members[args[0]][args[3]] = int(args[1])
            elif op == "OpVariable" and args[1] == PAYLOAD:
                self.payload = result
            elif op == "OpStore":
                root, indices = self._trace(args[0])
                self.stores[root].append((self._constants(indices), args[1]))
            elif merge:
                self.conditions[merge] = args[0]
            merge = args[0] if op == "OpSelectionMerge" else ""

    def _trace(self, pointer: str) -> tuple[str, list[str]]:
        op, args, _ = self.definitions[pointer]
        if op not in CHAINS:
            return pointer, []
        root, indices = self._trace(args[1])
        return root, indices + args[2:]

    def _constants(self, ids: list[str]) -> Indices:
        found = (self.definitions[each] for each in ids)
        return tuple(int(args[1]) if op == "OpConstant" else None for op, args, _ in found)

    def _member_types(self, type_id: str) -> list[str]:
        op, args, _ = self.definitions[type_id]
        if op in ("OpTypeVector", "OpTypeMatrix"):
            return [args[0]] * int(args[1])
        if op == "OpTypeArray":
            return [args[0]] * self.module.length(int(type_id[1:]))
        return args if op == "OpTypeStruct" else []

    def _scalars(self, type_id: str) -> Iterator[Indices]:
        members = self._member_types(type_id)
        if not members:
            yield ()
        for index, member in enumerate(members):
            yield from ((index, *rest) for rest in self._scalars(member))

    def _type_of(self, value: str) -> str:
        return self.definitions[value].args[0]

    def _whole(self, value: str) -> list[str]:
        return [self.scalar(value, at) for at in self._scalars(self._type_of(value))]

    def _places(self, storage: Storage) -> Iterator[tuple[object, str, Indices]]:
        """Each scalar of an interface: its slot or builtin, its variable and its indices."""
        for variable in self.module.interface(storage):
            name, type_id = f"%{variable.id}", f"%{variable.type}"
            outer: Indices = () if self._pointee(name) == type_id else (None,)
            for builtin, member in self.members[type_id].items():
                for at in self._scalars(self._member_types(type_id)[member]):
                    yield (builtin, at), name, (*outer, member, *at)
            slots = [
                (Decoration.PATCH in leaf.decorations, slot)
                for leaf in self.module.leaves(variable)
                for slot in leaf.slots()[:: leaf.size // len(list(self._scalars(f"%{leaf.type}")))]
            ]
            for slot, at in zip(slots, self._scalars(type_id), strict=False):
                yield slot, name, (*outer, *at)
        for name, decorations in self.decorations.items():
            args = self.definitions[name].args
            if ["BuiltIn", "Position"] in decorations and args[1] == storage.name.title():
                outer = (None,) * (self.definitions[self._pointee(name)].op == "OpTypeArray")
                yield from ((("Position", (i,)), name, (*outer, i)) for i in range(4))

    def _pointee(self, pointer: str) -> str:
        return self.definitions[self._type_of(pointer)].args[1]

    def written_to(self, slot: object) -> list[str]:
        """The digest of each value that is stored to one scalar of the outputs."""
        places = self._places(Storage.OUTPUT)
        return [v for each, name, at in places if each == slot for v in self._contents(name, at)]

    def _contents(self, variable: str, at: Indices) -> list[str]:
        initializer = [((), value) for value in self.definitions[variable].args[2:]]
        found = set()
        for indices, value in initializer + self.stores[variable]:
            if may_overlap(indices, at):
                scalars = self._scalars(self._type_of(value))
                rest = at[len(indices) :]
                found |= {self.scalar(value, each) for each in scalars if may_overlap(each, rest)}
        return sorted(found)

    def _load(self, pointer: str, at: Indices) -> object:
        root, indices = self._trace(pointer)
        op, args, _ = self.definitions[root]
        path = self._constants(indices) + at
        computed = [self.scalar(each, ()) for each in indices if None in self._constants([each])]
        if op != "OpVariable":
            return self.scalar(root, ()), path, computed
        if args[1] == PAYLOAD and self.producer:
            return self.producer._contents(self.producer.payload, path), computed
        if args[1] in ("Function", "Private", "Output", "Workgroup", PAYLOAD):
            return self._contents(root, path), computed
        if args[1] == "Input" and self.producer:
            for slot, name, place in self._places(Storage.INPUT):
                if name == root and may_overlap(place, path):
                    return self.producer.written_to(slot), path[: place.count(None)], computed
        return args[1], sorted(self.decorations.get(root, [])), path, computed

    def _source(self, value: str, at: Indices) -> tuple[str, Indices] | None:
        """One step back through an instruction that only moves scalars."""
        op, (type_id, *args), _ = self.definitions[value]
        if op in COPIES:
            return args[0], at
        if op == "OpCompositeExtract":
            return args[0], (*map(int, args[1:]), *at)
        if op == "OpCompositeInsert":
            inside = at[: len(args) - 2] == tuple(map(int, args[2:]))
            return (args[0], at[len(args) - 2 :]) if inside else (args[1], at)
        if op not in CONSTRUCTS and op != "OpVectorShuffle":
            return None
        index = at[0] or 0
        if self.definitions[type_id].op != "OpTypeVector":
            return args[index], at[1:]
        if op == "OpVectorShuffle":
            args, index = args[:2], int(args[2 + index])
        parts = [(arg, each) for arg in args for each in self._scalars(self._type_of(arg))]
        return parts[index] if index < len(parts) else None

    def _operand(self, op: str, result_type: str, operand: str, at: Indices) -> object:
        if operand not in self.definitions or not operand.startswith("%"):
            return "" if operand.startswith("%") else operand
        shape = self._member_types(self._type_of(operand))
        is_matrix = self.definitions[self._type_of(operand)].op == "OpTypeMatrix"
        if is_matrix and op == "OpMatrixTimesVector":
            return [self.scalar(operand, (i, *at)) for i in range(len(shape))]
        if is_matrix and op == "OpVectorTimesMatrix":
            return [
                self.scalar(operand, (*at, i)) for i in range(len(self._member_types(shape[0])))
            ]
        is_lanewise = len(shape) == len(self._member_types(result_type)) and len(at) == 1
        if is_lanewise and op not in MIXING and not any(w in op for w in ("Matrix", "Image")):
            return self.scalar(operand, at)
        return self._whole(operand)

    def _compute(self, value: str, at: Indices) -> object:
        op, (type_id, *args), block = self.definitions[value]
        if op == "OpLoad":
            return self._load(args[0], at)
        if op == "OpPhi":
            condition = self.conditions.get(block)
            choices = sorted({self.scalar(each, at) for each in args[::2]})
            return op, choices, condition and self.scalar(condition, ())
        if op in ("OpConstant", "OpConstantNull"):
            return args or ["0"]
        op = args[1] if op == "OpExtInst" else op
        operands = [self._operand(op, type_id, each, at) for each in args]
        return op, operands, sorted(self.decorations.get(value, []))

    def scalar(self, value: str, at: Indices) -> str:
        """The digest of one scalar of a value. A loop's value stands for itself within itself."""
        while source := self._source(value, at):
            value, at = source
        if (value, at) not in self.known:
            self.known[value, at] = "itself"
            self.known[value, at] = digest(self._compute(value, at))
        return self.known[value, at]
