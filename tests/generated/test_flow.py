"""Random control flow draws the same before and after, and has every shape that it should."""

import itertools
import os
import sys
from collections import Counter
from dataclasses import replace

import harness
from generated.checker import FLAG_SETS, Checker, driver_environment
from generated.flow.module import assembly, baked_values
from generated.flow.programs import generate
from generated.flow.shapes import shapes
from generated.flow.tree import If, walk
from generated.inputs import write_input
from generated.shrink import candidates, shrink
from generated.soak import check_seeds, label

BATCH = 100
SEEDS = range(3 * BATCH)
CONSTRUCTS = ("selection", "switch", "loop")
SHAPES = {
    *(
        shape
        for form in ("plain", "conditional")
        for shape in (
            f"{form} branch to sibling in selection",
            f"{form} branch to sibling in switch",
            f"{form} break of selection from selection",
            f"{form} break of switch from switch",
            f"{form} break of switch from selection",
            *(f"{form} break of loop from {construct}" for construct in CONSTRUCTS),
            *(f"{form} continue from {construct}" for construct in CONSTRUCTS),
        )
    ),
    *(
        shape
        for construct in CONSTRUCTS
        for shape in (
            f"OpReturn in {construct}",
            f"OpReturnValue in {construct}",
            f"OpKill in {construct}",
            f"OpFunctionCall in {construct}",
            f"{construct} in continue construct",
            f"unreachable merge of {construct}",
        )
    ),
    *("OpFunctionCall in continue construct", "OpUnreachable in loop", "constant condition"),
    *("single-block loop", "do-while loop", "unreachable continue target"),
    *("default first", "default between", "default last", "default is merge"),
    *("default shares a case", "shared case", "variable beside phi"),
    *("phi reads earlier phi", "phi reads later phi", "phis swap", "phis rotate"),
}


def shapes_of(pipeline):
    return {shape for shader in pipeline.shaders for shape in shapes(assembly(pipeline, shader))}


def with_arms_swapped(pipeline):
    """Each selection at the top of a `main` takes the wrong arm."""

    def swapped(shader):
        *callees, main = shader.functions
        body = tuple(
            replace(s, first_if_true=not s.first_if_true) if isinstance(s, If) else s
            for s in main.body
        )
        return replace(shader, functions=(*callees, replace(main, body=body)))

    return replace(pipeline, shaders=tuple(map(swapped, pipeline.shaders)))


class Drawn(harness.TestCase):
    def check_batch(self, number):
        seeds = SEEDS[number * BATCH :][:BATCH]
        others = [
            f"seed {seed}{label(flags)}: {outcome}"
            for flags, outcomes in check_seeds(Checker(), None, FLAG_SETS, "flow", seeds).items()
            for seed, outcome in zip(seeds, outcomes, strict=True)
            if outcome.verdict != "same"
        ]
        self.assertFalse(others, "\n".join(["", *others]))

    def test_first_batch(self):
        self.check_batch(0)

    def test_second_batch(self):
        self.check_batch(1)

    def test_third_batch(self):
        self.check_batch(2)

    def test_the_picture_shows_which_arm_ran(self):
        pipelines = [p for p in map(generate, SEEDS) if with_arms_swapped(p) != p][:20]
        right, wrong = self.folder / "right", self.folder / "wrong"
        for pipeline in pipelines:
            write_input(pipeline, right / f"seed-{pipeline.seed}")
            write_input(with_arms_swapped(pipeline), wrong / f"seed-{pipeline.seed}")
        driver = driver_environment(self.folder / "cache", pipelines)
        outcomes = Checker().verify(sorted(right.iterdir()), wrong, driver)
        verdicts = Counter(outcome.verdict for outcome in outcomes.values())
        self.assertGreaterEqual(verdicts["differs"], 16, verdicts)


class Generator(harness.TestCase):
    def assert_valid(self, pipelines):
        for number, pipeline in enumerate(pipelines):
            write_input(pipeline, self.folder / f"vulkan1.{pipeline.vulkan_minor}" / str(number))
        for folder in self.folder.iterdir():
            harness.tool("spirv-val", "--target-env", folder.name, folder)

    def test_the_tested_seeds_are_valid(self):
        self.assert_valid(map(generate, SEEDS))

    def test_the_tested_seeds_have_every_shape(self):
        found = {shape for seed in SEEDS for shape in shapes_of(generate(seed))}
        self.assertEqual(SHAPES - found, set())

    def test_the_tested_seeds_bake_numbers_and_booleans(self):
        stages = ((p, shader) for p in map(generate, SEEDS) for shader in p.shaders)
        kinds = {type(value) for stage in stages for value in baked_values(*stage).values()}
        self.assertEqual(kinds, {int, bool})

    def test_a_seed_gives_the_same_assembly_in_any_process(self):
        script = (
            "from generated.flow import module, programs\n"
            "for p in map(programs.generate, range(40)):\n"
            "    print([module.assembly(p, shader) for shader in p.shaders])"
        )
        printed = {
            harness.tool(
                *(sys.executable, "-c", script),
                cwd=harness.ROOT / "tests",
                env={**os.environ, "PYTHONHASHSEED": hash_seed},
            )
            for hash_seed in "123"
        }
        self.assertEqual(len(printed), 1)

    def test_the_shrinker_makes_only_valid_pipelines(self):
        edited = (pipeline for seed in range(20) for pipeline in candidates(generate(seed)))
        self.assert_valid(itertools.islice(edited, 0, None, 20))

    def test_a_shape_shrinks_to_a_few_statements(self):
        shape = "conditional break of loop from switch"
        large = next(p for p in map(generate, SEEDS) if shape in shapes_of(p))
        small = shrink(large, lambda batch: [shape in shapes_of(p) for p in batch])
        self.assertIn(shape, shapes_of(small))
        functions = [function for shader in small.shaders for function in shader.functions]
        self.assertLessEqual(sum(1 for function in functions for _ in walk(function.body)), 4)
