"""How bench/gpu.py reads a driver's listing."""

import harness
from machine_code import count

LISTING = """\
== unlinked Vertex Shader
SGPRs: 128
VGPRs: 16
Spilled VGPRs: 3
Instructions: 58
Pre-Sched VGPRs: 12
\tv_exp_f32_e32 v0, v1
\texp pos0 v2, v3, v0, v6 done
\texp param0 v4, v5, off, off
== unlinked Fragment Shader
VGPRs: 8
Instructions: 28
\texp mrt0 v4, v5, v6, v0 done vm
== whole Vertex Shader
VGPRs: 24
Instructions: 50
\texp pos0 v2, v3, v4, v5 done
""".splitlines()


class Listings(harness.TestCase):
    def test_the_stages_of_each_mode_are_summed(self):
        expected = {
            "unlinked": {"instructions": 86, "registers": 24, "exports": 3},
            "whole": {"instructions": 50, "registers": 24, "exports": 1},
        }
        self.assertEqual(count(LISTING), (None, expected))

    def test_a_failure_voids_what_came_before(self):
        self.assertEqual(count([*LISTING, "== failed: a crash"]), ("a crash", {}))

    def test_a_listing_without_assembly_is_not_taken_for_no_exports(self):
        statistics = [line for line in LISTING if not line.startswith("\t")]
        self.assertIn("no assembly", count(statistics).failure)
