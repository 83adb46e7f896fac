"""Random pipelines draw the same before and after, and the tools that make them work."""

import json
import os
import sys
from collections import Counter
from dataclasses import replace

import harness
from generated import glslang
from generated.checker import FLAG_SETS, Checker
from generated.inputs import MANIFEST, write_input
from generated.pipelines import generate
from generated.shrink import shrink
from generated.soak import check_seeds, label, write_shrunk
from generated.tree import source

BATCH = 75
MIN_SAME = 72  # the driver may crash on the rest

# Runs spvlto, then damages each fragment module whose source calls atomicAdd.
FAULTY_OPTIMIZER = f"""#!{sys.executable}
import pathlib, subprocess, sys
subprocess.run([{str(harness.SPVLTO)!r}, *sys.argv[1:]], check=True)
output, *manifests = map(pathlib.Path, sys.argv[sys.argv.index("-o") + 1 :])
for manifest in manifests:
    glsl = manifest.with_name("shader.frag")
    if glsl.exists() and "atomicAdd" in glsl.read_text():
        module = output / manifest.parent.name / "frag.spv"
        module.write_bytes(module.read_bytes()[:-4])
"""


def text_of(pipeline):
    return "".join(source(shader) for shader in pipeline.shaders)


def first_seed_with(*words):
    return next(s for s in range(1000) if all(word in text_of(generate(s)) for word in words))


class Drawn(harness.TestCase):
    def check_batch(self, number):
        seeds = range(number * BATCH, (number + 1) * BATCH)
        for flags, outcomes in check_seeds(Checker(), None, FLAG_SETS, "glsl", seeds).items():
            others = {s: o for s, o in zip(seeds, outcomes, strict=True) if o.verdict != "same"}
            report = "".join(f"\nseed {seed}{label(flags)}: {o}" for seed, o in others.items())
            self.assertLessEqual({o.verdict for o in others.values()}, {"unsupported"}, report)
            self.assertGreaterEqual(BATCH - len(others), MIN_SAME, report)

    def test_first_batch(self):
        self.check_batch(0)

    def test_second_batch(self):
        self.check_batch(1)

    def test_third_batch(self):
        self.check_batch(2)

    def test_fourth_batch(self):
        self.check_batch(3)


class Generator(harness.TestCase):
    def test_a_seed_gives_the_same_pipeline_in_any_process(self):
        script = "from generated.pipelines import generate; print([*map(generate, range(40))])"
        expected = f"{[generate(seed) for seed in range(40)]}\n"
        for hash_seed in "12":
            environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
            tests = harness.ROOT / "tests"
            printed = harness.tool(sys.executable, "-c", script, cwd=tests, env=environment)
            self.assertTrue(printed == expected, f"PYTHONHASHSEED={hash_seed} changes a pipeline")

    def test_the_tested_seeds_differ_and_cover_the_language(self):
        pipelines = [generate(seed) for seed in range(4 * BATCH)]
        texts = {text_of(pipeline) for pipeline in pipelines}
        self.assertEqual(len(texts), len(pipelines))
        stages = Counter(shader.stage for pipeline in pipelines for shader in pipeline.shaders)
        self.assertEqual(set(stages), set(glslang.STAGES) - {"comp"})
        words = (
            *("component =", "patch out", "perprimitiveEXT in", "noperspective", "in Block"),
            *("discard;", "return;", "continue;", "do {", "switch", "inout", "barrier()"),
            *("precise", "invariant", "constant_id", "atomicAdd", "texelFetch", "dFdx"),
            *("flat in int operand", "patch in vec2 operand", "precise vec2 exact", "cross("),
        )
        self.assertEqual([word for word in words if not any(word in text for text in texts)], [])

    def test_the_recipe_in_a_shader_gives_its_module(self):
        pipeline = replace(generate(0), debug_flag=None, spirv_opt_flags=())
        write_input(pipeline, self.folder)
        for shader in pipeline.shaders:
            glsl, again = self.folder / f"shader.{shader.stage}", self.folder / "again.spv"
            recipe = glsl.read_text().splitlines()[0].split(": ")[1].split()
            harness.tool(*recipe, "-o", again, glsl)
            self.assertEqual(again.read_bytes(), (self.folder / f"{shader.stage}.spv").read_bytes())

    def test_promises_reach_the_manifest(self):
        pipeline = generate(0)
        first, *rest = (replace(shader, may_read=()) for shader in pipeline.shaders)
        first = replace(first, may_read=("scene", "pushed"))
        write_input(replace(pipeline, shaders=(first, *rest)), self.folder)
        stage = json.loads((self.folder / MANIFEST).read_text())["stages"][0]
        self.assertEqual(stage["may_read"], [{"set": 0, "binding": 0}, "push_constants"])

    def test_only_new_bytes_are_judged_again(self):
        flag_sets = [(), ("--strip-debug",), ("-q",), ("--no-such-option",)]
        results = Checker(draw=False).check_each({"one": generate(0)}, None, flag_sets)
        self.assertEqual(
            [(outcome.verdict, outcome.is_repeat) for (outcome,) in results.values()],
            [("valid", False), ("valid", False), ("valid", True), ("error", False)],
        )

    def test_kept_inputs_are_reused(self):
        checker = Checker(draw=False)
        pipelines = {"kept": replace(generate(0), debug_flag=None)}
        self.assertEqual(checker.check(pipelines, self.folder)[0].verdict, "valid")
        next((self.folder / "kept").glob("*.spv")).write_bytes(b"damaged")
        self.assertEqual(checker.check(pipelines, self.folder)[0].verdict, "unusable")


class Shrinker(harness.TestCase):
    def test_a_planted_fault_shrinks_to_a_small_case(self):
        script = self.folder / "faulty-spvlto"
        script.write_text(FAULTY_OPTIMIZER)
        script.chmod(0o755)
        checker = Checker(draw=False, optimizer=script)
        seed = first_seed_with("atomicAdd", "switch", "function")
        self.assertEqual(checker.check({"large": generate(seed)})[0].verdict, "invalid")

        folder = write_shrunk(checker, self.folder, "glsl", seed, (), "invalid")
        small = "".join(path.read_text() for path in folder.glob("shader.*"))
        self.assertIn("atomicAdd", small)
        self.assertIn(f"Seed {seed}:", small)
        self.assertNotIn("switch", small)
        self.assertLess(len(small), len(text_of(generate(seed))) / 4)
        self.assertRegex((folder / "verdict.txt").read_text(), "^invalid: frag.spv")
        self.assertEqual(harness.run(folder / MANIFEST, "-o", self.folder / "out").returncode, 0)

    def test_stages_go_with_their_varyings(self):
        pipeline = generate(first_seed_with("EmitVertex", "gl_TessCoord", "gl_FragCoord"))
        small = shrink(pipeline, lambda batch: ["color" in text_of(p) for p in batch])
        self.assertEqual([shader.stage for shader in small.shaders], ["vert", "frag"])
        self.assertNotIn("varying", text_of(small))
        self.assertEqual(Checker(draw=False).check({"small": small})[0].verdict, "valid")

    def test_no_edit_leaves_an_output_unwritten(self):
        pipeline = generate(first_seed_with("EmitVertex", "out vec2 varying"))
        smallest = shrink(pipeline, lambda batch: ["out vec2 varying" in text_of(p) for p in batch])
        text = text_of(smallest)
        name = text.split("out vec2 ")[1].split(";")[0].removesuffix("[]")
        self.assertRegex(text, rf"{name}(\[\w+\])? = vec2\(0.5\);")
