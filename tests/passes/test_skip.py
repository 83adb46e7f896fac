"""--skip leaves a transformation out and nothing broken, and --print-after shows the IR."""

import json
import re

import harness
from generated.checker import Checker
from generated.soak import check_seeds
from link.support import FRAGMENT, FRAGMENT_WITHOUT_INPUTS, VERTEX, LinkTest
from passes.support import LOCAL, MESH, PASS_THROUGH, TABLE, UNIFORM, main, module

PER_STAGE = (
    "inline,index-inputs,shadow-outputs,localize,scalar-replacement,ssa,simplify,tidy-blocks,"
    "unroll,lower-switches,unread-stores,copy-propagation,narrow-loads,share-tables"
)
EARLY_RETURN = "vec4 f(vec4 v) { if (v.x < v.y) return sin(v) * tan(v); return cos(v); }"
NESTED_RETURN = """vec4 f(vec4 v) {
    if (v.x < v.y) { if (v.z < v.w) return sin(v); v = tan(v); }
    return cos(v);
}"""


def fragment(body, declarations=""):
    return {"vert": PASS_THROUGH, "frag": main(body, declarations)}


def varyings(first, second):
    return {
        "vert": f"""OUT(0) float p; OUT(1) float q;
            void main() {{ gl_Position = a; p = {first}; q = {second}; }}""",
        "frag": "IN(0) float p; IN(1) float q; void main() { color = vec4(p, q, 0, 1); }",
    }


# For each name: a pipeline, and what its modules have more of if that name is skipped.
WORK = {
    "inline": (fragment("color = f(v);", EARLY_RETURN), "OpFunctionCall"),
    "parameters": (
        fragment(
            "color = f(f(f(f(v))));", f"vec4 f(vec4 c) {{ {'c = sin(c) + c;' * 30} return c; }}"
        ),
        LOCAL,
    ),
    "index-inputs": (
        {
            "vert": VERTEX,
            "tesc": """IN(0) vec4 used[]; OUT(0) vec4 o[];
                void main() {
                    vec4 copy[3] = {used[0].yxzw, used[1].yxzw, used[2].yxzw};
                    o[ID] = copy[ID];
                    TESSELLATE;
                }""",
            "tese": """IN(0) vec4 o[]; OUT(0) vec4 used;
                void main() { gl_Position = CORNER; used = o[1]; }""",
            "frag": FRAGMENT,
        },
        LOCAL,
    ),
    "shadow-outputs": (
        fragment("color = v; if (v.x < v.y) color = sin(v); color += v;"),
        r"OpLoad \S+ %color",
    ),
    "localize": (
        fragment("g = v; if (v.x < v.y) g = sin(v); color = g;", "vec4 g;"),
        r"OpVariable \S+ Private",
    ),
    "unread-stores": (
        {"mesh": MESH % "s[k] = x;", "frag": FRAGMENT},
        "Workgroup",
    ),
    "copy-propagation": (
        fragment("vec4 t[4] = u.table; color = t[int(v.x) & 3];", UNIFORM),
        LOCAL,
    ),
    "scalar-replacement": (
        fragment(
            "S s; s.k = v; s.t[int(v.x)] = 1; color = s.k * s.t[int(v.y)];",
            "struct S { vec4 k; float t[2]; };",
        ),
        "OpTypeStruct",
    ),
    "ssa": (fragment("vec4 t = v; if (v.x < v.y) t = sin(v); color = t;"), LOCAL),
    "simplify": (fragment("float one = 1; color = v * one;"), "OpVectorTimesScalar"),
    "fold": (fragment("float one = 1; color = v * one;"), "OpVectorTimesScalar"),
    "value-numbering": (fragment("color = sin(v) + sin(v);"), " Sin "),
    "branch-folding": (fragment("color = v; if (false) discard;"), "OpBranchConditional"),
    "tidy-blocks": (fragment("do { color = v; } while (false);"), "OpLabel"),
    "if-conversion": (
        fragment("float t = v.x; if (t < v.y) t *= t; color = vec4(t);"),
        "OpBranchConditional",
    ),
    "guard-clauses": (fragment("color = f(v);", EARLY_RETURN), "OpBranchConditional|OpPhi"),
    "unroll": (
        fragment("vec4 t = v; for (int i = 0; i < 2; i++) t *= t; color = t;"),
        "OpLoopMerge",
    ),
    "lower-switches": (fragment("color = f(v);", NESTED_RETURN), "OpSwitch"),
    "narrow-loads": (fragment("vec4 t[4] = u.table; color = t[1];", UNIFORM), "OpLoad %_arr"),
    "share-tables": (
        fragment("color = vec4(T[int(v.x) & 3], T[int(v.y) & 3], 0, 1);", TABLE),
        LOCAL,
    ),
    "propagate": (varyings("a.x", "2"), "OpTypeVector %float 2"),
    "pack": (varyings("a.x", "a.y"), "Location 1"),
    "trim-payload": (
        {
            "task": """struct P { vec4 used; int unused; }; taskPayloadSharedEXT P p;
                void main() { p.used = vec4(1); p.unused = 1; EmitMeshTasksEXT(1, 1, 1); }""",
            "mesh": """struct P { vec4 used; int unused; }; taskPayloadSharedEXT P p;
                void main() {
                    SetMeshOutputsEXT(3, 1);
                    uint i = gl_LocalInvocationIndex;
                    gl_MeshVerticesEXT[i].gl_Position = p.used * vec4(i & 1, i >> 1, 0, 1);
                    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
                }""",
            "frag": FRAGMENT_WITHOUT_INPUTS,
        },
        "OpTypeStruct %v4float %int",
    ),
}

