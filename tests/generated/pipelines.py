"""From a seed to a whole pipeline."""

import itertools

from generated.interfaces import Varying, interface
from generated.resources import baked_constants
from generated.scope import Dice
from generated.stages import BUILDERS
from generated.tree import Pipeline

# Each table gives weights and choices.
STAGE_LISTS = (
    (68, "vert frag"),
    (4, "vert"),
    (1, "vert geom"),
    (1, "vert tesc tese"),
    (7, "vert tesc tese frag"),
    (7, "vert geom frag"),
    (3, "vert tesc tese geom frag"),
    (5, "mesh frag"),
    (4, "task mesh frag"),
)
DEBUG_FLAGS = ((8, None), (1, "-g"), (1, "-gV"))
INLINE = ("--merge-return", "--inline-entry-points-exhaustive")
SPIRV_OPT_FLAGS = (
    (15, ()),
    (1, ("--merge-return",)),
    (2, ("--ssa-rewrite",)),
    (1, ("--eliminate-dead-branches", *INLINE, "--ssa-rewrite")),
    (1, ("-O",)),
)


def generate(seed: int) -> Pipeline:
    dice = Dice(seed)
    stages = dice.weighted(STAGE_LISTS).split()
    shaders = []
    inputs: list[Varying] = []
    for stage, consumer in itertools.zip_longest(stages, stages[1:]):
        outputs = [] if stage == "frag" else interface(dice, stage, consumer)
        shaders.append(BUILDERS[stage](dice, inputs, outputs))
        inputs = outputs
    return Pipeline(
        seed,
        tuple(shaders),
        vulkan_minor=dice.randint(2 if "mesh" in stages else 0, 3),
        debug_flag=dice.weighted(DEBUG_FLAGS),
        spirv_opt_flags=dice.weighted(SPIRV_OPT_FLAGS),
        baked=baked_constants(dice),
    )
