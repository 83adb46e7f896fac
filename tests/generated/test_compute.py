"""Random compute pipelines give the same results before and after, and would show a fault."""

import shutil

import harness
from generated.checker import Checker, driver_environment
from generated.compute import generate
from generated.inputs import write_input
from generated.shrink import shrink
from generated.soak import check_seeds
from generated.tree import source
from mutants import Mutation
from spirv import instructions

SEEDS = range(40)
CONTROL_BARRIER = 224


def text_of(pipeline):
    return source(pipeline.shaders[0])


class Dispatched(harness.TestCase):
    def test_the_results_are_the_same(self):
        (outcomes,) = check_seeds(Checker(), None, [()], "compute", SEEDS).values()
        others = {s: o for s, o in zip(SEEDS, outcomes, strict=True) if o.verdict != "same"}
        self.assertEqual(others, {})

    def test_lost_barriers_would_show(self):
        folders = [self.folder / "original" / f"seed-{seed}" for seed in range(8)]
        for seed, folder in enumerate(folders):
            write_input(generate(seed), folder)
            broken = shutil.copytree(folder, self.folder / "broken" / folder.name)
            module = folder / "comp.spv"
            code = enumerate(instructions(module))
            barriers = {index: [] for index, (op, _) in code if op == CONTROL_BARRIER}
            Mutation(module, "no barriers", barriers).write(broken / module.name)
        driver = driver_environment(self.folder / "cache", [])
        outcomes = Checker().verify(folders, self.folder / "broken", driver)
        verdicts = [outcome.verdict for outcome in outcomes.values()]
        self.assertGreater(verdicts.count("differs"), len(folders) / 2, verdicts)


class Generator(harness.TestCase):
    def test_the_tested_seeds_differ_and_cover_the_language(self):
        texts = {text_of(generate(seed)) for seed in SEEDS}
        self.assertEqual(len(texts), len(SEEDS))
        words = (
            *("tile[", "fitted[", "cells[", "total =", "data[", "same[", "imageStore"),
            *("atomicCompSwap", "imageAtomic", "groupMemoryBarrier", "subgroupAdd"),
            *("maximally_reconverges", "local_size_x_id", "SIZE = gl_WorkGroupSize", "SIZE = 8u"),
            *("constant_id", "return b;", "continue;", "given.w % 3u"),
        )
        self.assertEqual([word for word in words if not any(word in text for text in texts)], [])

    def test_shrinking_keeps_the_barrier_after_a_write(self):
        store = "tile[2u * id] = hash"
        pipeline = next(p for p in map(generate, SEEDS) if store in text_of(p))
        small = text_of(shrink(pipeline, lambda batch: [store in text_of(p) for p in batch]))
        self.assertLess(len(small), len(text_of(pipeline)))
        self.assertRegex(small.split(store)[1], r"^[^}]*\bbarrier\(\);")
