"""What neither the task nor the mesh stage reads of the payload goes from both."""

import re

import harness
from link.support import FRAGMENT
from varyings.support import VaryingTest, mesh

FLAT = "struct Payload { vec4 first; vec4 tint; uint count; vec4 last; };"
NESTED = """
    struct Item { vec4 spare; vec4 tint; float other; };
    struct Inner { float spare; vec4 tint; };
    struct Payload { Inner unread; Item items[COUNT]; Inner inner; };"""
VARIABLE = "taskPayloadSharedEXT Payload payload;"
FILL_FLAT = "payload.first = DEAD(p); payload.tint = LIVE(q); payload.last = DEAD(q);"
FILL_NESTED = """
    payload.unread = Inner(DEAD(p.x), DEAD(q));
    payload.inner = Inner(DEAD(p.y), LIVE(q));
    for (int i = 0; i < COUNT; i++) payload.items[i] = Item(DEAD(p + i), LIVE(p / (i + 1)), p.z);"""
READ_NESTED = "payload.items[i].tint - payload.inner.tint"


def task(declarations, body):
    return f"""{declarations} layout(push_constant) uniform Push {{ vec4 p, q; }};
        void main() {{ {body} EmitMeshTasksEXT(1, 1, 1); }}"""


def pipeline(types, body, color, prologue=""):
    return {
        "task": task(types + VARIABLE, body),
        "mesh": mesh(f"{types} {VARIABLE} OUT(0) vec4 used[];", f"{prologue} used[i] = {color};"),
        "frag": FRAGMENT,
    }


def nested(count, body=FILL_NESTED, color=READ_NESTED, prologue=""):
    return pipeline(f"\n#define COUNT {count}\n{NESTED}", body, color, prologue)


def members(text):
    """The names of the payload's members, as in "a s(b c)". None if there is no payload."""
    pointer = re.search(r"OpVariable (\S+) TaskPayloadWorkgroupEXT", text)
    if not pointer:
        return None

    def describe(type_):
        opcode, *parts = re.search(rf"{type_} = (.*)", text)[1].split()
        if opcode == "OpTypeArray":
            return describe(parts[0])
        if opcode != "OpTypeStruct":
            return ""
        names = dict(re.findall(rf'OpMemberName {type_} (\d+) "(\w+)"', text))
        return f"({' '.join(names[str(i)] + describe(part) for i, part in enumerate(parts))})"

    return describe(re.search(rf"{pointer[1]} = OpTypePointer \S+ (\S+)", text)[1])[1:-1]


class PayloadTest(VaryingTest):
    def assert_members(self, expected, *, stages=("task", "mesh")):
        for stage in stages:
            self.assertEqual(members(self.text(stage)), expected, stage)

    def check_members(self, stages, expected, *options):
        self.build(*options, **stages)
        self.assert_members(expected)
        self.assert_code("task")
        self.assert_same()

    def lost(self):
        return sorted(each["name"] for each in self.reported("eliminated") if each["payload"])


class Trimming(PayloadTest):
    def test_members_go_with_their_work_and_resources(self):
        stages = pipeline(FLAT, "", "payload.tint")
        stages["task"] = task(
            FLAT + VARIABLE + "layout(binding = 0) uniform Extra { vec4 extra; };",
            FILL_FLAT + "payload.count = uint(extra.x) + gl_WorkGroupID.x;",
        )
        self.check_members(stages, "tint", "--drop-unused")
        self.assert_code("task", loses=["Binding", "WorkgroupId"])
        self.assertEqual(self.lost(), ["payload.count", "payload.first", "payload.last"])

    def test_nested_structs_and_arrays(self):
        for count in (3, 40):
            with self.subTest(count):
                self.check_members(nested(count), "items(tint) inner(tint)")
                self.assertEqual(
                    self.lost(),
                    [
                        f"payload.{name}"
                        for name in ("inner.spare", "items.other", "items.spare", "unread")
                    ],
                )

    def test_member_that_only_feeds_a_dead_varying(self):
        stages = pipeline(FLAT, FILL_FLAT, "payload.tint")
        stages["mesh"] = mesh(
            FLAT + VARIABLE + "OUT(0) vec4 used[]; OUT(1) vec4 unused[];",
            "used[i] = payload.tint; unused[i] = payload.last;",
        )
        self.check_members(stages, "tint")

    def test_work_behind_unread_components_goes(self):
        body = "payload.tint = vec4(LIVE(p.xy), DEAD(p.zw));"
        self.check_members(pipeline(FLAT, body, "payload.tint.xyxy"), "tint")

    def test_buffer_pointer(self):
        types = """
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Node { vec4 a, b; };
            struct Payload { vec4 spare; Node source, target; };"""
        stages = pipeline(types, "", "payload.source.b", "payload.target.b = payload.target.a;")
        stages["task"] = task(
            types + VARIABLE + "layout(binding = 0) uniform Nodes { Node one, two; };",
            "payload.spare = DEAD(p); payload.source = one; payload.target = two;",
        )
        self.build(**stages)
        self.assert_members("source target")
        self.assert_code("mesh", has=["OpStore .* Aligned"])

    def test_debug_info(self):
        body = FILL_NESTED + "Inner again = payload.inner; payload.inner.tint += again.tint;"
        stages = nested(3, body, "item.tint - payload.inner.tint", "Item item = payload.items[i];")
        stages = {stage: self.compile(stage, source, "-gV") for stage, source in stages.items()}
        self.check_members(stages, "items(tint) inner(tint)")
        self.assert_has("task", "DebugGlobalVariable")


