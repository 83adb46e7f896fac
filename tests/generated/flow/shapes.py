"""Names the shapes of control flow in a shader's assembly, to show what a set of seeds covers.

It reads the instructions, not the tree, so a shape that lowering drops is not counted.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

RETURNS = ("OpReturn", "OpReturnValue")


@dataclass
class Block:
    label: str
    instructions: list[list[str]] = field(default_factory=list)  # as words
    inside: list["Block"] = field(default_factory=list)  # the headers of its constructs

    def find(self, opcode: str) -> list[list[str]]:
        return [words for words in self.instructions if opcode in words]

    @property
    def terminator(self) -> list[str]:
        return self.instructions[-1]

    @property
    def successors(self) -> list[str]:
        opcode, *operands = self.terminator
        first_label = {"OpBranch": 0, "OpBranchConditional": 1, "OpSwitch": 1}.get(opcode)
        return [] if first_label is None else [w for w in operands[first_label:] if w[0] == "%"]

    @property
    def merge(self) -> str | None:
        return next((w[1] for w in self.find("OpSelectionMerge") + self.find("OpLoopMerge")), None)

    @property
    def continue_target(self) -> str | None:
        return next((words[2] for words in self.find("OpLoopMerge")), None)

    @property
    def kind(self) -> str:
        """Of the construct that this block heads."""
        if self.continue_target:
            return "loop"
        return "switch" if self.terminator[0] == "OpSwitch" else "selection"


def shapes(assembly: str) -> set[str]:
    return {shape for text in assembly.split("= OpFunction ")[1:] for shape in _of_function(text)}


def _parse(function: str) -> list[Block]:
    """Relies on each construct's blocks standing between its header and its merge block."""
    blocks: list[Block] = []
    headers: list[Block] = []
    for line in function.split("OpFunctionEnd")[0].splitlines():
        words = line.split()
        if "OpLabel" in words:
            headers = [header for header in headers if header.merge != words[0]]
            blocks.append(Block(words[0], inside=headers))
        elif blocks:
            blocks[-1].instructions.append(words)
            if words[0].endswith("Merge"):
                headers = [*headers, blocks[-1]]
    return blocks


def _of_function(text: str) -> Iterator[str]:
    blocks = _parse(text)
    position = {block.label: index for index, block in enumerate(blocks)}
    reached = {label for block in blocks for label in block.successors}
    if "OpVariable" in text and "OpPhi" in text:
        yield "variable beside phi"
    for block in blocks:
        places = [header.kind for header in block.inside]
        continue_targets = filter(None, (header.continue_target for header in block.inside))
        if any(position[target] <= position[block.label] for target in continue_targets):
            places.append("continue construct")
            if block.merge:
                yield f"{block.kind} in continue construct"
        for opcode in ("OpFunctionCall", "OpKill", "OpUnreachable", *RETURNS):
            yield from (f"{opcode} in {place}" for place in places if block.find(opcode))
        if block.merge and block.merge not in reached:
            yield f"unreachable merge of {block.kind}"
        if block.continue_target and block.continue_target not in reached:
            yield "unreachable continue target"
        if block.terminator[1:2] in (["%true"], ["%false"]):
            yield "constant condition"
        yield from _of_branches(block)
        yield from _of_switch(block, position)
        yield from _of_phis(block)


def _of_branches(block: Block) -> Iterator[str]:
    if block.label in block.successors:
        yield "single-block loop"
    if block.merge or not block.inside:
        return
    innermost = block.inside[-1]
    form = "conditional" if len(block.successors) == 2 else "plain"
    for target in block.successors:
        if (
            innermost.kind != "loop"
            and target != innermost.merge
            and target in innermost.successors
        ):
            yield f"{form} branch to sibling in {innermost.kind}"
        for header in block.inside:
            if target == header.label and form == "conditional":
                yield "do-while loop"
            elif target == header.merge:
                yield f"{form} break of {header.kind} from {innermost.kind}"
            elif target == header.continue_target:
                yield f"{form} continue from {innermost.kind}"


def _of_switch(block: Block, position: dict[str, int]) -> Iterator[str]:
    if block.kind != "switch":
        return
    default, *targets = block.successors
    cases = [position[target] for target in targets if target != block.merge]
    if len(set(cases)) < len(cases):
        yield "shared case"
    if default == block.merge:
        yield "default is merge"
    elif default in targets:
        yield "default shares a case"
    elif cases:
        earlier = sum(case < position[default] for case in cases)
        yield {0: "default first", len(cases): "default last"}.get(earlier, "default between")


def _of_phis(block: Block) -> Iterator[str]:
    phis = {words[0]: words[4::2] for words in block.find("OpPhi")}
    order = list(phis)
    reads = {phi: [v for v in values if v in phis and v != phi] for phi, values in phis.items()}
    for phi in phis:
        for other in reads[phi]:
            yield f"phi reads {'earlier' if order.index(other) < order.index(phi) else 'later'} phi"
            if phi in reads[other]:
                yield "phis swap"
            if any(phi in reads[third] for third in reads[other]):
                yield "phis rotate"