# The generated pipelines below give these nothing to do, so their own pipelines are drawn.
RARE = {
    "unread-stores",
    "index-inputs",
    "shadow-outputs",
    "guard-clauses",
    "lower-switches",
    "trim-payload",
}


class SkipTest(LinkTest):
    def prepare(self, stages, **entries):
        modules = [
            {"module": str(self.compile(stage, source)), **entries.get(stage, {})}
            for stage, source in stages.items()
        ]
        self.manifest = self.folder / "pipeline.json"
        self.manifest.write_text(json.dumps({"stages": modules}))

    def code(self, *options):
        """The text of all optimized modules."""
        self.assert_valid(harness.run(self.manifest, "-o", self.folder / "out", *options))
        return "".join(map(harness.disassemble, sorted(self.folder.glob("out/*/*.spv"))))


class Skipping(SkipTest):
    def check_work_is_left(self, name):
        stages, pattern = WORK[name]
        self.prepare(stages)
        done, left = self.code(), self.code("--skip", name)
        self.assertGreater(len(re.findall(pattern, left)), len(re.findall(pattern, done)), left)
        if name in RARE:
            self.assert_same()

    def check_generated(self, generator, seed):
        flag_sets = [("--skip", names) for names in (*WORK, ",".join(WORK))]
        results = check_seeds(Checker(), None, flag_sets, generator, range(seed, seed + 1))
        for flags, (outcome,) in results.items():
            self.assertEqual(outcome.verdict, "same", f"{flags}: {outcome}")

    def test_generated_interfaces_draw_the_same(self):
        self.check_generated("glsl", 3)

    def test_generated_control_flow_draws_the_same(self):
        self.check_generated("flow", 2)

    def test_without_the_passes_it_still_links(self):
        self.optimize("--skip", PER_STAGE, vert=VERTEX, frag=FRAGMENT)
        self.assert_locations(vert=1)

    def test_an_array_that_baking_makes_too_short_stays_valid(self):
        frag = module(
            """%array = OpLoad %list %local
            %changed = OpCompositeInsert %list %value %array 2
            %result = OpCompositeExtract %vec4 %changed 2""",
            notes="OpDecorate %length SpecId 0",
            types="""%length = OpSpecConstant %int 3
            %list = OpTypeArray %vec4 %length
            %local_list = OpTypePointer Function %list""",
            variables="%local = OpVariable %local_list Function",
        )
        self.prepare({"vert": PASS_THROUGH, "frag": frag}, frag={"specialize": {"0": 2}})
        self.assertIn("OpCompositeInsert", harness.disassemble(self.folder / "in/frag.spv"))
        for names in ("simplify", PER_STAGE):
            self.assertNotIn("OpCompositeInsert", self.code("--skip", names))


for name in WORK:
    test = f"test_{name.replace('-', '_')}_is_left_undone"
    setattr(Skipping, test, lambda self, name=name: self.check_work_is_left(name))


class Names(harness.TestCase):
    def choices(self, option, wrong):
        """The library's names, from the usage error for a wrong one."""
        result = harness.run("pipeline.json", "--dry-run", option, f"inline,{wrong}")
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn(f'{option} does not take "{wrong}"', result.stderr)
        return set(re.search("choose from (.*)", result.stderr)[1].split(", "))

    def test_each_name_that_can_be_skipped_is_tested(self):
        for wrong in ("unrol", "read", "dead-code", "portable"):
            self.assertEqual(self.choices("--skip", wrong), set(WORK))

    def test_the_manual_has_the_librarys_names(self):
        manual = (harness.ROOT / "docs/command-line.md").read_text()
        section = manual.split("## Transformations\n")[1].split("\n## ")[0]
        table = "".join(re.findall(r"(?m)^\|.*", section))
        name = r"`([a-z][a-z-]*)`"
        self.assertEqual(set(re.findall(name, table)), self.choices("--skip", "unknown"))
        self.assertEqual(set(re.findall(name, section)), self.choices("--print-after", "unknown"))


class Printing(SkipTest):
    def test_shows_each_stage_after_the_pass(self):
        self.prepare(WORK["inline"][0])
        listing = harness.run(self.manifest, "--dry-run", "--print-after", "read,inline").stderr
        _, *parts = re.split(r"the (\w+ stage after \w+)\n", listing)
        shown = dict(zip(parts[::2], parts[1::2], strict=True))
        self.assertIn("Store", shown["vertex stage after inline"])
        self.assertIn("FunctionCall", shown["fragment stage after read"])
        self.assertNotIn("FunctionCall", shown["fragment stage after inline"])

    def test_the_order_is_fixed_and_the_report_stays_clean(self):
        self.prepare({"vert": VERTEX, "frag": FRAGMENT})
        names = [f"p{i}" for i in range(8)]
        manifests = [self.folder / f"{name}.json" for name in names]
        for manifest in manifests:
            manifest.write_text(self.manifest.read_text())
        command = (*manifests, "-q", "--dry-run", "--report", "-")
        one, four = (harness.run(*command, "--print-after", "ssa", "-j", j) for j in "14")
        self.assertEqual(one.stderr, four.stderr)
        self.assertEqual(re.findall(r"(p\d).*the fragment stage after ssa", one.stderr), names)
        self.assertEqual(json.loads(four.stdout), json.loads(harness.run(*command).stdout))