class TaskStageReads(PayloadTest):
    def test_live_load_keeps_its_member(self):
        body = """payload.first = LIVE(p); payload.last = DEAD(q); barrier();
            payload.tint = payload.first * q;"""
        self.check_members(pipeline(FLAT, body, "payload.tint"), "first tint")

    def test_load_that_only_feeds_unread_members(self):
        body = FILL_FLAT + "barrier(); payload.last += payload.first;"
        self.check_members(pipeline(FLAT, body, "payload.tint"), "tint")

    def test_atomic(self):
        body = """payload.count = 2; barrier(); atomicAdd(payload.count, 3);
            payload.first = DEAD(p); payload.tint = q * atomicAdd(payload.count, 1);"""
        self.check_members(pipeline(FLAT, body, "payload.tint"), "tint count")


class WholeAccesses(PayloadTest):
    FILL_A_COPY = f"Payload own; {FILL_NESTED.replace('payload', 'own')} payload = own;"

    def check_frozen_copy(self, stages, expected):
        """The whole load is exact code, and frozen, so only a second run would narrow it."""
        self.assert_valid(self.link(**stages))
        self.assert_members(expected)
        self.assert_code("task")
        self.assert_same()

    def test_store(self):
        self.check_frozen_copy(nested(3, self.FILL_A_COPY), "items(tint) inner(tint)")

    def test_large_array_that_is_stored_whole_keeps_its_elements(self):
        body = self.FILL_A_COPY.replace("DEAD(p + i)", "p")
        self.check_members(nested(40, body), "items(spare tint other) inner(tint)")

    def test_load(self):
        for count in (3, 40):
            with self.subTest(count):
                stages = nested(
                    count,
                    FILL_NESTED,
                    "own.items[1].tint - own.inner.tint",
                    "Payload own = payload;",
                )
                self.check_members(stages, "items(tint) inner(tint)")

    def test_copy_onto_itself(self):
        """DXC ends each task shader with one."""
        for count in (3, 40):
            with self.subTest(count):
                stages = nested(count, FILL_NESTED + "barrier(); payload = payload;")
                self.check_members(stages, "items(tint) inner(tint)")

    def test_copy_between_members(self):
        body = (
            """payload.unread = Inner(p.x, LIVE(q)); barrier(); payload.inner = payload.unread;"""
        )
        self.check_members(nested(3, body, "payload.inner.tint"), "unread(tint) inner(tint)")

    def test_struct_that_a_buffer_shares(self):
        stages = pipeline(FLAT, "", "payload.tint")
        stages["task"] = task(
            FLAT + VARIABLE + "layout(binding = 0) uniform Source { Payload source; };",
            "payload = source;",
        )
        self.check_frozen_copy(stages, "tint")
        self.assert_has("task", r"OpMemberDecorate \S+ 3 Offset 48")


class NothingRead(PayloadTest):
    BODY = "payload.first = DEAD(p); payload.count = 1;"

    def test_payload_goes(self):
        self.check_members(pipeline(FLAT, self.BODY, "x"), None)
        self.assertEqual(self.lost(), ["payload"])

    def test_mesh_stage_declares_none(self):
        stages = pipeline(FLAT, self.BODY, "x")
        stages["mesh"] = mesh("OUT(0) vec4 used[];", "used[i] = x;")
        self.check_members(stages, None)

    def test_task_stage_uses_it_as_shared_memory(self):
        body = "barrier(); if (atomicAdd(payload.count, 1) != 1) EmitMeshTasksEXT(0, 0, 0);"
        self.build(**pipeline(FLAT, self.BODY + body, "x"))
        self.assert_members("count", stages=["task"])
        self.assert_same()


class LeftAlone(PayloadTest):
    BODY = "payload.first = LIVE(p); payload.tint = LIVE(q);"

    def assert_left_alone(self, stages):
        self.build(**stages)
        for stage in ("task", "mesh"):
            self.assert_members(members(harness.disassemble(self.inputs[stage])), stages=[stage])
        self.assert_code("task")
        self.assertEqual(self.lost(), [])

    def test_types_that_differ(self):
        stages = pipeline(FLAT, self.BODY, "payload.tint")
        for old, new in (("vec4 last;", ""), ("uint count", "float count")):
            with self.subTest(old):
                self.assert_left_alone(stages | {"mesh": stages["mesh"].replace(old, new)})

    def test_open_array_length(self):
        types = "layout(constant_id = 0) const int n = 2;" + FLAT.replace("last", "last[n]")
        self.assert_left_alone(pipeline(types, self.BODY, "payload.tint"))

    def test_module_with_something_unknown(self):
        stages = pipeline(FLAT, self.BODY, "payload.tint")
        for stage in ("task", "mesh"):
            with self.subTest(stage):
                text = self.assembly(stage, stages[stage]).replace(
                    "OpExtension", 'OpExtension "SPV_TEST_unknown" OpExtension', 1
                )
                module = harness.assemble(text, self.folder / "unknown.spv")
                self.assert_left_alone(stages | {stage: module})

    def test_pointer_that_escapes(self):
        stages = pipeline(FLAT, self.BODY, "own.tint", "Payload own = payload;")
        text, count = re.subn(
            r"(%\w+) = OpLoad %Payload(\w*) %payload\s+OpStore %own \1",
            "OpCopyMemory %own %payload Nontemporal",
            self.assembly("mesh", stages["mesh"]),
        )
        self.assertEqual(count, 1)
        self.assert_left_alone(stages | {"mesh": text})
        self.assert_same()
