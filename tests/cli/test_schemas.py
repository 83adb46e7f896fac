"""The JSON Schemas say what the real reader accepts and what the real writer writes."""

import copy
import json
import random
import re

from jsonschema import Draft7Validator

import harness
from cli import fixtures
from cli.fixtures import STAGES, compiled
from cli.test_spellings import SPELLINGS


def load(name):
    return json.loads((harness.ROOT / "schemas" / f"{name}.schema.json").read_bytes())


MANIFEST, REPORT = load("manifest"), load("report")


def faults(schema, document):
    return [error.message for error in Draft7Validator(schema).iter_errors(document)]


def members(value):
    """Yields (container, key) for every value inside a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


def keys(document):
    return {key for _, key in members(document) if isinstance(key, str)}


def described_objects(schema):
    return [container for container, key in members(schema) if key == "properties"]


def described_keys(schema):
    return {key for each in described_objects(schema) for key in each["properties"]}


def stage(**keys):
    return {"stages": [{"module": "m", **keys}]}


def state(**keys):
    return {"stages": ["m"], "state": keys}


STATE = {
    "topology": "triangles",
    "polygon_mode": "fill",
    "color_write_masks": ["rgba", "", "ag"],
    "blend": [True, False],
    "alpha_to_coverage": True,
    "rasterizer_discard": False,
}
STAGE = {
    "module": "m",
    "stage": "vertex",
    "entry": "main",
    "keep": ["fog", 3],
    "specialize": {"3": False, "exposure": 1.5, "count": -2},
    "may_read": ["push_constants", {"set": 0, "binding": 1}],
}
ONE = {"$schema": "s", "version": 1, "name": "a", "stages": [STAGE, "m"], "state": STATE}
MANY = {
    "$schema": "s",
    "version": 1,
    "defaults": {"stages": ["m"], "state": {"topology": "lines"}},
    "pipelines": [{"name": "a"}, {"name": "b", "stages": [{"module": "m"}], "state": {}}],
}
UINT32_MAX = 2**32 - 1
NEAR_UINT32_MAX = [UINT32_MAX + sign * 10**power for power in range(10) for sign in (-1, 1)]

GOOD = [
    ONE,
    MANY,
    {"stages": ["m"]},
    {"stages": ["m"], "version": 1.0, "$schema": ""},
    {"pipelines": []},
    {"pipelines": [{"stages": ["m"]}], "defaults": {}},
    *({"stages": ["m"], "name": name} for name in ("天空", ".a", "a b", "\x80")),
    stage(keep=[], specialize={}, may_read=[]),
    stage(keep=[0, UINT32_MAX, "3"]),
    stage(specialize={"007": 1e30, f"0{UINT32_MAX}": 1, "99999999999x": True, "-1": 0}),
    *(stage(specialize={str(id_): 1}) for id_ in NEAR_UINT32_MAX if id_ < UINT32_MAX),
    state(color_write_masks=[], blend=[]),
    state(color_write_masks=["RGBA", "rG"]),
    *(stage(stage=word) for words in SPELLINGS["stage"].values() for word in words),
    *(
        state(**{key: word})
        for key in ("topology", "polygon_mode")
        for words in SPELLINGS[key].values()
        for word in words
    ),
]
BAD = [
    [],
    "m",
    {},
    {"stages": []},
    {"stages": "m"},
    {"stages": [""]},
    {"stages": ["m\0"]},
    {"stages": [{}]},
    {"stages": ["m"], "stat": {}},
    {"stages": ["m"], "$schema": 1},
    *({"stages": ["m"], "version": version} for version in (2, "1", True)),
    *({"stages": ["m"], "name": name} for name in ("", ". .", "a/", "a\\", "a:", "a\n", "\x7f")),
    {"stages": ["m"], "pipelines": []},
    {"defaults": {"stages": ["m"]}},
    {"pipelines": [{"name": "a"}]},
    {"pipelines": [{"name": "a"}], "defaults": {"state": {}}},
    {"pipelines": [{"stages": ["m"], "version": 1}]},
    {"pipelines": [], "defaults": {"name": "a"}},
    *(stage(stage=word) for word in ("miss", "VK_SHADER_STAGE_ALL", "_bit", "f rag", "vs_")),
    stage(entry=""),
    *(stage(keep=[output]) for output in (-1, UINT32_MAX + 1, 1.5, "", True)),
    *(stage(specialize=constants) for constants in ([], {"": 1}, {"a": "1"}, {"a": None})),
    *(stage(specialize={str(id_): 1}) for id_ in NEAR_UINT32_MAX if id_ > UINT32_MAX),
    *(stage(may_read=[each]) for each in ("push", {"set": 0}, {"set": 0, "binding": -1})),
    *(state(color_write_masks=[mask]) for mask in ("rR", "rgr", "r\n", 15)),
    state(topology="quads"),
    state(blend=[1]),
]

# A schema sees the parsed value, so it cannot state these. Nor can it look into the modules.
BEYOND_A_SCHEMA = {
    "no key is given twice": '{"stages": ["m"], "stages": ["m"]}',
    "a whole number has no decimal point": json.dumps(stage(keep=[3.0])),
    "a number without one fits 64 bits": json.dumps(stage(specialize={"a": 2**63})),
    "surrogates come in pairs": json.dumps(stage(entry="\ud800")),
    "names are unique": json.dumps({**MANY, "pipelines": [{"name": "same"}, {"name": "SAME"}]}),
}

NAME_TAKEN = "two pipelines are named"
SCALARS = [
    None,
    True,
    0,
    1,
    -1,
    0.5,
    UINT32_MAX,
    UINT32_MAX + 1,
    "",
    "..",
    "a/b",
    "rr",
    "x\n",
    "\0",
]


def mutate(document, generator):
    """Deletes, replaces, renames or adds one value. What comes in is often right elsewhere."""
    container, key = generator.choice(list(members(document)))
    donor, donor_key = generator.choice(list(members([ONE, MANY])))
    value = copy.deepcopy(
        generator.choice([donor[donor_key], generator.choice([*SCALARS, [], {}])])
    )
    action = generator.choice(["delete", "replace", "rename", "add"])
    if action == "delete":
        del container[key]
    elif action == "replace":
        container[key] = value
    elif isinstance(container, list):
        container.append(value)
    else:
        container[str(donor_key)] = container.pop(key) if action == "rename" else value


class Schemas(harness.TestCase):
    def test_are_valid_and_describe_each_key(self):
        for schema in (MANIFEST, REPORT, load("budget")):
            Draft7Validator.check_schema(schema)
            for owner in described_objects(schema):
                for key, rule in owner["properties"].items() if "type" in owner else ():
                    if "$ref" in rule:
                        rule = schema["definitions"][rule["$ref"].split("/")[-1]]
                    self.assertIn("description", rule, key)


class Reader(fixtures.TestCase):
    def complaints(self, texts):
        """The reader's errors for each manifest. No module exists, so nothing else is checked."""
        names = [self.write(f"{i}.json", text).name for i, text in enumerate(texts)]
        errors = self.spvlto(*names, "-o", "out", status=1).stderr
        found = [[] for _ in texts]
        for index, message in re.findall(r"(?m)^(\d+)\.json[:\d]*: error: (.*)", errors):
            if not message.startswith("cannot read "):
                found[int(index)].append(message)
        return found

    def assert_agreement(self, manifests):
        """Returns whether each is accepted. That they share names does not count."""
        verdicts = []
        texts = [json.dumps(manifest) for manifest in manifests]
        for manifest, found in zip(manifests, self.complaints(texts), strict=True):
            refusals = [message for message in found if NAME_TAKEN not in message]
            objections = faults(MANIFEST, manifest)
            self.assertEqual(bool(refusals), bool(objections), (manifest, refusals, objections))
            verdicts.append(not refusals)
        return verdicts

    def test_both_accept_the_good(self):
        self.assertEqual(self.assert_agreement(GOOD), [True] * len(GOOD))

    def test_both_know_the_same_spellings(self):
        """Offers each key every word of the reader's tables and of the schema's patterns."""
        source = (harness.ROOT / "src/manifest/spelling.c").read_text()
        words = set(re.findall(r'"([a-z][a-z_]*)"', source))
        for key in SPELLINGS:
            pattern = MANIFEST["definitions"][f"{key}_spelling"]["pattern"].replace("[-_ ]?", "_")
            words |= set(re.findall(r"\w+", re.sub(r"\[.(.)\]", r"\1", pattern)))
        manifests = [
            manifest
            for word in sorted(words)
            for manifest in (stage(stage=word), state(topology=word), state(polygon_mode=word))
        ]
        self.assertGreater(sum(self.assert_agreement(manifests)), 50)

    def test_both_refuse_the_bad(self):
        self.assertEqual(self.assert_agreement(BAD), [False] * len(BAD))

    def test_both_judge_mutations_alike(self):
        generator = random.Random(1)
        manifests = [copy.deepcopy(generator.choice([ONE, MANY])) for _ in range(1000)]
        for manifest in manifests:
            for _ in range(generator.randint(1, 2)):
                mutate(manifest, generator)
        verdicts = self.assert_agreement(manifests)
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), 100)

    def test_both_know_the_same_keys_and_words(self):
        words = ("x", {"x": 0})
        probes = [{"x": 0}, {"pipelines": [{"x": 0}]}, {"pipelines": [], "x": 0}, stage(x=0)]
        probes += [state(x=0, topology="x", polygon_mode="x"), stage(stage="x", may_read=words)]
        messages = str(self.complaints([json.dumps(probe) for probe in probes]))
        lists = re.findall(r"known here: (.*?)\)", messages)
        choices = {word for rule, key in members(MANIFEST) if key == "enum" for word in rule[key]}
        self.assertEqual(
            {word for each in lists for word in each.split(", ")},
            described_keys(MANIFEST) | choices | {"push_constants"},
        )

    def test_rules_beyond_a_schema(self):
        found = self.complaints(list(BEYOND_A_SCHEMA.values()))
        for (rule, text), refusals in zip(BEYOND_A_SCHEMA.items(), found, strict=True):
            with self.subTest(rule):
                self.assertEqual(faults(MANIFEST, json.loads(text)), [])
                self.assertEqual(len(refusals), 1)


