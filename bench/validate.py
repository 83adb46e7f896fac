#!/usr/bin/env python3
"""Checks a set of optimized pipelines against the set that it was made from.

Each module must pass spirv-val wherever its original does, and adjacent stages must match wherever
the originals do. The matching is written from Vulkan's rules and shares no code with the optimizer.
"""

import argparse
import functools
import itertools
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from spirv import STAGES, Decoration, Module, Op, Storage

# The builtins that travel from one stage to the next ahead of the rasterizer.
PER_VERTEX_BUILTINS = {0: "Position", 1: "PointSize", 3: "ClipDistance", 4: "CullDistance"}
INTERPOLATION = (
    Decoration.FLAT,
    Decoration.NO_PERSPECTIVE,
    Decoration.CENTROID,
    Decoration.SAMPLE,
    Decoration.PER_VERTEX,
)


class Slot(NamedTuple):
    patch: bool
    location: int
    component: int

    def __str__(self) -> str:
        return f"{'patch ' * self.patch}location {self.location} component {self.component}"


class Varying(NamedTuple):
    """A scalar or vector of an interface, and the variable that it is part of."""

    scalar: str
    length: int
    per_primitive: bool
    whole: str | None  # the variable's type, unless that is just this scalar or vector

    def __str__(self) -> str:
        within = f" in {self.whole}" if self.whole else ""
        return f"{'per-primitive ' * self.per_primitive}{self.scalar}x{self.length}{within}"

    def feeds(self, consumer: "Varying") -> bool:
        """Whether this output matches an input. A vector may be longer than its input."""
        return self.length >= consumer.length and self._replace(length=consumer.length) == consumer


def describe(module: Module, type_id: int) -> str:
    """Spells a type so that equivalent types of two modules are equal."""
    op, args = module.types[type_id]
    if op == Op.TYPE_STRUCT:
        return "{" + ", ".join(describe(module, member) for member in args) + "}"
    if op == Op.TYPE_ARRAY:
        return f"{describe(module, args[0])}[{module.length(type_id)}]"
    if op in (Op.TYPE_VECTOR, Op.TYPE_MATRIX):
        return f"{describe(module, args[0])}x{args[1]}"
    return f"{'float' if op == Op.TYPE_FLOAT else 'int' if args[1] else 'uint'}{args[0]}"


def varyings(module: Module, storage: Storage) -> Iterator[tuple[Slot, Varying]]:
    for variable in module.interface(storage):
        for leaf in module.leaves(variable):
            op, args = module.types[leaf.type]
            scalar, length = args if op == Op.TYPE_VECTOR else (leaf.type, 1)
            whole = None if leaf.type == variable.type else describe(module, variable.type)
            per_primitive = Decoration.PER_PRIMITIVE in leaf.decorations
            slot = Slot(Decoration.PATCH in leaf.decorations, leaf.location, leaf.component)
            yield slot, Varying(describe(module, scalar), length, per_primitive, whole)


def layout_faults(module: Module, storage: Storage) -> Iterator[str]:
    """What spirv-val misses: overlap between mesh outputs, and mixed interpolation."""
    taken: set[Slot] = set()
    modes: dict[int, list[bool]] = {}
    for variable in module.interface(storage):
        for leaf in module.leaves(variable):
            for location, component in leaf.slots():
                slot = Slot(Decoration.PATCH in leaf.decorations, location, component)
                if slot in taken:
                    yield f"{module.stage}: two {storage.name.lower()}s occupy {slot}"
                taken.add(slot)
            mode = [decoration in leaf.decorations for decoration in INTERPOLATION]
            if module.stage == "frag" and modes.setdefault(leaf.location, mode) != mode:
                yield f"frag: location {leaf.location} mixes interpolation modes"


def builtin_block(module: Module, storage: Storage) -> list[str]:
    """The per-vertex builtins that are members of a block, in order."""
    names = []
    for variable in module.interface(storage):
        op, members = module.types[variable.type]
        for index in range(len(members) if op == Op.TYPE_STRUCT else 0):
            builtin = module.decorations[variable.type, index].get(Decoration.BUILTIN)
            if builtin in PER_VERTEX_BUILTINS:
                names.append(PER_VERTEX_BUILTINS[builtin])
    return names


def interface_faults(producer: Module, consumer: Module) -> Iterator[str]:
    yield from layout_faults(producer, Storage.OUTPUT)
    yield from layout_faults(consumer, Storage.INPUT)
    outputs = dict(varyings(producer, Storage.OUTPUT))
    for slot, wanted in varyings(consumer, Storage.INPUT):
        given = outputs.get(slot)
        if given is None or not given.feeds(wanted):
            yield f"{slot}: {consumer.stage} reads {wanted}, {producer.stage} writes {given}"

    written = builtin_block(producer, Storage.OUTPUT)
    read = builtin_block(consumer, Storage.INPUT)
    if written and read and written != read and consumer.stage != "frag":
        yield f"builtin block: {consumer.stage} reads {read}, {producer.stage} writes {written}"


def mismatches(pipeline: Path) -> Iterator[str]:
    """Describes each way in which adjacent stages in a pipeline's folder do not match."""
    paths = (pipeline / f"{stage}.spv" for stage in STAGES)
    modules = [Module(path) for path in paths if path.exists()]
    for producer, consumer in itertools.pairwise(modules):
        yield from interface_faults(producer, consumer)


@functools.cache
def newest_target() -> str:
    usage = subprocess.run(["spirv-val", "--help"], capture_output=True, text=True, check=False)
    return "vulkan1.4" if "vulkan1.4" in usage.stdout else "vulkan1.3"


def validator_error(module: Path) -> str | None:
    """spirv-val's objection to a module, if it has one."""
    command = ["spirv-val", "--target-env", newest_target(), "--scalar-block-layout", str(module)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return f"spirv-val: {result.stderr.strip()}" if result.returncode else None


def pipeline_faults(original: Path, optimized: Path) -> list[str]:
    faults = []
    for source in sorted(original.glob("*.spv")):
        module = optimized / source.name
        if not module.exists():
            faults.append(f"{source.name} is missing")
        elif (error := validator_error(module)) and not validator_error(source):
            faults.append(f"{source.name}: {error}")
    if not faults and (found := list(mismatches(optimized))):
        inherited = set(mismatches(original))
        faults = [fault for fault in found if fault not in inherited]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path, help="a folder with one folder per pipeline")
    parser.add_argument("optimized", type=Path, help="the folder that spvlto wrote")
    args = parser.parse_args()
    originals = sorted({path.parent for path in args.original.glob("*/*.spv")})
    if not originals:
        parser.error(f"{args.original} holds no pipeline")

    failed = 0
    with ProcessPoolExecutor() as pool:
        results = pool.map(pipeline_faults, originals, [args.optimized / p.name for p in originals])
        for original, faults in zip(originals, results, strict=True):
            failed += bool(faults)
            for fault in faults:
                print(f"{original.name}: {fault}")
    print(f"{len(originals) - failed} of {len(originals)} pipelines are valid and match")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
