"""How the ids of a written module are numbered."""

import re

import harness
from link.support import VERTEX, LinkTest

LOOP = """
    IN(0) vec4 used;
    void main() {
        vec4 sum = FIRST;
        for (int i = 0; i < int(used.w * 4); i++) sum = sin(sum) * used + cos(sum.yxwz);
        color = normalize(sum) * dot(sum, used) + exp(fract(sum));
    }"""
PLAIN, LONGER = LOOP.replace("FIRST", "used"), LOOP.replace("FIRST", "floor(used * 7.5)")


class IdsTest(LinkTest):
    def listing(self, frag, *options):
        self.assert_valid(self.attempt(*options, vert=VERTEX, frag=frag))
        return harness.disassemble(self.output("frag"), "--raw-id")

    def test_ids_count_up_in_the_order_of_definition(self):
        for flags in ((), ("-gVS",)):
            with self.subTest(flags):
                listing = self.listing(self.compile("frag", PLAIN, *flags))
                ids = [int(each) for each in re.findall(r"^ *%(\d+) = ", listing, re.M)]
                self.assertEqual(ids, list(range(1, len(ids) + 1)))
                self.assertIn(f"Bound: {len(ids) + 1}\n", listing)

    def test_canonical_ids_survive_an_earlier_change(self):
        def shared(*options):
            plain, longer = (
                set(self.listing(frag, *options).split("\n")) for frag in (PLAIN, LONGER)
            )
            code = {line for line in plain if "OpExtInst " in line}
            return len(code & longer) / len(code)

        self.assertEqual(shared(), 0)
        self.assertGreater(shared("--canonicalize-ids"), 0.5)

    def test_canonical_ids_are_few_and_draw_the_same(self):
        listing = self.listing(PLAIN, "--canonicalize-ids")
        self.assertLessEqual(int(re.search(r"Bound: (\d+)", listing)[1]), 2049)
        self.assert_same()

    def test_canonical_ids_need_no_pass_and_ignore_the_old_ones(self):
        self.listing(PLAIN, "--canonicalize-ids")
        expected = self.output("frag").read_bytes()
        self.listing(PLAIN)
        self.assertNotEqual(self.output("frag").read_bytes(), expected)
        result = self.folder / "canonical.spv"
        harness.tool(harness.SPVLTO_OPT, "--canonicalize-ids", self.output("frag"), "-o", result)
        self.assertEqual(result.read_bytes(), expected)