VERTEX = """
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 u;
layout(location = 1) out vec4 v;
layout(location = 2) out float unread;
layout(location = 3) out float one;
layout(location = 4) out float first;
layout(location = 5) out float again;
layout(location = 6) out float unwritten;
void main() {
    gl_Position = a; gl_PointSize = b.x;
    u = a; v = b; unread = a.x; one = 1; first = again = a.y * b.y;
}"""
FRAGMENT = """
layout(location = 0) in vec4 u;
layout(location = 1) in vec4 v;
layout(location = 3) in float one;
layout(location = 4) in float first;
layout(location = 5) in float again;
layout(location = 6) in float unwritten;
layout(location = 0) out vec4 color;
void main() { color = (u + v).xzxz * sin(first) * cos(again) * one + unwritten; }"""
PAYLOAD = """#extension GL_EXT_mesh_shader : require
struct Payload { vec4 read, unread; };
taskPayloadSharedEXT Payload payload;
"""
TASK = (
    "void main() { payload = Payload(vec4(gl_WorkGroupID.x), vec4(2)); EmitMeshTasksEXT(1, 1, 1); }"
)
MESH = """layout(points, max_vertices = 1, max_primitives = 1) out;
void main() { SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_Position = payload.read; }"""
CONTROL = """layout(vertices = 1) out; layout(location = 0) patch out dvec2 wide;
layout(push_constant) uniform Push { float never_read; };
layout(binding = 0) uniform Unused { double d; }; void main() { wide = dvec2(d); }"""
EVALUATION = "layout(isolines) in; void main() { gl_Position = gl_TessCoord.xyzz; }"


