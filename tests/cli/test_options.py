"""Options, usage errors, and modules given without a manifest."""

import array

import harness
from cli import fixtures
from cli.fixtures import STAGES, contents


class Usage(fixtures.TestCase):
    def test_help_lists_the_options(self):
        text = self.spvlto("--help").stdout
        for option in ("-o", "-j", "-q", "--report", "--no-pack", "--move-code", "--version"):
            self.assertIn(f"  {option} ", text)

    def test_version_names_the_grammar(self):
        self.assertRegex(self.spvlto("--version").stdout, r"^spvlto \d+\.\d+\.\d+ .*grammar 1\.\d")

    def test_input_and_output_are_required(self):
        self.assertIn("no input", self.spvlto(status=2).stderr)
        self.assertIn("add -o DIR", self.spvlto(*STAGES, status=2).stderr)

    def test_bad_options_write_nothing(self):
        for arguments, message in (
            ("--frobnicate", "unknown option --frobnicate"),
            ("-qz", "unknown option -z"),
            ("--no-pack=1", "takes no value"),
            ("--report", "--report needs a value"),
            ("-j 0", "-j takes a number"),
            ("-j 2x", "-j takes a number"),
            ("-o other", "-o is given twice"),
            ("--move-code=on", "takes no value"),
            ("--max-variants 0", "--max-variants takes a number"),
            ("--emit rust", '--emit takes "c"'),
            ("@missing.txt", "missing.txt: error: cannot read arguments"),
            ("@ arguments.txt", "spvlto: error: @ needs a file"),
            ("--report a --report b --stamp b", "--stamp would overwrite the report b"),
            ("--baseline a --depfile a", "--depfile would overwrite the report a"),
            ("--depfile a --stamp a", "--stamp would overwrite the depfile a"),
        ):
            with self.subTest(arguments):
                result = self.spvlto(*STAGES, "-o", "out", *arguments.split(), status=2)
                self.assertIn(message, result.stderr)
                self.assertFalse(self.out.exists())

    def test_manifests_and_modules_do_not_mix(self):
        result = self.optimize({"stages": STAGES}, "sky.vert.spv", status=2)
        self.assertIn("sky.json is a manifest but sky.vert.spv is a module", result.stderr)

    def test_two_dashes_end_the_options(self):
        self.write("-sky.json", {"stages": STAGES})
        self.spvlto("-o", "out", "--", "-sky.json")
        harness.validate_pipeline(self.out / "-sky")


class OptimizerOptions(fixtures.TestCase):
    def vertex_text(self, *options):
        self.spvlto(*STAGES, "-o", "out", *options)
        return harness.disassemble(self.out / "sky/vert.spv")

    def declare(self, declaration):
        harness.glsl("vert", declaration + fixtures.VERTEX, self.vertex)

    def test_strip_debug(self):
        self.assertIn("OpName", self.vertex_text())
        self.assertNotIn("OpName", self.vertex_text("--strip-debug"))

    def test_drop_unused_and_preserve_bindings(self):
        self.declare("layout(binding = 5) uniform sampler2D unused;")
        self.assertIn("Binding 5", self.vertex_text())
        self.assertNotIn("Binding 5", self.vertex_text("--drop-unused"))
        self.assertIn("Binding 5", self.vertex_text("--drop-unused", "--preserve-bindings"))

    def test_preserve_spec_constants(self):
        self.declare("layout(constant_id = 7) const int unused = 1;")
        self.assertNotIn("SpecId 7", self.vertex_text("--drop-unused"))
        self.assertIn("SpecId 7", self.vertex_text("--drop-unused", "--preserve-spec-constants"))

    def test_no_pack_keeps_locations(self):
        reads_fog = """
        layout(location = 3) in float fog;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(fog); }
        """
        harness.glsl("frag", reads_fog, self.fragment)
        self.assertIn("%fog Location 3", self.vertex_text("--no-pack"))


class BareModules(fixtures.TestCase):
    def test_pipeline_is_named_after_its_modules(self):
        result = self.spvlto(*reversed(STAGES), "-o", "out")
        self.assertEqual(result.stderr, "")
        harness.validate_pipeline(self.out / "sky")

    def test_modules_are_known_by_content(self):
        self.vertex.rename(self.folder / "a.json")
        self.fragment.rename(self.folder / "b.vert")
        self.spvlto("a.json", "b.vert", "-o", "out")
        self.assertEqual(
            set(contents(self.out / "a.json+b")), {"vert.spv", "frag.spv", "pipeline.json"}
        )

    def test_byte_order_does_not_matter(self):
        self.spvlto(*STAGES, "-o", "expected")
        words = array.array("I", self.vertex.read_bytes())
        words.byteswap()
        self.vertex.write_bytes(words.tobytes())
        self.spvlto(*STAGES, "-o", "out")
        self.assertEqual(contents(self.out), contents(self.folder / "expected"))

    def test_a_bad_file_does_not_leave_a_shorter_pipeline(self):
        self.write("empty.spv", b"")
        self.write("source.frag", fixtures.FRAGMENT)
        for name, message in (
            ("empty.spv", "the file is empty"),
            ("source.frag", "this is GLSL source"),
            ("missing.spv", "No such file"),
            (".", "it is a folder"),
        ):
            with self.subTest(name):
                result = self.spvlto("sky.vert.spv", name, "-o", "out", status=1)
                self.assertIn(message, result.stderr)
                self.assertFalse(self.out.exists())
