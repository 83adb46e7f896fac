#!/usr/bin/env python3
"""Checks that `spirv-cross --reflect` sees the same resources before and after optimization.

It compares each stage's descriptor bindings, push-constant block, vertex attributes, colour outputs
and open specialization constants, in all that SPIRV-Cross shows of them but their ids and order.
Varyings may change, and the constants that the manifest bakes must go.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sets
from sets import Pipeline, Stage
from spirv import Decoration, Op, Operands, instructions, with_instructions
from translators import run

Json = dict[str, Any]
Instructions = list[tuple[int, Operands]]

CONSTANTS = "specialization_constants"
# What SPIRV-Cross calls a thing that has no name.
NAME_FROM_IDS = re.compile(r"(_\d+)+")


class ReflectionError(Exception):
    """A tool refused a module."""


def output_of(*command: str | Path) -> str:
    attempt = run(*command)
    if not attempt.succeeded:
        raise ReflectionError(attempt.text)
    return attempt.text


def select_entry_point(stage: Stage) -> Instructions:
    """Puts the stage's entry point before the others, since --reflect ignores --entry."""
    code = list(instructions(stage.module))
    places = [at for at, (op, _) in enumerate(code) if op == Op.ENTRY_POINT]
    own = next(at for at in places if sets.entry_point(code[at][1]) == (stage.kind, stage.entry))
    code[places[0]], code[own] = code[own], code[places[0]]
    return code


def bake(code: Instructions, values: dict[int, bool | float]) -> Iterator[tuple[int, Operands]]:
    """Makes plain constants of some ids. A float gets a wrong value, but sizes no array."""
    for op, args in code:
        if op == Op.DECORATE and args[0] in values and args[1] == Decoration.SPEC_ID:
            continue
        if not (Op.SPEC_CONSTANT_TRUE <= op <= Op.SPEC_CONSTANT and args[1] in values):
            yield op, args
        elif op == Op.SPEC_CONSTANT:
            words = (int(values[args[1]]) >> 32 * i & 0xFFFFFFFF for i in range(len(args) - 2))
            yield Op.CONSTANT, (*args[:2], *words)
        else:
            yield Op.CONSTANT_TRUE if values[args[1]] else Op.CONSTANT_FALSE, args


def baked_values(stage: Stage, constants: list[Json]) -> dict[int, bool | float]:
    """The manifest's `specialize`, keyed by result id. A name stands for its SpecId."""
    spec_ids = {each["name"]: str(each["id"]) for each in constants}
    given = {spec_ids.get(k, k): v for k, v in stage.description.get("specialize", {}).items()}
    return {c["variable_id"]: given[str(c["id"])] for c in constants if str(c["id"]) in given}


def reflect(spirv_cross: str, stage: Stage) -> Json:
    """What SPIRV-Cross sees of a stage, once the manifest's constants are baked."""
    with tempfile.TemporaryDirectory(prefix="spvlto-reflect-") as folder:
        module, code = Path(folder, "module.spv"), select_entry_point(stage)
        module.write_bytes(with_instructions(stage.module, code))
        view: Json = json.loads(output_of(spirv_cross, module, "--reflect"))
        if values := baked_values(stage, view.get(CONSTANTS, [])):
            module.write_bytes(with_instructions(stage.module, bake(code, values)))
            fold = ("--skip-validation", "--fold-spec-const-op-composite")
            output_of("spirv-opt", *fold, module, "-o", module)
            view = json.loads(output_of(spirv_cross, module, "--reflect"))
        return view


def without_ids(view: Json, item: Json, enclosing: tuple[str, ...] = ()) -> Json:
    """Spells out a resource, type or member. `enclosing` has the types that lead to it."""
    item = {key: value for key, value in item.items() if key != "variable_id"}
    if NAME_FROM_IDS.fullmatch(item["name"]):
        item["name"] = ""
    if "members" in item:
        item["members"] = [without_ids(view, member, enclosing) for member in item["members"]]
    if "array" in item:
        spec_ids = {each["variable_id"]: each["id"] for each in view.get(CONSTANTS, [])}
        item["array"] = [
            size if is_literal else f"SpecId {spec_ids[size]}" if size in spec_ids else "computed"
            for size, is_literal in zip(item["array"], item["array_size_is_literal"], strict=True)
        ]
    type_id = item.get("type", "")
    if type_id in enclosing:
        item["type"] = f"enclosing type {enclosing.index(type_id)}"
    elif type_id in view.get("types", {}):
        item["type"] = without_ids(view, view["types"][type_id], (*enclosing, type_id))
    elif NAME_FROM_IDS.fullmatch(type_id):
        item["type"] = "not shown"
    return item


def resources(spirv_cross: str, stage: Stage) -> Counter[str]:
    """A line for each thing that the application sees of a stage."""
    view = reflect(spirv_cross, stage)
    ignored = {"entryPoints", "types", "inputs", "outputs"}
    ignored -= {"vert": {"inputs"}, "frag": {"outputs"}}.get(stage.kind, set())
    return Counter(
        f"{group} {json.dumps(without_ids(view, item))}"
        for group in view
        if group not in ignored
        for item in view[group]
    )


def compare(spirv_cross: str, original: Pipeline, optimized: Pipeline) -> tuple[str, list[str]]:
    """Returns "same", "changed" or "unreflected", and the lines that say why."""
    changes, failures = [], []
    for kind, stage in original.stages.items():
        subject = f"{original.name}/{kind}.spv"
        try:
            before = resources(spirv_cross, stage)
        except ReflectionError as error:
            failures.append(f"{subject} never reflected: {error}")
            continue
        try:
            after = resources(spirv_cross, optimized.stages[kind])
        except ReflectionError as error:
            changes.append(f"{subject} no longer reflects: {error}")
            continue
        changes += [f"{subject} loses {line}" for line in (before - after).elements()]
        changes += [f"{subject} gains {line}" for line in (after - before).elements()]
    return "changed" if changes else "unreflected" if failures else "same", changes + failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    sets.add_arguments(parser)
    args = parser.parse_args()
    count = Counter[str]()
    for original, optimized in sets.pairs(args.original, args.optimized):
        result, lines = compare(args.spirv_cross, original, optimized)
        count[result] += 1
        for line in lines:
            print(line, flush=True)
    print(
        f"{count['same']} reflect the same, {count['unreflected']} never reflected, "
        f"{count['changed']} changed"
    )
    return 1 if count["changed"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"error: cannot find {error.filename}")
