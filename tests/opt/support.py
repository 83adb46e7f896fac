"""Runs spvlto-opt as a build script would, and spirv-opt beside it."""

import re

import harness

FRAGMENT = """
layout(location = 0) in vec4 tint;
layout(location = 1) in vec4 idle_input;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D idle_texture;
layout(constant_id = 5) const int idle_constant = 1;
vec4 twice(vec4 v) { return v + v; }
void main() { color = twice(tint); }
"""


class TestCase(harness.TestCase):
    """Each helper that makes a module writes `self.input`."""

    def setUp(self):
        super().setUp()
        self.input, self.output = self.folder / "in.spv", self.folder / "out.spv"

    def compile(self, source=FRAGMENT, stage="frag", *flags):
        harness.glsl(stage, source, self.input, *flags)

    def compile_hlsl(self, source, *flags):
        """Leaves out glslang's own legalization."""
        hlsl = ("-D", "-Od", "-e", "main", "--auto-map-bindings", "--stdin", "-S", "frag")
        harness.tool("glslangValidator", "-V", *hlsl, *flags, "-o", self.input, input=source)

    def run_opt(self, *flags, **options):
        arguments = (*flags, self.input, "-o", self.output)
        return harness.execute(harness.SPVLTO_OPT, *arguments, cwd=self.folder, **options)

    def written(self, *flags, warning="^$"):
        """The bytes from a run that must succeed."""
        result = self.run_opt(*flags)
        self.assertEqual((result.returncode, result.stdout), (0, ""), result.stderr)
        self.assertRegex(result.stderr, warning)
        return self.output.read_bytes()

    def listing(self, *flags, **expected):
        """The disassembly of a result that must be valid."""
        self.written(*flags, **expected)
        harness.validate(self.output)
        return harness.disassemble(self.output)

    def assert_refused(self, message, *flags):
        self.output.write_text("as it was")
        result = self.run_opt(*flags)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, f"error: .*{re.escape(message)}")
        self.assertEqual(self.output.read_text(), "as it was")

    def assert_as_spirv_opt(self, *flags):
        """Both change the module, and in the same way."""
        theirs = self.folder / "theirs.spv"
        harness.tool("spirv-opt", *flags, self.input, "-o", theirs)
        self.assertNotEqual(self.written(*flags), self.input.read_bytes())
        listings = (harness.disassemble(path, "--raw-id") for path in (self.output, theirs))
        # spirv-opt lowers the id bound to fit.
        self.assertEqual(*(re.sub("; Bound.*", "", listing) for listing in listings))
