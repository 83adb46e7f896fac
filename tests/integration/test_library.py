"""What the installed libraries export, import and hold."""

import re
from pathlib import Path

import harness
from integration import support

STATIC = support.PREFIX / "lib/libspvlto.a"
SHARED = support.PREFIX / "lib/libspvlto.so"

# What compilers, linkers and sanitizers add, and assert().
TOOLCHAIN = re.compile(
    r"_+(asan|odr_asan|ubsan|sanitizer|unnamed|stack_chk|assert|GLOBAL_|st\w+_asan)"
)
HARMLESS = {"malloc", "free", "qsort", "bsearch", "snprintf", "vsnprintf", "setjmp", "longjmp"}


def symbols(*arguments):
    """The section of each symbol that nm lists, by name."""
    rows = (line.split("|") for line in harness.tool("nm", "-f", "sysv", *arguments).splitlines())
    found = {row[0].strip(): row[-1].strip() for row in rows if len(row) > 1}
    return {name: section for name, section in found.items() if not TOOLCHAIN.match(name)}


class Library(support.TestCase):
    def test_both_export_what_the_header_declares_and_no_more(self):
        header = "".join(path.read_text() for path in support.PREFIX.glob("include/spvlto*.h"))
        declared = re.findall(r"^(?!static|typedef)\w[\w *]*\b(spvlto_\w+)\(", header, re.M)
        self.assertIn("spvlto_optimize_sized", declared)
        self.assertCountEqual(symbols("--extern-only", "--defined-only", STATIC), declared)
        self.assertCountEqual(symbols("--dynamic", "--defined-only", SHARED), declared)

    def test_it_has_no_writable_data(self):
        sections = symbols("--defined-only", STATIC)
        self.assertIn("ir_grammar_version", sections)
        constant = (".text", ".rodata", ".data.rel.ro", "*ABS*")
        self.assertEqual({n: s for n, s in sections.items() if not s.startswith(constant)}, {})

    def test_it_calls_only_for_memory_strings_and_arithmetic(self):
        source = "#include <math.h>\n#include <string.h>\n"
        headers = harness.tool("cc", "-std=c11", "-E", "-x", "c", "-", input=source)
        allowed = (set(re.findall(r"(\w+) *\(", headers)) | HARMLESS) - {"strtok", "strerror"}
        called = {re.sub("^_+|_chk$", "", name) for name in symbols("--undefined-only", STATIC)}
        self.assertIn("malloc", called)
        self.assertEqual(called - allowed - {"bcmp"}, set())

    def test_the_shared_one_has_a_soname_and_needs_only_the_c_library(self):
        dynamic = self.tool("readelf", "--dynamic", SHARED)
        self.assertIn("Library soname: [libspvlto.so.1]", dynamic)
        self.assertNotRegex(dynamic, "RPATH|RUNPATH")
        needed = set(re.findall(r"Shared library: \[lib(\w+)", dynamic))
        self.assertEqual(needed - {"asan", "ubsan", "m"}, {"c"})

    def test_a_cxx_program_with_the_same_internal_names_links_either(self):
        self.tool("spvlto", *self.compile_sky(), "-o", ".", "--emit", "c")
        strict = ("-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror")
        source = Path(__file__).with_name("user.cpp")
        self.tool(*support.CXX.split(), *strict, "-I.", *self.pkg_config("--cflags"), "-c", source)
        for libraries in ([STATIC, "-lm"], self.pkg_config("--libs")):
            self.tool(*support.CXX.split(), "user.o", *libraries, "-o", "user")
            self.assertEqual(self.tool("./user"), "uv\n")