class Writer(fixtures.TestCase):
    def run_everything(self, *options):
        """Returns the report of a batch that uses each part of both formats."""
        sources = {"vert": VERTEX, "frag": FRAGMENT, "task": PAYLOAD + TASK, "mesh": PAYLOAD + MESH}
        for kind, source in (sources | {"tesc": CONTROL, "tese": EVALUATION}).items():
            self.write(kind, compiled(kind, source))
        harness.glsl("vert", fixtures.VERTEX, self.folder / "nameless", "-g0")
        kept = {"module": STAGES[0], "keep": ["fog", 0], "may_read": STAGE["may_read"]}
        pipelines = [
            {"name": "varyings", "stages": ["vert", "frag"], "state": STATE},
            {"name": "payload", "stages": ["task", "mesh"]},
            {"name": "nameless", "stages": ["nameless", STAGES[1]]},
            {"name": "kept", "stages": [kept, STAGES[1]]},
            {"name": "patches", "stages": [STAGES[0], "tesc", "tese"]},
        ]
        return json.loads(self.optimize({"pipelines": pipelines}, "--report", "-", *options).stdout)

    def test_written_manifests_are_valid(self):
        for options in ([], ["--dedupe"]):
            for pipeline in self.run_everything(*options)["pipelines"]:
                self.assertEqual(faults(MANIFEST, self.written_manifest(pipeline["name"])), [])

    def test_drafted_manifest_is_valid(self):
        self.assertEqual(faults(MANIFEST, json.loads(self.spvlto("init", ".").stdout)), [])

    def test_report_has_the_described_keys_and_no_others(self):
        closed = copy.deepcopy(REPORT)
        for owner in described_objects(closed):
            owner["additionalProperties"] = False
        options = ([], ["--move-code"], ["--dedupe", "--max-variants", "1", "--emit", "c"])
        reports = [self.run_everything(*each) for each in options]
        self.write("earlier.json", reports[0])
        failing = {"name": "kept", "stages": ["gone.spv"]}
        gate = ("--baseline", "earlier.json", "--report", "-")
        reports.append(json.loads(self.optimize(failing, *gate, status=1).stdout))
        for report in reports:
            self.assertEqual(faults(closed, report), [])
        self.assertEqual(keys(reports), described_keys(REPORT))
        self.assertEqual(
            {output[key] for output, key in members(reports) if key == "fate"},
            set(REPORT["definitions"]["fate"]["properties"]["fate"]["enum"]),
        )

    def test_report_may_gain_keys_but_not_lose_them(self):
        report = json.loads(self.optimize({"stages": STAGES}, "--report", "-").stdout)
        absent_from_older_reports = {"problems", "lane", "unused_push_constants", "kept"}
        for container, key in list(members(report)):
            if isinstance(container, dict):
                value = container.pop(key)
                is_valid = not faults(REPORT, report)
                self.assertEqual(is_valid, key in absent_from_older_reports, key)
                container.update({key: value, "later": 1})
        self.assertEqual(faults(REPORT, report), [])
