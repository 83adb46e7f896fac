"""A message calls an opcode or an enumerant by its name in the grammar."""

import harness
from link.support import FRAGMENT, VERTEX, LinkTest


class Names(LinkTest):
    def errors_after(self, old, new):
        """Edits the vertex stage's assembly, which need not stay valid."""
        text = self.assembly("vert", VERTEX)
        self.assertIn(old, text)
        module = harness.assemble(text.replace(old, new, 1), self.folder / "edited.spv")
        return self.attempt(vert=module, frag=FRAGMENT).stderr

    def test_each_kind(self):
        for old, new, message in (
            ("OpDecorate", "OpDecorate %used Constant\nOpDecorate", "decoration Constant"),
            ("OpSource", "OpExecutionMode %main Finalizer\nOpSource", "execution mode Finalizer"),
            ("%main = ", "%p = OpTypePointer Generic %float\n%main = ", "storage class Generic"),
            ("OpEntryPoint Vertex", "OpEntryPoint Kernel", '"main" (Kernel)'),
            ("BuiltIn PointSize", "BuiltIn Position", "overlap at builtin Position"),
            ("OpReturn", "%x = OpFAdd %float %used %used\nOpReturn", "an OpFAdd is misplaced"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.errors_after(old, new))
