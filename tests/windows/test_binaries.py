"""Inspects the Windows program and library, without running them."""

import itertools
import os
import pathlib
import re
import subprocess
import unittest

from windows import wine


def binutils(tool, *args):
    return subprocess.check_output([os.environ["MINGW"] + tool, *args], text=True)


class Binaries(unittest.TestCase):
    def setUp(self):
        wine.skip_unless_built()

    def test_no_code_has_two_unwind_entries(self):
        """Windows walks this table in longjmp(), which is how the library reports any error."""
        listing = binutils("objdump", "--private-headers", wine.PROGRAM)
        rows = re.findall(r"^ \w{16}:\t(\w{16}) (\w{16}) \w{16}$", listing, re.MULTILINE)
        self.assertGreater(len(rows), 100)
        pairs = itertools.pairwise((int(start, 16), int(end, 16)) for start, end in rows)
        self.assertEqual([hex(start) for (_, end), (start, _) in pairs if start < end], [])

    def test_library_defines_only_its_own_names(self):
        library = pathlib.Path(wine.PROGRAM).with_name("libspvlto.a")
        names = binutils("nm", "-g", "--defined-only", "--format=just-symbols", library).split()
        self.assertIn("spvlto_module_free", names)
        self.assertEqual([name for name in names if not name.startswith("spvlto_")], [])
