"""Builds the blocks of one function, and the phis that carry registers between them."""

import itertools
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from generated.flow.tree import Value, is_boolean


def type_of(value: Value) -> str:
    return "bool" if is_boolean(value) else "int"


@dataclass
class Block:
    label: str
    # For each predecessor's label, the value that it leaves in each register.
    incoming: dict[str, dict[str, str]] = field(default_factory=dict)
    phis: dict[str, str] = field(default_factory=dict)  # the result for each register
    code: list[str] = field(default_factory=list)
    is_reachable: bool = False


class BlockBuilder:
    """Appends to one block at a time. Only a back edge may be added to a block once it is begun."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        self.numbers = itertools.count()
        self.entry = self.new_block("entry")
        self.entry.is_reachable = True
        self.blocks = [self.entry]
        self.current = self.entry
        self.is_open = True  # the current block has no terminator yet
        self.values: dict[str, str] = {}  # of the registers that are not kept in variables

    def new_id(self, hint: str = "") -> str:
        return f"%{self.name}_{hint}{next(self.numbers)}"

    def new_block(self, hint: str) -> Block:
        return Block(self.new_id(hint))

    def emit(self, instruction: str) -> None:
        self.current.code.append(instruction)

    def compute(self, opcode: str, result_type: str, *operands: str) -> str:
        result = self.new_id()
        self.emit(f"{result} = Op{opcode} %{result_type} {' '.join(operands)}")
        return result

    def terminate(self, instruction: str, *successors: Block) -> None:
        self.emit(instruction)
        self.is_open = False
        for successor in successors:
            successor.incoming[self.current.label] = dict(self.values)
            successor.is_reachable |= self.current.is_reachable

    def branch(self, target: Block) -> None:
        """Does nothing if the block has ended already."""
        if self.is_open:
            self.terminate(f"OpBranch {target.label}", target)

    def branch_if(self, condition: str, if_true: Block, if_false: Block) -> None:
        instruction = f"OpBranchConditional {condition} {if_true.label} {if_false.label}"
        self.terminate(instruction, if_true, if_false)

    def begin(self, block: Block, registers: Collection[str], looped: Collection[str] = ()) -> None:
        """Makes a phi for each register that differs by predecessor, or that a loop changes."""
        self.blocks.append(block)
        self.current, self.is_open, self.values = block, True, {}
        for register in registers:
            values = {edge[register] for edge in block.incoming.values()}
            if len(values) > 1 or register in looped:
                values = {block.phis.setdefault(register, self.new_id(f"{register}_"))}
            self.values[register] = values.pop() if values else f"%undef_{type_of(register)}"

    def lines(self) -> Iterator[str]:
        for block in self.blocks:
            yield f"{block.label} = OpLabel"
            for register in sorted(block.phis, key=self._rank):
                edges = [f"{edge[register]} {label}" for label, edge in block.incoming.items()]
                if self._rank(f"edges of {register}") < 0.5:
                    edges.reverse()
                yield f"    {block.phis[register]} = OpPhi %{type_of(register)} {' '.join(edges)}"
            yield from (f"    {instruction}" for instruction in block.code)

    def _rank(self, name: str) -> float:
        """Random, but the same after the shrinker has removed other code."""
        return random.Random(f"{self.seed} {self.name} {name}").random()
